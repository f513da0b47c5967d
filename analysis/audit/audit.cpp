#include "analysis/audit/audit.hpp"

#include <algorithm>

#include "analysis/each_frame.hpp"
#include "framework/geometry/box_tree.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/geometry/predicates.hpp"
#include "framework/geometry/strain.hpp"

namespace weft {
namespace {

using Edge = std::array<VertexId, 2>;

std::vector<Edge> edges_of(const Mesh& mesh) {
  std::vector<Edge> edges;
  edges.reserve(3 * mesh.triangles.size());
  for (const auto& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k)
      edges.push_back({std::min(t[k], t[(k + 1) % 3]), std::max(t[k], t[(k + 1) % 3])});
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

Box box_of(const Mesh& mesh, std::span<const VertexId> vertices) {
  Box box;
  for (const VertexId v : vertices) box.add(mesh.points[v]);
  return box;
}

/// For a segment that does not meet the triangle.
double distance_between(const Vec3& p, const Vec3& q, const Vec3& a, const Vec3& b, const Vec3& c) {
  double least = HUGE_VAL;
  for (const Closest& closest :
       {point_triangle(p, a, b, c), point_triangle(q, a, b, c), edge_edge(p, q, a, b),
        edge_edge(p, q, b, c), edge_edge(p, q, c, a)}) {
    least = std::min(least, squared_norm(closest.separation));
  }
  return std::sqrt(least);
}

void inspect(const Mesh& of_edges, const Mesh& of_faces, FrameAudit& audit) {
  std::vector<Box> boxes(of_faces.triangles.size());
  std::ranges::transform(of_faces.triangles, boxes.begin(),
                         [&](const auto& t) { return box_of(of_faces, t); });
  const BoxTree tree(boxes);
  for (const Edge& edge : edges_of(of_edges)) {
    const Vec3 &p = of_edges.points[edge[0]], &q = of_edges.points[edge[1]];
    tree.near(box_of(of_edges, edge), audit.smallest_gap, [&](std::int32_t t) {
      const auto& face = of_faces.triangles[t];
      if (&of_edges == &of_faces && std::ranges::find_first_of(face, edge) != face.end()) return;
      const Vec3 &a = of_faces.points[face[0]], &b = of_faces.points[face[1]],
                 &c = of_faces.points[face[2]];
      if (segment_meets_triangle(p, q, a, b, c)) {
        ++audit.intersections;
        audit.smallest_gap = 0;
      } else if (audit.smallest_gap > 0) {
        audit.smallest_gap = std::min(audit.smallest_gap, distance_between(p, q, a, b, c));
      }
    });
  }
}

double largest_stretch(const Mesh& mesh, const Mesh& rest) {
  double largest = 0;
  if (mesh.triangles != rest.triangles) return largest;
  for (const auto& [a, b, c] : mesh.triangles) {
    const RestFrame frame({rest.points[a], rest.points[b], rest.points[c]});
    const double stretch =
        Deformation(frame, mesh.points[a], mesh.points[b], mesh.points[c]).stretches().x;
    if (std::isfinite(stretch)) largest = std::max(largest, stretch);
  }
  return largest;
}

}  // namespace

FrameAudit audit_frame(const SeriesFrame& frame, const Mesh& rest) {
  FrameAudit audit;
  audit.time = frame.time;
  audit.stretch =
      frame.stretch.empty() ? largest_stretch(frame.cloth, rest) : std::ranges::max(frame.stretch);
  inspect(frame.cloth, frame.cloth, audit);
  if (!frame.obstacles.triangles.empty()) {
    inspect(frame.cloth, frame.obstacles, audit);
    inspect(frame.obstacles, frame.cloth, audit);
  }
  return audit;
}

std::vector<FrameAudit> audit_series(const Comm& comm, const std::filesystem::path& path,
                                     double frame_rate) {
  return measure_each_frame<FrameAudit>(comm, path, frame_rate,
                                        [](const SeriesFrame& frame, const SeriesFrame& first) {
                                          return std::array{audit_frame(frame, first.cloth)};
                                        });
}

}  // namespace weft
