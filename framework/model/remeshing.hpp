#pragma once

#include "framework/mesh/mesh_map.hpp"
#include "framework/model/sorted_state.hpp"

namespace weft {

/// New meshes for the cloth of a model, between two steps. All numbers are permanent ids. Vertices
/// that stay must keep their order, and those of aliases and stitches their numbers in their
/// objects.
struct Remeshing {
  /// This rank's share of all the cloth. Each vertex and triangle is on one rank, which may be any.
  MeshShare cloth;
  /// The numbers of vertices and of triangles in each object of cloth.
  std::vector<std::array<std::int64_t, 2>> counts;
  /// A vertex stays if it has a term of weight 1. The last map has three parts to a row.
  MeshMap vertices, triangles, sides;
  /// Fields that are not carried over, but given: one number for each of the share's triangles.
  std::map<std::string, std::vector<double>> triangle_fields = {};
};

/// Collective. Puts the new meshes into a model, and carries a state over to them. Pairs in contact
/// keep their history if all their vertices stay. The partition goes by the field named `work`.
void remesh(Model& model, SortedState& state, Remeshing change, const std::string& work);

}  // namespace weft
