#pragma once

#include <cstdint>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

struct Colouring {
  /// Of each local cloth vertex and edge unknown.
  std::vector<std::int32_t> colours;
  /// Over all ranks.
  int count = 0;
};

/// Collective. Colours that differ within each triangle, and are the same on any partition: the
/// greedy colouring in the order of a hash of the ids, found in rounds (Jones and Plassmann 1993).
Colouring colour_vertices(const Model& model);

}  // namespace weft
