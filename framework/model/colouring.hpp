#pragma once

#include <cstdint>
#include <vector>

namespace weft {

struct Model;

struct Colouring {
  /// The colour of each local vertex of cloth, and of each unknown on an edge.
  std::vector<std::int32_t> colours;
  /// The number of colours on all ranks together.
  int count = 0;
  /// The place of each owned vertex among the owned vertices of its colour.
  std::vector<std::int32_t> rows;
  /// The number of owned vertices of each colour.
  std::vector<std::int32_t> row_counts;
};

/// Collective. Colours the vertices so that each triangle's differ. It is the greedy colouring in
/// the order of a hash of the ids (Jones and Plassmann 1993), and so is the same on any partition.
Colouring colour_vertices(const Model& model);

}  // namespace weft
