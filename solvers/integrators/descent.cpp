#include "solvers/integrators/descent.hpp"

namespace weft {
namespace {

// The energy is a long sum, so differences below this share of it mean nothing.
constexpr double energy_noise = 1e-13;
// A move cut to this share has run into a wall.
constexpr double least_fraction = 1e-11;
// If a shorter share of a move raises the energy, a few contacts are not to blame.
constexpr double least_to_relieve = 0.4;
// A move is long if it takes a vertex past this many times the spacing of the mesh. Its opening is
// this share of it, which is a power of two so that scaling is exact.
constexpr double long_stride = 16, opening_share = 0.125;

}  // namespace

Descent::Descent(IncrementalPotential& potential, VertexField& x, const VertexField& targets)
    : potential_(potential),
      model_(potential.dynamics().model),
      pairs_(potential.dynamics().pairs),
      x_(x),
      targets_(&targets),
      move_(x.size()),
      trial_(x.size()) {
  // The pairs know these lists by their addresses, which a rank without vertices must have too.
  for (VertexField* const list : {&x_, &move_, &trial_}) list->reserve(1);
}

double Descent::energy() {
  if (own_energy_) energy_ = own_energy_->total(model_.comm);
  own_energy_.reset();
  return energy_;
}

bool Descent::aim() {
  extent_.reset();
  bool driving = false;
  aimed_.take().for_each(model_.vertex_count(), [&](LocalIndex v) { move_[v] = {}; });
  for (LocalIndex i = 0; i < std::ssize(x_) && is_driving_; ++i) {
    if (!model_.is_driven(i)) continue;
    move_[i] = (*targets_)[i] - x_[i];
    driving |= move_[i] != Vec3{};
  }
  for (std::size_t k = 0; k < lags_.size() && lag_share_ > 0 && potential_.active().is_whole; ++k)
    move_[lags_[k].first] = lag_share_ * lags_[k].second;
  // Once they have all arrived, they stay.
  return is_driving_ = is_driving_ && model_.comm.any(driving);
}

void Descent::aim_at_all() {
  for (LocalIndex v = 0; v < std::ssize(x_); ++v) {
    move_[v] = (*targets_)[v] - x_[v];
    if (model_.object_of(v).yields()) lags_.emplace_back(v, move_[v]);
  }
}

Descent::Extent Descent::measure_move() const {
  std::array worst{0.0, 0.0, -potential_.own_bound(x_, move_)};
  potential_.active().for_each(model_.owned_count(), [&](LocalIndex v) {
    const double length2 = squared_norm(move_[v]), spacing = model_.spacing(v);
    worst[0] = std::max(worst[0], length2);
    if (spacing > 0) worst[1] = std::max(worst[1], length2 / (spacing * spacing));
  });
  model_.comm.max_each(worst);
  return {std::sqrt(worst[0]), std::sqrt(worst[1]), -worst[2]};
}

double Descent::longest_move() { return extent_.emplace(measure_move()).length; }

void Descent::scale_move(double scale) {
  if (scale == scale_) return;
  const double factor = scale / std::exchange(scale_, scale);
  for (Vec3& each : move_) each = factor * each;
}

MoveBound Descent::bound_move(double stride) {
  double scale = 1;
  while (std::isfinite(stride) && scale * stride > long_stride) scale *= opening_share;
  for (;; scale /= opening_share) {
    scale_move(scale);
    pairs_.vouch_for(x_);
    const MoveBound bound = potential_.dynamics().response.bound(x_, move_);
    if (scale == 1 || bound.fraction < 1 || bound.jammed) return bound;
  }
}

double Descent::line_search(bool may_rise, int most_halvings) {
  has_moved_ = false;
  const Extent extent = extent_ ? *extent_ : measure_move();
  extent_.reset();
  const MoveBound bound = bound_move(extent.stride);
  const double share = scale_ * search_within(bound, std::min(1.0, extent.allowed / scale_),
                                              may_rise, most_halvings);
  progress_ *= scale_;
  scale_move(1);
  return share;
}

double Descent::search_within(MoveBound bound, double allowed, bool may_rise, int most_halvings) {
  const bool is_cut_by_energy = allowed < bound.fraction;
  bound.fraction = std::min(bound.fraction, allowed);
  if (bound.fraction < 1) ++(is_cut_by_energy ? cuts_.by_strain_limit : cuts_.by_contact);
  progress_ = bound.fraction;
  if (bound.jammed || bound.fraction < least_fraction) {
    failure_ = is_cut_by_energy ? "the cloth is pulled tight against the bound of an energy"
                                : "the cloth is pulled tight against a contact";
    if (bound.jammed) failure_ = "a contact is jammed shut";
    return 0;
  }

  if (const double share =
          may_repair_ && bound.fraction < 1 ? try_deflected(bound.fraction, may_rise) : 0;
      share > 0)
    return share;
  for (int halvings = 0; halvings <= most_halvings; ++halvings) {
    const double fraction = std::ldexp(bound.fraction, -halvings);
    if (!try_move(move_, fraction, fraction, may_rise)) continue;
    if (halvings > 0 && bound.fraction == 1) ++cuts_.by_energy;
    return fraction;
  }
  pairs_.vouch_for(x_);
  // If the energy is not finite even without a move, a shorter step would fare no better.
  if (may_rise && !std::isfinite(potential_.value(x_)))
    throw CollectiveError(ExitStatus::failed,
                          potential_.blame_infinite_term(x_) + "; " + StepResult::check_magnitudes);
  failure_ = "no move lowered the energy";
  return 0;
}

double Descent::take_move() {
  const double allowed = model_.comm.min(potential_.own_bound(x_, move_));
  extent_.reset();
  pairs_.vouch_for(x_);
  progress_ = std::min(allowed, potential_.dynamics().response.bound(x_, move_).fraction);
  if (progress_ < 1) ++cuts_.by_contact;
  for (std::size_t v = 0; v < x_.size(); ++v) x_[v] += progress_ * move_[v];
  model_.mesh.halo.update(x_);
  pairs_.vouch_for(x_, move_);
  is_blind_ = true;
  return progress_;
}

double Descent::try_deflected(double plain_share, bool may_rise) {
  deflected_ = move_;
  const double share = potential_.dynamics().response.deflect(x_, deflected_);
  if (share == 0) return 0;
  const bool is_allowed = potential_.own_bound(x_, deflected_) == 1;
  for (const double fraction : {1.0, 0.5, 0.25}) {
    if (fraction * share > plain_share &&
        try_move(deflected_, fraction, fraction * share, may_rise, is_allowed))
      return fraction * share;
  }
  return 0;
}

double Descent::trial_energy(bool is_allowed) {
  std::vector sums{potential_.own_value(trial_)};
  is_valued_ = false;
  if (!is_allowed) sums[0] += HUGE_VAL;
  if (own_energy_) sums.push_back(*own_energy_);
  const std::vector<double> totals = Sum::totals(model_.comm, sums);
  if (own_energy_) energy_ = totals[1];
  own_energy_.reset();
  return totals[0];
}

bool Descent::try_move(const VertexField& move, double fraction, double share, bool may_rise,
                       bool is_allowed) {
  share *= scale_;
  tried_.take().for_each(model_.vertex_count(), [&](LocalIndex i) {
    // A driven vertex that this move leaves alone must not jump to its target unchecked.
    const bool arrives = share == 1 && is_driving_ && model_.is_driven(i) && move_[i] != Vec3{};
    trial_[i] = arrives ? (*targets_)[i] : x_[i] + fraction * move[i];
  });
  model_.mesh.halo.update(trial_);
  // Only the plain move is known to be the one that the response has checked.
  pairs_.vouch_for(trial_, &move == &move_ ? move : std::span<const Vec3>());
  double energy = trial_energy(is_allowed);
  const double ceiling = may_rise ? HUGE_VAL : energy_ + energy_noise * std::abs(energy_);
  if (may_repair_ && fraction > least_to_relieve && energy > ceiling && std::isfinite(energy)) {
    relief_.assign(x_.size(), {});
    if (!potential_.dynamics().response.relieve(trial_, relief_)) return false;
    is_allowed = potential_.own_bound(trial_, relief_) == 1;
    potential_.active().for_each(model_.vertex_count(),
                                 [&](LocalIndex v) { trial_[v] += relief_[v]; });
    pairs_.vouch_for(trial_);
    energy = trial_energy(is_allowed);
  }
  if (!std::isfinite(energy) || energy > ceiling) return false;
  x_.swap(trial_);
  energy_ = energy;
  has_moved_ = is_valued_ = true;
  if (potential_.active().is_whole) lag_share_ *= 1 - share;
  return true;
}

}  // namespace weft
