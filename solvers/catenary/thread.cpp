#include "solvers/catenary/thread.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Solves sinh z = q z for q above 1. Newton's method falls to it from this bound without
/// overshooting.
double half_span_over_radius(double q) {
  double z = std::min(std::sqrt(6 * (q - 1)), 2 * std::log(2 * q) + 2);
  if (z < 1e-3) return z * (1 - z * z / 40);
  for (int iteration = 0; iteration < 100; ++iteration) {
    const double growth = std::exp(z),
                 change = (growth - 1 / growth - 2 * q * z) / (growth + 1 / growth - 2 * q);
    z -= change;
    if (change < 1e-9 * z) break;
  }
  return z;
}

}  // namespace

Thread::Thread(const Vec3& from, const Vec3& to, double length)
    : from_(from), to_(to), length_(length), span_(norm(Vec3{to.x - from.x, to.y - from.y, 0})) {
  if (length <= norm(to - from) * (1 + 1e-12)) return;
  form_ = span_ < 1e-6 * length ? Form::folded : Form::hanging;
  if (form_ == Form::folded) return;
  const double rise = to.z - from.z;
  radius_ = span_ / (2 * half_span_over_radius(std::sqrt(length * length - rise * rise) / span_));
  bottom_ = span_ / 2 - radius_ * std::atanh(rise / length);
  first_cosh_ = std::cosh(bottom_ / radius_);
  most_cosh_ = first_cosh_ + std::max(0.0, rise) / radius_;
}

Thread::Sample Thread::at(double level_distance) const {
  const double here = std::cosh((level_distance - bottom_) / radius_);
  Vec3 point = from_ + level_distance / span_ * (to_ - from_);
  point.z = from_.z + radius_ * (here - first_cosh_);
  return {point, here / most_cosh_};
}

Thread::Sample Thread::along_stretched(double share) const {
  if (form_ == Form::hanging)
    return at(bottom_ +
              radius_ * std::asinh(share * length_ / radius_ - std::sinh(bottom_ / radius_)));
  Sample sample{from_ + share * (to_ - from_), 1};
  if (form_ == Form::straight) return sample;
  const double drop = (length_ - to_.z + from_.z) / 2, above = std::abs(share * length_ - drop);
  sample.point.z = from_.z - drop + above;
  return {sample.point, above / std::max(drop, length_ - drop)};
}

double Thread::tension_up_to(double share) const {
  constexpr int samples = 6;
  double sum = 0;
  for (int k = 0; k < samples; ++k) sum += along_stretched(share * (k + 0.5) / samples).tension;
  return sum * share / samples;
}

Thread::Sample Thread::along(double share) const {
  if (elasticity_ == 0) return along_stretched(share);
  return along_stretched((share + elasticity_ * tension_up_to(share)) /
                         (1 + elasticity_ * mean_tension_));
}

Thread Thread::elastic(const Vec3& from, const Vec3& to, double length, double elasticity) {
  Thread thread(from, to, length);
  if (elasticity == 0) return thread;
  // The shape and the mean tension depend on each other, but only weakly.
  for (int round = 0; round < 2; ++round)
    thread = Thread(from, to, length * (1 + elasticity * thread.tension_up_to(1)));
  thread.elasticity_ = elasticity;
  thread.mean_tension_ = thread.tension_up_to(1);
  return thread;
}

}  // namespace weft
