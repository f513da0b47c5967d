#include "solvers/wrinkles/curves/curve_set.hpp"

#include <algorithm>
#include <queue>

#include "framework/core/smoothstep.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// A start beside a curve goes before a vertex that is compressed up to this much more, so that
// curves come out evenly spaced.
constexpr double favour = 1.05;
// A free end sinks over this many spacings.
constexpr double taper = 1.5;
// A fold comes or goes by at least this many times the relative change of the strain under it. In
// quick motion the cloth would otherwise stay smooth, since few curves last long enough to fade in.
constexpr double growth_rate = 2;

struct Seed {
  double priority;
  Place place;
  bool operator<(const Seed& other) const { return priority < other.priority; }
};

Vec3 tangent_at(const WrinkleCurve& curve, std::size_t k) {
  return unit_or_zero(curve.samples[std::min(k + 1, curve.samples.size() - 1)].at -
                      curve.samples[k > 0 ? k - 1 : 0].at);
}

}  // namespace

void CurveSet::advance(double dt) {
  std::swap(index_, last_index_);
  index_.clear();
  for (WrinkleCurve& curve : curves_) {
    abandon_if_asked();
    slide(curve, speed_ * dt);
    tracer_.trace(curve, index_, speed_ * dt);
  }
  add_new_curves();
  for (WrinkleCurve& curve : curves_) age(curve, std::min(1.0, dt / fade_));
  std::erase_if(curves_, [](const WrinkleCurve& curve) { return curve.samples.size() < 2; });
}

/// Up the gradient of compression, but not into another curve's room: the two would displace each
/// other for ever.
void CurveSet::slide(WrinkleCurve& curve, double most) const {
  const Place start = curve.start;
  const Demand here = tracer_.demand_at(start);
  if (here.strength < 1) return;
  const double spacing = tracer_.spacing_at(start), small = 1e-3 * tracer_.step();
  const auto rise = [&](const Planar& along) {
    return (tracer_
                .demand_at({start.triangle,
                            start.weights + charts_.weight_change(start.triangle, small * along)})
                .amount -
            here.amount) /
           small;
  };
  const Planar gradient(rise(1), rise({0, 1}));
  if (length_of(gradient) * spacing < 0.01 * here.amount) return;
  const auto room = [&](const Place& place) {
    return last_index_.clearance(place, 0, 0.9 * spacing, [&](const SampleIndex::Entry& entry) {
      return entry.curve != curve.id;
    });
  };
  for (const double share : {1.0, 0.25}) {
    const double length = share * std::min(most, spacing / 4);
    Place place = start;
    Planar direction = gradient / length_of(gradient);
    if (!charts_.walk(place, direction, length) ||
        tracer_.demand_at(place).amount - here.amount < length * length_of(gradient) / 2 ||
        room(place) < room(start))
      continue;
    curve.start = place;
    return;
  }
}

void CurveSet::add_new_curves() {
  std::priority_queue<Seed> seeds;
  const auto offer = [&](const Place& place, double factor) {
    if (const Demand demand = tracer_.demand_at(place); demand.strength > 1)
      seeds.push({factor * demand.amount, place});
  };
  const auto offer_beside = [&](const WrinkleCurve& curve) {
    for (std::size_t k = curve.first_traced; k < curve.first_traced + curve.traced_count;) {
      const CurveSample& sample = curve.samples[k];
      const Planar along = charts_.from_space(sample.place.triangle, tangent_at(curve, k));
      for (const double side : {-1, 1}) {
        Place place = sample.place;
        Planar across = along * Planar(0, side) / length_of(along);
        if (length_of(along) > 0 && charts_.walk(place, across, sample.spacing))
          offer(place, favour);
      }
      k += 1 + static_cast<std::size_t>(sample.spacing / 2 / tracer_.step());
    }
  };
  const Mesh& mesh = charts_.guide().mesh;
  std::vector<bool> is_offered(mesh.points.size(), false);
  for (std::int32_t corner = 0; corner < 3 * charts_.guide().triangle_count(); ++corner) {
    if (is_offered[mesh.triangles[corner / 3][corner % 3]]) continue;
    is_offered[mesh.triangles[corner / 3][corner % 3]] = true;
    // A little way into a triangle, where every direction is open.
    Place place{corner / 3, {0.01, 0.01, 0.01}};
    place.weights[corner % 3] = 0.98;
    offer(place, 1);
  }
  for (const WrinkleCurve& curve : curves_) offer_beside(curve);

  while (!seeds.empty()) {
    abandon_if_asked();
    WrinkleCurve curve{next_id_, seeds.top().place};
    seeds.pop();
    const double room = 0.99 * tracer_.spacing_at(curve.start);
    if (index_.clearance(curve.start, room, 1.01 * room, [](const auto&) { return true; }) < room)
      continue;
    tracer_.trace(curve, index_, 0);
    if (curve.traced_count == 0) continue;
    ++next_id_;
    offer_beside(curves_.emplace_back(std::move(curve)));
  }
}

