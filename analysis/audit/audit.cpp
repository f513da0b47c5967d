#include "analysis/audit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/each_frame.hpp"
#include "analysis/split_seams.hpp"
#include "framework/geometry/body.hpp"
#include "framework/geometry/box_tree.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/geometry/predicates.hpp"
#include "framework/geometry/strain.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

using Edge = std::array<VertexId, 2>;

/// The two sides of a seam count as one edge.
std::vector<Edge> edges_of(const Mesh& mesh, const SplitSeams& seams = {}) {
  std::vector<Edge> edges;
  edges.reserve(3 * mesh.triangles.size());
  for (const auto& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k)
      edges.push_back({std::min(t[k], t[(k + 1) % 3]), std::max(t[k], t[(k + 1) % 3])});
  }
  const auto joined = [&](const Edge& edge) {
    const VertexId a = seams.original(edge[0]), b = seams.original(edge[1]);
    return Edge{std::min(a, b), std::max(a, b)};
  };
  std::ranges::sort(edges, {}, joined);
  edges.erase(std::ranges::unique(edges, {}, joined).begin(), edges.end());
  return edges;
}

Box box_of(std::span<const Vec3> points, std::span<const VertexId> vertices) {
  Box box;
  for (const VertexId v : vertices) box.add(points[v]);
  return box;
}

/// Knows where the panels of a stitched cloth meet. They share no vertex there, but do touch.
class StitchLines {
 public:
  explicit StitchLines(const SeriesFrame& frame)
      : frame_(frame), is_on_line_(frame.stitched.begin(), frame.stitched.end()) {
    if (is_on_line_.size() != frame.cloth.points.size()) is_on_line_.clear();
    if (is_on_line_.empty()) return;
    // A vertex of a panel's border may lie between two stitches.
    std::map<Edge, int> uses;
    for (const auto& t : frame.cloth.triangles) {
      for (int k = 0; k < 3; ++k)
        ++uses[{std::min(t[k], t[(k + 1) % 3]), std::max(t[k], t[(k + 1) % 3])}];
    }
    for (const auto& [edge, count] : uses) {
      if (count == 1) is_on_line_[edge[0]] = is_on_line_[edge[1]] = true;
    }
    is_near_stitch_.assign(frame.stitched.begin(), frame.stitched.end());
    for (int pass = 0; pass < 2; ++pass) {
      const std::vector<bool> before = is_near_stitch_;
      for (const auto& [edge, count] : uses) {
        if (count == 1 && (before[edge[0]] || before[edge[1]]))
          is_near_stitch_[edge[0]] = is_near_stitch_[edge[1]] = true;
      }
    }
  }

  /// Whether the parts of an edge and of a triangle that lie on such lines are within about a side
  /// of each other, and one of their vertices is stitched, or within two edges of that along a rim.
  bool join(Edge edge, std::array<VertexId, 3> face) const {
    const auto is_stitched = [&](VertexId v) -> bool { return is_near_stitch_[v]; };
    if (is_on_line_.empty() ||
        (std::ranges::none_of(edge, is_stitched) && std::ranges::none_of(face, is_stitched)))
      return false;
    const std::vector<Vec3>& x = frame_.cloth.points;
    const double size = std::max({norm(x[edge[0]] - x[edge[1]]), norm(x[face[0]] - x[face[1]]),
                                  norm(x[face[1]] - x[face[2]]), norm(x[face[2]] - x[face[0]])});
    return keep_on_line(edge) && keep_on_line(face) &&
           segment_triangle_gap(x[edge[0]], x[edge[1]], {x[face[0]], x[face[1]], x[face[2]]}) <
               1.2 * size;
  }

 private:
  /// Replaces the other vertices by one that is on a line, if there is one.
  bool keep_on_line(std::span<VertexId> vertices) const {
    const auto found = std::ranges::find_if(vertices, [&](VertexId v) { return is_on_line_[v]; });
    if (found == vertices.end()) return false;
    std::ranges::replace_if(
        vertices, [&](VertexId v) { return !is_on_line_[v]; }, VertexId{*found});
    return true;
  }

  const SeriesFrame& frame_;
  std::vector<bool> is_on_line_, is_near_stitch_;
};

/// Says whether an edge and a triangle are meant to touch, although they share no vertex.
using AreSewn = std::function<bool(const Edge&, const std::array<VertexId, 3>&)>;

