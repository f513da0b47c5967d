#include "solvers/wrinkles/curves/tracer.hpp"

#include <algorithm>
#include <numbers>

#include "framework/geometry/distance.hpp"

namespace weft {
namespace {

constexpr int most_steps = 20000;
// Of the sharpest turn in one step.
constexpr double least_cosine = std::numbers::sqrt2 / 2;
// A curve that is further than this cosine from the field is left to fade, and a new one takes its
// place. Sliding alone would leave it lying across the others for seconds.
constexpr double least_agreement = 0.94;

}  // namespace

/// The last frame's samples of a curve, followed in one direction from its start.
class Tracer::Predecessor {
 public:
  Predecessor(std::span<const CurveSample> samples, const Vec3& start, double most_shift)
      : samples_(samples), most_shift_(most_shift), is_passed_(samples.size() < 2) {
    if (is_passed_) return;
    cursor_ = std::ranges::min_element(
                  samples, {}, [&](const CurveSample& s) { return squared_norm(s.at - start); }) -
              samples.begin();
    cursor_ = std::min(cursor_, std::ssize(samples) - 2);
    reached_ = static_cast<double>(cursor_);
  }

  /// Zero once the end is passed.
  Vec3 tangent() const {
    return is_passed_ ? Vec3{} : unit_or_zero(samples_[cursor_ + 1].at - samples_[cursor_].at);
  }
  /// The number of the sample, with a fraction, that was matched last.
  double reached() const { return reached_; }

  /// Gives a sample the life and width of the closest point, and says how it must move to be close
  /// enough.
  Vec3 match(CurveSample& sample, double step) {
    if (is_passed_) return {};
    const auto nearest = [&](std::int64_t k) {
      return point_edge(sample.at, samples_[k].at, samples_[k + 1].at);
    };
    const auto distance = [&](std::int64_t k) {
      return k < 0 || k + 1 >= std::ssize(samples_) ? HUGE_VAL
                                                    : squared_norm(nearest(k).separation);
    };
    for (const int way : {1, -1}) {
      while (distance(cursor_ + way) < distance(cursor_)) cursor_ += way;
    }
    const auto [weights, offset] = nearest(cursor_);
    const double share = -weights[2], beyond = dot(offset, tangent());
    const Vec3 aside = offset - beyond * tangent();
    reached_ = static_cast<double>(cursor_) + share;
    is_passed_ = (reached_ == 0 || reached_ == static_cast<double>(samples_.size() - 1)) &&
                 std::abs(beyond) > step / 2;
    if (is_passed_) return {};
    sample.life = std::lerp(samples_[cursor_].life, samples_[cursor_ + 1].life, share);
    sample.width = std::lerp(samples_[cursor_].width, samples_[cursor_ + 1].width, share);
    return norm(aside) > most_shift_ ? (most_shift_ / norm(aside) - 1) * aside : Vec3{};
  }

