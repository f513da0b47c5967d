#include "analysis/split_seams.hpp"

#include <algorithm>
#include <set>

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

SplitSeams::SplitSeams(const SeriesFrame& frame)
    : SplitSeams(frame, 1, [&](std::int64_t) { return frame.cloth.points; }) {}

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

}  // namespace weft
