#pragma once

#include "framework/interfaces/augmenter.hpp"

namespace weft {

/// Collective. Lowers the wrinkles wherever a dense triangle crosses another or the body, until
/// none does. Points go back towards their places on the coarse mesh, which has no such crossing.
/// Coarse triangles that do cross something keep their wrinkles, since nothing would be gained.
void undo_crossings(const Comm& comm, const Guide& guide, const GuideFrame& frame, DensePart& part);

}  // namespace weft
