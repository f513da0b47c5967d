#include "analysis/bench/cgal/overlaps.hpp"

#include <CGAL/box_intersection_d.h>

namespace weft {
namespace {

using CgalBox = CGAL::Box_intersection_d::Box_with_info_d<double, 3, std::array<LocalIndex, 3>,
                                                          CGAL::Box_intersection_d::ID_EXPLICIT>;

// On cloth this is the fastest that was tried, and twice as fast as the default of 10.
constexpr std::ptrdiff_t cutoff = 2000;

CgalBox box_of(const FramePair& frames, double padding, const std::array<LocalIndex, 3>& vertices) {
  Box box;
  for (const LocalIndex v : vertices) {
    box.add(frames.start.points[v]);
    box.add(frames.end[v]);
  }
  return {CGAL::Bbox_3(box.low.x - padding, box.low.y - padding, box.low.z - padding,
                       box.high.x + padding, box.high.y + padding, box.high.z + padding),
          vertices};
}

}  // namespace

extern "C" void weft_cgal_overlaps(const FramePair& frames, double padding, OverlapCounts& counts) {
  std::vector<CgalBox> points, edges, faces;
  points.reserve(frames.end.size());
  edges.reserve(frames.edges.size());
  for (LocalIndex v = 0; v < std::ssize(frames.end); ++v)
    points.push_back(box_of(frames, padding, {v, v, v}));
  for (const auto [a, b] : frames.edges) edges.push_back(box_of(frames, padding, {a, b, b}));
  for (const Element& element : frames.elements) {
    if (element.corners == 3) faces.push_back(box_of(frames, padding, element.vertices));
  }
  const auto counter = [](std::int64_t& count) {
    return [&count](const CgalBox& a, const CgalBox& b) {
      const Element other{b.info()};
      const auto [i, j, k] = a.info();
      count += other.has(i) || other.has(j) || other.has(k) ? 0 : 1;
    };
  };
  CGAL::box_intersection_d(points.begin(), points.end(), faces.begin(), faces.end(),
                           counter(counts.vertex_face), cutoff);
  CGAL::box_self_intersection_d(edges.begin(), edges.end(), counter(counts.edge_edge), cutoff);
}

}  // namespace weft
