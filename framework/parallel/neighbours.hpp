#pragma once

#include <vector>

#include "framework/geometry/box.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Collective. The other ranks whose boxes meet this rank's, in order. Space is cut into cells as
/// large as the largest box, and each cell's boxes are compared by one rank, so no rank hears from
/// all.
std::vector<int> overlapping_ranks(const Comm& comm, const Box& box);

}  // namespace weft
