#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "framework/parallel/comm.hpp"
#include "io/series/series.hpp"

namespace weft {

struct FrameAudit {
  std::int64_t frame = 0;
  double time = 0;
  /// Pairs of an edge and a triangle that share a point but no vertex, at least one of them cloth.
  /// Those that meet along a line of stitches, or at a closed split seam, do not count.
  std::int64_t intersections = 0;
  /// The least distance of any such pair, or infinity if there is none.
  double smallest_gap = HUGE_VAL;
  /// The largest principal stretch, or 0 if there is nothing to measure it from.
  double stretch = 0;
};

/// Checks a frame with exact predicates, independently of the simulator's collision code. If the
/// frame stores no stretches, they are measured from its rest shape, or else from `first`.
FrameAudit audit_frame(const SeriesFrame& frame, const Mesh& first);

/// Collective. The ranks take frames in turn. The first rank gets all the results, in order.
std::vector<FrameAudit> audit_series(const Comm& comm, const std::filesystem::path& path,
                                     double frame_rate = 25);

}  // namespace weft
