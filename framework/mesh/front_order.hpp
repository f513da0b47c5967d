#pragma once

#include <utility>
#include <vector>

#include "framework/core/ids.hpp"

namespace weft {

/// Two vertices that share an edge.
using VertexLink = std::pair<LocalIndex, LocalIndex>;

/// Returns a new number for each of `count` vertices. The numbers spread over each connected piece
/// from its lowest vertex, one front of neighbours at a time, as in Cuthill and McKee's order.
/// Neighbours then lie close together in memory, and the rows of a matrix are about equally long.
/// Vertices that are in fronts already, like the rows of a grid, keep their numbers.
std::vector<LocalIndex> number_in_fronts(LocalIndex count, std::vector<VertexLink> links);

}  // namespace weft
