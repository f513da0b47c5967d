#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/geometry/swept_box.hpp"

namespace weft {

/// A triangle, a bare edge or a lone point. With fewer than three corners, the last is repeated.
/// Every point and edge of a mesh is carried by exactly one element, the same on any rank count,
/// so that pairs of elements give each pair of primitives once.
struct Element {
  std::array<LocalIndex, 3> vertices{};
  std::uint8_t corners = 3;
  /// Bit k is set if it carries corner k, or the side from corner k to the next.
  std::uint8_t points = 0, edges = 0;

  bool has(LocalIndex v) const { return vertices[0] == v || vertices[1] == v || vertices[2] == v; }
};

struct ElementGroup {
  std::vector<Element> elements;
  std::vector<TriangleId> ids;
  /// Padded by half the range of contact.
  std::vector<SweptBox> boxes;
  /// 0 for an element whose pairs are known, with all others that have a 0.
  std::vector<std::uint8_t> fresh;
  /// Each changes when its list does, so that a detector knows what it may keep.
  std::uint64_t elements_revision = 1, boxes_revision = 1;
};

/// The cloth's shape, for a detector that looks at more than boxes.
struct ClothShape {
  /// By vertex, or empty if only the boxes are known.
  std::span<const Vec3> x, move, rest;
  /// Each box is padded by at most half of this.
  double reach = 0;
  /// The triangles of the mesh halo that have no owned vertex, in order of id and with no boxes.
  /// Those that matter are among the foreign ones.
  ElementGroup fringe;
};

struct ElementGroups {
  /// Cloth with a vertex that this rank owns.
  ElementGroup own;
  ElementGroup obstacles;
  /// The collision halo.
  ElementGroup foreign;
  ClothShape shape = {};
};

}  // namespace weft