/// The edges are between some `points`, which may be the mesh's own.
void inspect(const std::vector<Vec3>& points, std::span<const Edge> edges, const Mesh& mesh,
             FrameAudit& audit, const AreSewn& are_sewn = {}) {
  if (edges.empty() || mesh.triangles.empty()) return;
  std::vector<Box> boxes(mesh.triangles.size());
  std::ranges::transform(mesh.triangles, boxes.begin(),
                         [&](const auto& t) { return box_of(mesh.points, t); });
  const BoxTree tree(boxes);
  for (const Edge& edge : edges) {
    LongPhase::show_if_due();
    const Vec3 &p = points[edge[0]], &q = points[edge[1]];
    tree.near(box_of(points, edge), audit.smallest_gap, [&](std::int32_t t) {
      const auto& face = mesh.triangles[t];
      if (&points == &mesh.points && std::ranges::find_first_of(face, edge) != face.end()) return;
      if (are_sewn && are_sewn(edge, face)) return;
      const auto corners = corners_of(mesh.triangles, mesh.points, t);
      if (segment_meets_triangle(p, q, corners[0], corners[1], corners[2])) {
        ++audit.intersections;
        audit.smallest_gap = 0;
      } else if (audit.smallest_gap > 0) {
        audit.smallest_gap = std::min(audit.smallest_gap, segment_triangle_gap(p, q, corners));
      }
    });
  }
}

/// Segments that are pinned at both ends, as roots are, may touch obstacles.
void inspect_hair(const SeriesFrame& frame, FrameAudit& audit) {
  const Guides& hair = frame.hair;
  Mesh flat{hair.lines.points, {}, {}};
  std::vector<Edge> segments;
  for (std::size_t k = 0; k < hair.lines.count(); ++k) {
    for (VertexId v = hair.lines.starts[k] + 1; v < hair.lines.starts[k + 1]; ++v) {
      segments.push_back({v - 1, v});
      flat.triangles.push_back({v - 1, v, v});
    }
  }
  inspect(flat.points, segments, flat, audit);
  inspect(flat.points, segments, frame.cloth, audit);
  std::erase_if(segments, [&](const Edge& edge) {
    return hair.pinned[edge[0]] != 0 && hair.pinned[edge[1]] != 0;
  });
  inspect(flat.points, segments, frame.obstacles, audit);
}

/// The two meshes have as many triangles.
double largest_stretch(const Mesh& mesh, const Mesh& rest) {
  double largest = 0;
  for (std::int64_t t = 0; t < std::ssize(mesh.triangles); ++t) {
    const auto [a, b, c] = corners_of(mesh.triangles, mesh.points, t);
    const double stretch =
        Deformation(RestFrame(corners_of(rest.triangles, rest.points, t)), a, b, c).stretches().x;
    if (std::isfinite(stretch)) largest = std::max(largest, stretch);
  }
  return largest;
}

double stretch_in(const SeriesFrame& frame, const Mesh& first) {
  const Mesh& cloth = frame.cloth;
  if (!frame.stretch.empty()) return std::ranges::max(frame.stretch);
  if (frame.panels && frame.panels->triangles.size() == cloth.triangles.size())
    return largest_stretch(cloth, *frame.panels);
  if (frame.rest.size() == cloth.points.size())
    return largest_stretch(cloth, {frame.rest, cloth.triangles, {}});
  return cloth.triangles == first.triangles ? largest_stretch(cloth, first) : 0;
}

}  // namespace

FrameAudit audit_frame(const SeriesFrame& frame, const Mesh& first) {
  FrameAudit audit;
  audit.time = frame.time;
  audit.stretch = stretch_in(frame, first);
  const SplitSeams seams(frame);
  const StitchLines lines(frame);
  const std::vector<Edge> edges = edges_of(frame.cloth, seams);
  const auto original = [&](VertexId v) { return seams.original(v); };
  inspect(frame.cloth.points, edges, frame.cloth, audit, [&](const Edge& edge, const auto& face) {
    return std::ranges::find_first_of(face, edge, {}, original, original) != face.end() ||
           lines.join(edge, face);
  });
  inspect(frame.cloth.points, edges, frame.obstacles, audit);
  inspect(frame.obstacles.points, edges_of(frame.obstacles), frame.cloth, audit);
  inspect_hair(frame, audit);
  return audit;
}

std::vector<FrameAudit> audit_series(const Comm& comm, const std::filesystem::path& path,
                                     double frame_rate) {
  double time = 0;
  const LongPhase phase("auditing", [&] { return fmt::format("the frame at {:.4g} s", time); });
  return measure_each_frame<FrameAudit>(comm, path, frame_rate,
                                        [&](const SeriesFrame& frame, const SeriesFrame& first) {
                                          time = frame.time;
                                          return std::array{audit_frame(frame, first.cloth)};
                                        });
}

}  // namespace weft
