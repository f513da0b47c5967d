#include "solvers/integrators/descent.hpp"

namespace weft {
namespace {

// The energy is a long sum, so differences below this share of it mean nothing.
constexpr double energy_noise = 1e-13;
// A move cut to this share has run into a wall.
constexpr double least_fraction = 1e-11;

}  // namespace

bool Descent::aim() {
  bool driving = false;
  for (LocalIndex i = 0; i < std::ssize(x_); ++i) {
    move_[i] = model_.is_driven(i) ? (*targets_)[i] - x_[i] : Vec3{};
    driving |= move_[i] != Vec3{};
  }
  return model_.comm.any(driving);
}

double Descent::longest_move() const {
  double longest2 = 0;
  for (LocalIndex i = 0; i < model_.owned_count(); ++i)
    longest2 = std::max(longest2, squared_norm(move_[i]));
  return std::sqrt(model_.comm.max(longest2));
}

double Descent::take(bool may_rise, int most_halvings) {
  has_moved_ = false;
  const MoveBound bound = potential_.bound(x_, move_, cuts_);
  if (bound.jammed || bound.fraction < least_fraction) {
    failure_ = bound.jammed ? "a contact is jammed shut"
                            : "the cloth is pulled tight against a contact or its strain limit";
    return 0;
  }
  const double ceiling = may_rise ? HUGE_VAL : energy_ + energy_noise * std::abs(energy_);
  for (int halvings = 0; halvings <= most_halvings; ++halvings) {
    const double fraction = std::ldexp(bound.fraction, -halvings);
    try_move(fraction);
    const double energy = potential_.value(trial_);
    if (!std::isfinite(energy) || energy > ceiling) continue;
    if (halvings > 0 && bound.fraction == 1) ++cuts_.by_energy;
    x_.swap(trial_);
    energy_ = energy;
    has_moved_ = true;
    return fraction;
  }
  failure_ = "no move lowered the energy";
  return 0;
}

void Descent::try_move(double fraction) {
  for (LocalIndex i = 0; i < std::ssize(x_); ++i) {
    trial_[i] = fraction == 1 && model_.is_driven(i) ? (*targets_)[i] : x_[i] + fraction * move_[i];
  }
  model_.mesh.halo.update(trial_);
}

}  // namespace weft
