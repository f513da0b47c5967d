#include "analysis/layers/facets.hpp"

namespace weft {
namespace {

/// How far along a unit ray a triangle is, or infinity (Möller and Trumbore 1997).
double distance_along(const Vec3& origin, const Vec3& direction,
                      const std::array<Vec3, 3>& corners) {
  constexpr double slop = 1e-9;
  const Vec3 u = corners[1] - corners[0], v = corners[2] - corners[0], r = origin - corners[0];
  const Vec3 p = cross(direction, v), q = cross(r, u);
  const double scale = 1 / dot(u, p), s = scale * dot(r, p), t = scale * dot(direction, q),
               distance = scale * dot(v, q);
  return s >= -slop && t >= -slop && s + t <= 1 + slop && distance > 0 ? distance : HUGE_VAL;
}

std::vector<Box> boxes_of(const std::vector<Facet>& facets) {
  std::vector<Box> boxes(facets.size());
  for (std::size_t t = 0; t < facets.size(); ++t) {
    for (const Vec3& corner : facets[t].corners) boxes[t].add(corner);
  }
  return boxes;
}

}  // namespace

std::vector<Facet> facets_of(const SeriesFrame& frame) {
  std::vector<Facet> facets;
  facets.reserve(frame.cloth.triangles.size());
  for (const auto& [a, b, c] : frame.cloth.triangles) {
    const std::vector<Vec3>& x = frame.cloth.points;
    facets.push_back({{x[a], x[b], x[c]},
                      cross(x[b] - x[a], x[c] - x[a]) / 2,
                      static_cast<std::int32_t>(frame.object.at(a))});
  }
  return facets;
}

FacetRays::FacetRays(const std::vector<Facet>& facets) : facets_(facets), tree_(boxes_of(facets)) {}

FacetRays::Hit FacetRays::first(const Facet& from, const Vec3& origin, const Vec3& direction,
                                double reach, double skipped) const {
  Hit hit{nullptr, reach};
  tree_.near({origin, origin}, hit.distance, [&](std::int32_t t) {
    const double distance = distance_along(origin, direction, facets_[t].corners);
    if (distance > skipped && distance < hit.distance && &facets_[t] != &from)
      hit = {&facets_[t], distance};
  });
  return hit;
}

}  // namespace weft
