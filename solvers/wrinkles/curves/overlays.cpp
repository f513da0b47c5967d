#include "solvers/wrinkles/curves/overlays.hpp"

#include <algorithm>

namespace weft {

Overlay curve_overlay(std::span<const WrinkleCurve> curves, const GuideSurface& surface,
                      const Tracer& tracer) {
  Overlay overlay;
  std::vector<double>&ids = overlay.numbers["id"], &lives = overlay.numbers["life"],
  &heights = overlay.numbers["height"];
  std::vector<Vec3>& points = overlay.mesh.points;
  for (const WrinkleCurve& curve : curves) {
    const std::vector<CurveSample>& samples = curve.samples;
    for (std::size_t k = 0; k < samples.size(); ++k) {
      const Place& place = samples[k].place;
      const double height = tracer.law_at(place)
                                .profile(tracer.demand_at(place), samples[k].width, samples[k].life)
                                .height();
      const Vec3 along = surface.flat_point(samples[std::min(k + 1, samples.size() - 1)].place) -
                         surface.flat_point(samples[k > 0 ? k - 1 : 0].place);
      const Vec3 normal = surface.normal(place),
                 crest = surface.point(place) +
                         (height + tracer.law_at(place).min_radius / 10) * normal;
      const Vec3 aside = tracer.law_at(place).min_radius / 10 * unit_or_zero(cross(normal, along));
      const VertexId v = std::ssize(points);
      if (k > 0)
        overlay.mesh.triangles.insert(overlay.mesh.triangles.end(),
                                      {{v - 2, v, v + 1}, {v - 2, v + 1, v - 1}});
      points.insert(points.end(), {crest - aside, crest + aside});
      ids.insert(ids.end(), 2, static_cast<double>(curve.id));
      lives.insert(lives.end(), 2, samples[k].life);
      heights.insert(heights.end(), 2, height);
    }
  }
  return overlay;
}

Overlay compression_overlay(const Charts& charts, const GuideSurface& surface,
                            const Tracer& tracer) {
  const Guide& guide = charts.guide();
  Overlay overlay{{{surface.x().begin(), surface.x().end()}, guide.mesh.triangles, {}}, {}, {}};
  for (const Place& place : vertex_places(guide.mesh)) {
    const Demand demand = tracer.demand_at(place);
    overlay.numbers["compression"].push_back(demand.amount);
    overlay.vectors["wrinkle_vector"].push_back(
        demand.amount *
        unit_or_zero(surface.flat_point(
            {place.triangle, charts.weight_change(place.triangle, demand.direction)})));
  }
  return overlay;
}

}  // namespace weft
