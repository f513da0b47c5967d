#include "analysis/wrinkle/open_stitches.hpp"

#include <algorithm>

#include "framework/core/smoothstep.hpp"

namespace weft {

OpenStitches::OpenStitches(const Guide& guide, const SeriesFrame& first, const SplitSeams& seams)
    : guide_(guide) {
  if (first.stitched.size() != first.cloth.points.size()) return;
  const auto is_open = [&](VertexId v) {
    return first.stitched[guide.sources[v]] != 0 && !seams.is_joined(guide.sources[v]);
  };
  std::vector<bool> flags(guide.sources.size());
  for (std::int32_t side = 0; side < 3 * guide.triangle_count(); ++side) {
    const auto& corners = guide.mesh.triangles[side / 3];
    const VertexId a = corners[side % 3], b = corners[(side + 1) % 3];
    if (is_open(a)) flags[a] = true;
    // The next vertex along a border may lie between two stitches, or be a joined one.
    if (guide.adjacency.twins[side] < 0 && (is_open(a) || is_open(b))) flags[a] = flags[b] = true;
  }
  if (std::ranges::count(flags, true) > 0) is_stitched_ = std::move(flags);
}

double OpenStitches::nearness(const Place& place) const {
  double sum = 0;
  for (int k = 0; k < 3; ++k) {
    if (is_stitched_[guide_.mesh.triangles[place.triangle][k]]) sum += place.weights[k];
  }
  return sum;
}

void OpenStitches::close(const GuideFrame& frame, DensePart& part) const {
  for (std::size_t v = 0; v < part.points.size() && !empty(); ++v) {
    const Vec3 coarse = blend(guide_.mesh.triangles, frame.x, part.places[v]);
    part.points[v] += smoothstep(nearness(part.places[v])) * (coarse - part.points[v]);
  }
}

}  // namespace weft
