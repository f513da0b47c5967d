#pragma once

#include "analysis/bench/broad_phase.hpp"

namespace weft {

/// As `count_overlaps`, by CGAL's `box_intersection_d`. That is under the GPL, so it is in a module
/// of its own that only the benchmark loads, as `weft_cgal_overlaps`.
using CgalOverlaps = void(const FramePair& frames, double padding, OverlapCounts& counts);

}  // namespace weft
