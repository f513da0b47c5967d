#include "solvers/integrators/descent.hpp"

namespace weft {
namespace {

// The energy is a long sum, so differences below this share of it mean nothing.
constexpr double energy_noise = 1e-13;
// A move cut to this share has run into a wall.
constexpr double least_fraction = 1e-11;
// If a shorter share of a move raises the energy, a few contacts are not to blame.
constexpr double least_to_relieve = 0.4;

}  // namespace

bool Descent::aim() {
  bool driving = false;
  for (LocalIndex i = 0; i < std::ssize(x_); ++i) {
    move_[i] = model_.is_driven(i) ? (*targets_)[i] - x_[i] : Vec3{};
    driving |= move_[i] != Vec3{};
  }
  for (std::size_t k = 0; k < lags_.size() && lag_share_ > 0 && potential_.active().is_whole; ++k)
    move_[lags_[k].first] = lag_share_ * lags_[k].second;
  return model_.comm.any(driving);
}

void Descent::aim_at_all() {
  for (LocalIndex v = 0; v < std::ssize(x_); ++v) {
    move_[v] = (*targets_)[v] - x_[v];
    if (model_.object_of(v).yields()) lags_.emplace_back(v, move_[v]);
  }
}

double Descent::longest_move() const {
  double longest2 = 0;
  for (LocalIndex i = 0; i < model_.owned_count(); ++i)
    longest2 = std::max(longest2, squared_norm(move_[i]));
  return std::sqrt(model_.comm.max(longest2));
}

double Descent::line_search(bool may_rise, int most_halvings) {
  has_moved_ = false;
  const int earlier_strain_cuts = cuts_.by_strain_limit;
  const MoveBound bound = potential_.bound(x_, move_, cuts_);
  progress_ = bound.fraction;
  if (bound.jammed || bound.fraction < least_fraction) {
    failure_ = cuts_.by_strain_limit > earlier_strain_cuts
                   ? "the cloth is pulled tight against the bound of an energy"
                   : "the cloth is pulled tight against a contact";
    if (bound.jammed) failure_ = "a contact is jammed shut";
    return 0;
  }
  const double ceiling = may_rise ? HUGE_VAL : energy_ + energy_noise * std::abs(energy_);
  if (const double share =
          may_repair_ && bound.fraction < 1 ? try_deflected(bound.fraction, ceiling) : 0;
      share > 0)
    return share;
  for (int halvings = 0; halvings <= most_halvings; ++halvings) {
    const double fraction = std::ldexp(bound.fraction, -halvings);
    if (!try_move(move_, fraction, fraction, ceiling)) continue;
    if (halvings > 0 && bound.fraction == 1) ++cuts_.by_energy;
    return fraction;
  }
  // If the energy is not finite even without a move, a shorter step would fare no better.
  if (may_rise && !std::isfinite(potential_.value(x_)))
    throw CollectiveError(ExitStatus::failed,
                          potential_.blame_infinite_term(x_) + "; " + StepResult::check_magnitudes);
  failure_ = "no move lowered the energy";
  return 0;
}

double Descent::try_deflected(double plain_share, double ceiling) {
  deflected_ = move_;
  const double share = potential_.dynamics().response.deflect(x_, deflected_);
  if (share == 0 || !potential_.allows(x_, deflected_)) return 0;
  for (const double fraction : {1.0, 0.5, 0.25}) {
    if (fraction * share > plain_share && try_move(deflected_, fraction, fraction * share, ceiling))
      return fraction * share;
  }
  return 0;
}

bool Descent::try_move(const VertexField& move, double fraction, double share, double ceiling) {
  for (LocalIndex i = 0; i < std::ssize(x_); ++i) {
    // A driven vertex that this move leaves alone must not jump to its target unchecked.
    const bool arrives = share == 1 && model_.is_driven(i) && move_[i] != Vec3{};
    trial_[i] = arrives ? (*targets_)[i] : x_[i] + fraction * move[i];
  }
  model_.mesh.halo.update(trial_);
  double energy = potential_.value(trial_);
  if (may_repair_ && fraction > least_to_relieve && energy > ceiling && std::isfinite(energy)) {
    relief_.resize(x_.size());
    if (!potential_.dynamics().response.relieve(trial_, relief_) ||
        !potential_.allows(trial_, relief_))
      return false;
    std::ranges::transform(trial_, relief_, trial_.begin(), std::plus());
    energy = potential_.value(trial_);
  }
  if (!std::isfinite(energy) || energy > ceiling) return false;
  x_.swap(trial_);
  energy_ = energy;
  has_moved_ = true;
  if (potential_.active().is_whole) lag_share_ *= 1 - share;
  return true;
}

}  // namespace weft
