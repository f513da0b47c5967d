#pragma once

#include "framework/interfaces/augmenter.hpp"

namespace weft {

/// Collective. Takes back as much of the wrinkles as keeps them `clearance` from the body, and out
/// of other layers. Two coarse triangles of different sheets, or of one sheet that is folded over,
/// get a plane between them, and the dense points of each stay on their side of it. So the dense
/// triangles inside them cannot meet.
void keep_clear(const Comm& comm, const Guide& guide, const GuideFrame& frame, double clearance,
                DensePart& part);

}  // namespace weft