 private:
  std::span<const CurveSample> samples_;
  double most_shift_, reached_ = 0;
  std::int64_t cursor_ = 0;
  bool is_passed_;
};

/// By the midpoint rule.
Tracer::Stride Tracer::stride(Place& place, Planar& heading, double length) const {
  const Planar first = demand_at(place).along(heading);
  Place middle = place;
  Planar there = first;
  charts_.walk(middle, there, length / 2);
  const Planar direction = demand_at(middle).along(there) * std::conj(there) * first;
  if (dot(direction, heading) < least_cosine) return Stride::refused;
  heading = direction;
  const bool is_inside = charts_.walk(place, heading, length);
  if (demand_at(place).strength < 1) return Stride::refused;
  return is_inside ? Stride::taken : Stride::at_border;
}

double Tracer::pulled_length(const Place& place) const {
  const double length = 4 * step();
  double sum = length;
  for (const double sign : {-1, 1}) {
    Place at = place;
    Planar heading = sign * demand_at(place).direction;
    for (int k = 0; k < most_steps / 40 && stride(at, heading, length) == Stride::taken; ++k)
      sum += length;
  }
  return sum;
}

double Tracer::spacing_at(const Place& place) const {
  const Demand demand = demand_at(place);
  return law_at(place).spacing(demand, demand.is_from_tension ? pulled_length(place) : 0);
}

Tracer::Half Tracer::trace_half(const WrinkleCurve& curve, Planar heading, double sign,
                                Predecessor& old, SampleIndex& index) const {
  Half half;
  Place place = curve.start;
  const double pulled = law_at(place).has_tension ? pulled_length(place) : 0;
  double clearance = 0;
  for (int k = 1; k <= most_steps && !half.reaches_border; ++k) {
    const Stride result = stride(place, heading, step());
    const Vec3 tangent = old.tangent();
    if (result == Stride::refused ||
        (tangent != Vec3{} &&
         sign * dot(tangent, normalized(charts_.to_space(place.triangle, heading))) <
             least_agreement))
      break;
    CurveSample sample{place, charts_.point(place),
                       law_at(place).spacing(demand_at(place), pulled)};
    const double along = sign * k * step();
    // It need not look again before it could have used up the room that it saw.
    clearance -= step();
    if (clearance < sample.spacing / 2)
      clearance = index.clearance(
          place, sample.spacing / 2, 0.75 * sample.spacing, [&](const SampleIndex::Entry& entry) {
            return entry.curve != curve.id || std::abs(entry.along - along) > sample.spacing;
          });
    if (clearance < sample.spacing / 2) break;
    if (const Planar shift = charts_.from_space(place.triangle, old.match(sample, step()));
        length_of(shift) > 0) {
      const Planar before = shift / length_of(shift);
      Planar after = before;
      charts_.walk(place, after, length_of(shift));
      heading *= after * std::conj(before);
      sample.place = place;
      sample.at = charts_.point(place);
    }
    half.reaches_border = result == Stride::at_border;
    if (half.reaches_border && !half.samples.empty() &&
        norm(sample.at - half.samples.back().at) < step() / 100)
      break;
    half.samples.push_back(sample);
    index.add(place, {sample.at, curve.id, along});
  }
  return half;
}

void Tracer::trace(WrinkleCurve& curve, SampleIndex& index, double most_shift) const {
  curve.traced_count = 0;
  const Demand demand = demand_at(curve.start);
  if (demand.strength < 1) return;
  CurveSample middle{curve.start, charts_.point(curve.start), spacing_at(curve.start)};
  if (index.clearance(curve.start, middle.spacing / 2, middle.spacing,
                      [](const auto&) { return true; }) < middle.spacing / 2)
    return;

  Predecessor ahead(curve.samples, middle.at, most_shift);
  const Planar known = charts_.from_space(curve.start.triangle, ahead.tangent());
  const Planar heading =
      length_of(known) > 0 ? demand.along(known / length_of(known)) : demand.direction;
  ahead.match(middle, HUGE_VAL);
  Predecessor behind = ahead;
  index.add(curve.start, {middle.at, curve.id, 0});
  const Half back = trace_half(curve, -heading, -1, behind, index),
             front = trace_half(curve, heading, 1, ahead, index);

  std::vector<CurveSample> traced(back.samples.rbegin(), back.samples.rend());
  traced.push_back(middle);
  traced.insert(traced.end(), front.samples.begin(), front.samples.end());
  if (static_cast<double>(traced.size() - 1) * step() < 4 * law_at(curve.start).min_radius) {
    for (const CurveSample& sample : traced) index.remove_last(sample.place);
    return;
  }
  const std::span<const CurveSample> old = curve.samples;
  const auto kept = [&](double count) {
    return static_cast<std::size_t>(std::max(0.0, std::round(count)));
  };
  const auto head = old.first(kept(behind.reached())),
             tail = old.last(kept(static_cast<double>(old.size()) - 1 - ahead.reached()));
  curve.first_traced = head.size();
  curve.traced_count = traced.size();
  curve.reaches_border = {head.empty() && back.reaches_border,
                          tail.empty() && front.reaches_border};
  traced.insert(traced.begin(), head.begin(), head.end());
  traced.insert(traced.end(), tail.begin(), tail.end());
  curve.samples = std::move(traced);
}

}  // namespace weft
