#include "solvers/catenary/key_frames.hpp"

#include <algorithm>

#include "framework/core/smoothstep.hpp"
#include "framework/geometry/place.hpp"

namespace weft {
namespace {

/// The harmonic mean, which never overshoots (Fritsch and Butland 1984).
Vec3 monotone_slope(const Vec3& before, const Vec3& after) {
  Vec3 slope;
  for (int k = 0; k < 3; ++k)
    slope[k] = before[k] * after[k] > 0 ? 2 * before[k] * after[k] / (before[k] + after[k]) : 0;
  return slope;
}

}  // namespace

KeyFrames::KeyFrames(const Model& model, double spacing, Shaper shaper)
    : shaper_(std::move(shaper)) {
  double curved_until = 0;
  for (int pin = 0; pin < model.pin_count; ++pin) {
    const Motion& motion = model.motions[pin];
    for (const Motion::Key& given : motion.keys) times_.push_back(given.time);
    if (std::ranges::any_of(motion.keys,
                            [&](const Motion::Key& given) { return given.angle != 0; }))
      curved_until = std::max(curved_until, motion.keys.back().time);
    if (model.followed[pin] >= 0) later_spacing_ = spacing;
    if (motion.is_still() || !motion.keys.empty()) continue;
    times_.push_back(motion.start);
    if (std::isinf(motion.stop)) later_spacing_ = spacing;
    if (std::isfinite(motion.stop))
      curved_until = std::max(curved_until, times_.emplace_back(motion.stop));
  }
  if (later_spacing_ > 0) curved_until = std::ranges::max(times_);
  // No run that ends has use for more.
  constexpr int most_keys = 1000000;
  for (int k = 1; k * spacing < curved_until && k < most_keys; ++k) times_.push_back(k * spacing);
  std::ranges::sort(times_);
  times_.erase(std::ranges::unique(times_, [](double a, double b) { return b - a < 1e-9; }).begin(),
               times_.end());
}

double KeyFrames::time_of(std::int64_t number) const {
  const std::int64_t listed = std::clamp<std::int64_t>(number, 0, std::ssize(times_) - 1);
  return times_[listed] +
         static_cast<double>(number - listed) * (later_spacing_ > 0 ? later_spacing_ : 1);
}

std::int64_t KeyFrames::key_before(double time) const {
  const std::int64_t listed = std::ranges::upper_bound(times_, time) - times_.begin() - 1;
  return listed + (time > times_.back() && later_spacing_ > 0
                       ? static_cast<std::int64_t>((time - times_.back()) / later_spacing_)
                       : 0);
}

const KeyFrames::Shape& KeyFrames::key(std::int64_t number) {
  number = std::max<std::int64_t>(
      0, later_spacing_ > 0 ? number : std::min(number, std::ssize(times_) - 1));
  if (!known_.contains(number)) known_[number] = shaper_(time_of(number));
  return known_[number];
}

KeyFrames::Shape KeyFrames::at(double time, bool eased) {
  const std::int64_t k = key_before(time);
  std::erase_if(known_, [&](const auto& entry) { return std::abs(entry.first - k) > 2; });
  const double interval = time_of(k + 1) - time_of(k), s = (time - time_of(k)) / interval;
  Shape shape = key(k);
  if (s == 0) return shape;
  const Shape &before = key(eased ? k - 1 : k), &next = key(k + 1), &after = key(eased ? k + 2 : k);
  if (&next == &key(k)) return shape;
  const double earlier = interval / (time_of(k) - time_of(k - 1)),
               later = interval / (time_of(k + 2) - time_of(k + 1)),
               share = eased ? smoothstep(s) : s;
  for (std::size_t v = 0; v < shape.x.size(); ++v) {
    const Vec3 change = next.x[v] - shape.x[v];
    if (eased)
      shape.x[v] += s * (1 - s) *
                    ((1 - s) * monotone_slope(earlier * (shape.x[v] - before.x[v]), change) -
                     s * monotone_slope(change, later * (after.x[v] - next.x[v])));
    shape.x[v] += share * change;
    shape.normals[v] =
        unit_or_zero(shape.normals[v] + share * (next.normals[v] - shape.normals[v]));
  }
  return shape;
}

}  // namespace weft
