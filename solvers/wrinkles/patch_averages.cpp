#include "solvers/wrinkles/patch_averages.hpp"

#include <map>
#include <queue>

#include "framework/core/smoothstep.hpp"

namespace weft {
namespace {

// A patch reaches this many spacings from its centre.
constexpr double patch_radius = 1.4;

/// Returns the vertices within a distance of one, along edges, with their distances.
std::map<VertexId, double> vertices_around(const Mesh& mesh,
                                           std::span<const std::vector<VertexId>> rings,
                                           VertexId centre, double radius) {
  using Visit = std::pair<double, VertexId>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> waiting;
  std::map<VertexId, double> found;
  for (waiting.emplace(0, centre); !waiting.empty() && waiting.top().first < radius;) {
    const auto [distance, v] = waiting.top();
    waiting.pop();
    if (!found.emplace(v, distance).second) continue;
    for (const VertexId next : rings[v])
      waiting.emplace(distance + norm(mesh.points[next] - mesh.points[v]), next);
  }
  return found;
}

}  // namespace

PatchAverages::PatchAverages(const Mesh& mesh, std::span<const double> masses, double spacing)
    : vertex_count_(masses.size()) {
  std::vector<std::vector<VertexId>> rings(vertex_count_);
  for (const auto& corners : mesh.triangles) {
    for (int k = 0; k < 3; ++k)
      rings[corners[k]].insert(rings[corners[k]].end(),
                               {corners[(k + 1) % 3], corners[(k + 2) % 3]});
  }
  std::vector<bool> is_covered(vertex_count_);
  std::vector<double> totals(vertex_count_);
  for (VertexId centre = 0; centre < std::ssize(masses); ++centre) {
    if (is_covered[centre] || masses[centre] == 0) continue;
    for (const auto& [v, distance] : vertices_around(mesh, rings, centre, patch_radius * spacing)) {
      if (distance < spacing) is_covered[v] = true;
      const double weight = smoothstep(1 - distance / (patch_radius * spacing));
      members_.push_back({static_cast<std::int32_t>(masses_.size()), v, weight});
      totals[v] += weight;
    }
    masses_.push_back(0);
  }
  for (Member& each : members_) {
    each.weight /= totals[each.vertex];
    masses_[each.patch] += each.weight * masses[each.vertex];
  }
  for (Member& each : members_)
    each.share = each.weight * masses[each.vertex] / masses_[each.patch];
}

std::vector<Vec3> PatchAverages::of(std::span<const Vec3> values) const {
  std::vector<Vec3> averages(masses_.size());
  for (const Member& each : members_) averages[each.patch] += each.share * values[each.vertex];
  return averages;
}

std::vector<Vec3> PatchAverages::spread(std::span<const Vec3> averages) const {
  std::vector<Vec3> values(vertex_count_);
  for (const Member& each : members_) values[each.vertex] += each.weight * averages[each.patch];
  return values;
}

}  // namespace weft
