#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/geometry/swept_box.hpp"

namespace weft {

/// What a detector finds pairs of: a triangle, a bare edge or a lone point. With fewer than three
/// corners, the last is repeated. Each point and each edge of a mesh is assigned to exactly one
/// element, the same on any number of ranks, so the pairs of elements give each pair of primitives
/// once.
struct Element {
  std::array<LocalIndex, 3> vertices{};
  std::uint8_t corners = 3;
  /// Bit k of `points` is set if corner k is assigned to this element, and bit k of `edges` if the
  /// side from corner k to the next is.
  std::uint8_t points = 0, edges = 0;

  bool has(LocalIndex v) const { return vertices[0] == v || vertices[1] == v || vertices[2] == v; }
};

/// A list of elements. Its other lists have an entry for each of them.
struct ElementGroup {
  std::vector<Element> elements;
  std::vector<TriangleId> ids;
  /// The bounding boxes over the move, padded by half the range of contact.
  std::vector<SweptBox> boxes;
  /// 1 if the element has left the region of the last search, and else 0. The pairs between
  /// elements that both have a 0 are already known.
  std::vector<std::uint8_t> fresh;
  /// These change whenever `elements` and `boxes` do, so that a detector knows which of its
  /// structures it may keep.
  std::uint64_t elements_revision = 1, boxes_revision = 1;
  /// If it is set, only these elements' boxes differ from those of the revision before.
  std::optional<std::vector<std::int32_t>> changed;
  /// It is empty, or 1 for each element of a body that yields and else 0. Two such elements never
  /// touch, so a detector may leave their pair out.
  std::vector<std::uint8_t> passive;
};

/// The cloth's geometry, for a detector that looks at more than boxes, such as at normals.
struct ClothShape {
  /// The positions, moves and rest positions of the vertices. They are empty if only the boxes are
  /// known.
  std::span<const Vec3> x, move, rest;
  /// Each box is padded by at most half of this.
  double reach = 0;
  /// The triangles of the mesh halo that have no owned vertex, in order of id and with no boxes.
  /// Any of them that may touch this rank's elements is also in `ElementGroups::foreign`.
  ElementGroup fringe;
};

/// All the elements that a detector on one rank must consider.
struct ElementGroups {
  /// The elements of cloth that have a vertex which this rank owns.
  ElementGroup own;
  ElementGroup obstacles;
  /// The collision halo: other ranks' elements that may touch this rank's.
  ElementGroup foreign;
  ClothShape shape = {};
};

}  // namespace weft