/// Half the way to the neighbour on either side.
double CurveSet::owned_width(const WrinkleCurve& curve, std::size_t k) const {
  const CurveSample& sample = curve.samples[k];
  const Vec3 along = tangent_at(curve, k);
  const Vec3 across = charts_.to_space(
      sample.place.triangle, charts_.from_space(sample.place.triangle, along) * Planar(0, 1));
  const double furthest = 2.5 * sample.spacing;
  std::array nearest{furthest * furthest, furthest * furthest};
  index_.near(sample.place, furthest, [&](const SampleIndex::Entry& entry) {
    const Vec3 offset = entry.at - sample.at;
    const double ahead = dot(offset, along), distance = squared_norm(offset);
    double& known = nearest[dot(offset, across) > 0 ? 1 : 0];
    if (entry.curve != curve.id && 5 * ahead * ahead < distance) known = std::min(known, distance);
  });
  double sum = 0;
  for (const double distance : nearest)
    sum += distance < furthest * furthest ? std::sqrt(distance) : sample.spacing;
  return std::clamp(sum / 2, 0.75 * sample.spacing, 2 * sample.spacing);
}

void CurveSet::age(WrinkleCurve& curve, double least_share) const {
  abandon_if_asked();
  std::vector<CurveSample>& samples = curve.samples;
  const std::size_t first = curve.traced_count > 0 ? curve.first_traced : samples.size(),
                    end = first + curve.traced_count;
  // Widths are measured every half spacing, and interpolated.
  std::pair<std::size_t, double> from, to{first, first < end ? owned_width(curve, first) : 0};
  for (std::size_t k = 0; k < samples.size(); ++k) {
    CurveSample& sample = samples[k];
    const double share =
        std::clamp(growth_rate * tracer_.relative_change_at(sample.place), least_share, 1.0);
    double life = 0;
    if (k >= first && k < end) {
      if (k == to.first) {
        const std::size_t next = std::min(
            end - 1, k + 1 + static_cast<std::size_t>(sample.spacing / 2 / tracer_.step()));
        from = std::exchange(to, {next, owned_width(curve, next)});
      }
      const double width = std::lerp(from.second, to.second,
                                     static_cast<double>(k - from.first) /
                                         std::max(1.0, static_cast<double>(to.first - from.first)));
      sample.width = sample.width > 0 ? std::lerp(sample.width, width, share) : width;
      const auto rise = [&](int which, std::size_t steps) {
        return curve.reaches_border[which] ? 1
                                           : smoothstep(static_cast<double>(steps) *
                                                        tracer_.step() / (taper * sample.spacing));
      };
      life = rise(0, k - first) * rise(1, end - 1 - k);
    }
    sample.life = std::clamp(life, sample.life - share, sample.life + share);
  }
  while (samples.size() > (first < end ? end : 0) && samples.back().life == 0) samples.pop_back();
  std::size_t gone = 0;
  while (gone < std::min(first, samples.size()) && samples[gone].life == 0) ++gone;
  samples.erase(samples.begin(), samples.begin() + static_cast<std::ptrdiff_t>(gone));
  curve.first_traced = first - gone;
}

}  // namespace weft
