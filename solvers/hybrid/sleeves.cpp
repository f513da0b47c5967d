#include "solvers/hybrid/sleeves.hpp"

#include <numbers>

#include "solvers/hybrid/sections.hpp"

namespace weft {
namespace {

// Each segment of a limb has this many sections.
constexpr int stations = 8;
// A section is of a sleeve if it goes this far round the limb.
constexpr double least_angle = 1.9 * std::numbers::pi, most_angle = 2.6 * std::numbers::pi;

}  // namespace

std::vector<Ball> sleeve_spheres(const Model& model, const Wearer& wearer,
                                 const Segmentation& segmentation, double clearance) {
  const std::vector<LimbSegment>& segments = wearer.segments();
  const auto row_of = [&](LocalIndex v, std::size_t segment, int station) {
    return (model.mesh.vertices[v].object * segments.size() + segment) * stations + station;
  };
  // The length of each section, its angle round the limb, and its moment about the axis.
  Tally<5> tally(model.objects.size() * segments.size() * stations);
  for (const Triangle& triangle : model.mesh.triangles) {
    const int own = segmentation.nearest[triangle.vertices[0]].segment;
    if (own < 0 || !model.mesh.counts(triangle)) continue;
    for (std::size_t k = 0; k < segments.size(); ++k) {
      const LimbSegment& segment = segments[k];
      for (int station = 0; station < stations && segment.root == segments[own].root; ++station) {
        const Vec3 axis = segment.from + (station + 0.5) / stations * (segment.to - segment.from);
        const auto ends = section_of(model, triangle, axis, segment.to - segment.from);
        if (!ends) continue;
        const Vec3 a = (*ends)[0] - axis, b = (*ends)[1] - axis, moment = norm(b - a) / 2 * (a + b);
        tally.add(
            row_of(triangle.vertices[0], k, station),
            {norm(b - a), std::atan2(norm(cross(a, b)), dot(a, b)), moment.x, moment.y, moment.z});
      }
    }
  }
  tally.total(model.comm);

  std::vector<Ball> spheres(model.owned_count());
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (segmentation.zones[v] != Zone::limb) continue;
    const Wearer::Nearest& nearest = segmentation.nearest[v];
    const Vec3 start = model.start(v);
    const double freedom = segmentation.freedom[v];
    // Where the cloth does not go round the limb, as at a shoulder, it only has the room that it
    // starts with.
    spheres[v] = {start, freedom * std::max(0.0, nearest.distance - clearance) / 2};
    if (nearest.segment < 0) continue;
    const LimbSegment& segment = segments[nearest.segment];
    const double share = segment.share(start),
                 place = std::clamp(share * stations - 0.5, 0.0, stations - 1.0);
    const int station = std::min(static_cast<int>(place), stations - 2);
    double length = 0, weight = 0;
    Vec3 moment;
    for (const int k : {station, station + 1}) {
      const auto row = tally[row_of(v, nearest.segment, k)];
      const double part =
          row[1] > least_angle && row[1] < most_angle ? 1.001 - std::abs(place - k) : 0;
      weight += part;
      length += part * row[0];
      moment += part * Vec3{row[2], row[3], row[4]};
    }
    if (weight == 0) continue;
    const double radius = length / weight / (2 * std::numbers::pi);
    const Vec3 axis = segment.from + share * (segment.to - segment.from),
               centre = axis + radius * unit_or_zero(start - axis - moment / length);
    spheres[v] = {start + freedom * (centre - start),
                  freedom * std::max(0.0, radius - segment.radius(share) - clearance)};
  }
  return spheres;
}

}  // namespace weft
