#pragma once

#include "framework/model/model.hpp"
#include "objects/cloth/adapt/lineage.hpp"

namespace weft {

/// A triangle of a mesh that is being adapted. It lies in its *base*, which is a triangle of the
/// old mesh, or two that have been joined.
struct Piece {
  /// It has the id of the base's first triangle. Old vertices have their permanent ids, and new
  /// ones have the numbers that follow those.
  TriangleRecord record;
  Lineage lineage;
  /// The corners of the base in the old local mesh, and their weights in each corner of this piece.
  std::array<LocalIndex, 3> base{};
  std::array<Vec3, 3> weights = Mat3::identity().rows;
  bool is_base_joined = false;
  /// Whether it must not be split, whatever its neighbours need.
  bool is_frozen = false;
};

/// Collective. Bisects pieces until they are as fine as `fineness` asks at the old local vertices,
/// and then others until no edge has a vertex in its middle. Each piece is replaced by its parts,
/// where it stands. New vertices are numbered from `vertex_count` on, alike on any number of ranks,
/// and the result is the number after the last.
VertexId bisect(const Model& model, std::span<const double> fineness, VertexId vertex_count,
                std::vector<Piece>& pieces);

}  // namespace weft
