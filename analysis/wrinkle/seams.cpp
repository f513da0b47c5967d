#include "analysis/wrinkle/seams.hpp"

#include <algorithm>
#include <set>

#include "framework/core/smoothstep.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/meshes/split_seams.hpp"

namespace weft {
namespace {

/// Returns the original of each vertex that a seam joins, and of each original too.
std::map<VertexId, VertexId> find_originals(const Mesh& mesh, const std::set<VertexId>& apart) {
  MeshShare share = share_replica(Comm::self(), mesh);
  join_split_seams(Comm::self(), share, std::vector(apart.begin(), apart.end()));
  std::map<VertexId, VertexId> originals;
  for (const auto& [vertex, original] : share.aliases)
    originals[vertex] = originals[original] = original;
  return originals;
}

}  // namespace

SplitSeams::SplitSeams(const SeriesFrame& first, std::int64_t frame_count,
                       const std::function<std::vector<Vec3>(std::int64_t)>& points_at)
    : originals_(find_originals(first.cloth, {})) {
  if (originals_.empty()) return;
  std::set<VertexId> apart;
  for (std::int64_t number = 0; number < frame_count; ++number) {
    abandon_if_asked();
    const std::vector<Vec3> points = points_at(number);
    for (const auto& [v, original] : originals_) {
      if (norm(points[v] - points[original]) > widest_seam ||
          (!first.object.empty() && first.object[v] != first.object[original]))
        apart.insert({v, original});
    }
  }
  if (!apart.empty()) originals_ = find_originals(first.cloth, apart);
}

bool SplitSeams::are_closed_at(std::span<const Vec3> points) const {
  return std::ranges::all_of(originals_, [&](const auto& pair) {
    return norm(points[pair.first] - points[pair.second]) <= widest_seam;
  });
}

void SplitSeams::join(Mesh& mesh) const {
  for (auto& corners : mesh.triangles) {
    for (VertexId& v : corners) v = original(v);
  }
}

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
