#include "solvers/integrators/incremental_potential.hpp"

namespace weft {
namespace {

/// An extra unknown uses one of its three entries. The others are held by any stiffness at all,
/// and the one gets a trace in case its fabric has none.
void hold_spare_entries(const Model& model, BlockMatrix& matrix) {
  for (LocalIndex i = model.owned_vertex_count(); i < model.owned_count(); ++i) {
    Mat3& block = matrix.diagonal(i);
    block = Mat3::identity(block[0].x > 0 ? block[0].x : 1);
  }
}

}  // namespace

IncrementalPotential::IncrementalPotential(const Dynamics& dynamics) : dynamics_(dynamics) {
  for (Energy* energy : dynamics.response.energies()) terms_.push_back({energy, {}});
  for (const auto& energy : dynamics.energies) terms_.push_back({energy.get(), {}});
}

void IncrementalPotential::forget_values() {
  for (Term& term : terms_) term.value.reset();
  inertia_.reset();
}

void IncrementalPotential::begin(const StepStart& start, double weight, VertexField anchor) {
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  weight_ = weight;
  gravity_ = start.load_share * dynamics_.model.gravity;
  anchor_ = std::move(anchor);
  forget_values();
  for (const auto& energy : dynamics_.energies) energy->begin_step(start);
}

void IncrementalPotential::narrow(const ActiveSet& active) {
  if (active_.is_whole && active.is_whole) return;
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  active_ = active;
  forget_values();
  for (const auto& energy : dynamics_.energies) energy->narrow(active);
  for (const Term& term : contact_terms()) term.energy->narrow(active);
}

void IncrementalPotential::refresh(std::span<const Vec3> x, double progress) {
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  for (auto& [energy, value] : terms_) {
    if (auto* const limit = dynamic_cast<Limit*>(energy)) limit->progress = progress;
    if (energy->refresh(x)) value.reset();
  }
}

Limit::Standing IncrementalPotential::standing(std::span<const Vec3> x) const {
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  Limit::Standing worst = Limit::Standing::holds;
  for (const Term& term : terms_) {
    if (const auto* const limit = dynamic_cast<const Limit*>(term.energy))
      worst = std::max(worst, limit->standing(x));
  }
  return static_cast<Limit::Standing>(dynamics_.model.comm.max(static_cast<int>(worst)));
}

Sum IncrementalPotential::own_value(std::span<const Vec3> x) {
  forget_values();
  return own_value_again(x);
}

Sum IncrementalPotential::own_value_again(std::span<const Vec3> x) {
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  if (!inertia_) inertia_ = own_inertia(x);
  Sum sum = *inertia_;
  for (auto& [energy, value] : terms_) {
    if (!value) energy->add_value(x, value.emplace(dynamics_.model.new_sum()));
    sum += *value;
  }
  return sum;
}

Sum IncrementalPotential::own_inertia(std::span<const Vec3> x) const {
  const Model& model = dynamics_.model;
  Sum sum = model.new_sum();
  active_.for_each(model.owned_count(), [&](LocalIndex i) {
    const Vec3 lag = x[i] - anchor_[i];
    if (!model.is_driven(i)) sum += model.mass[i] * dot(weight_ / 2 * lag - gravity_, lag);
  });
  return sum;
}

std::string IncrementalPotential::blame_infinite_term(std::span<const Vec3> x) const {
  for (const auto& [term, value] : terms_) {
    if (!dynamics_.model.comm.any(!std::isfinite(term->value(x))) || term->name().empty()) continue;
    return "the '" + term->name() + "' energy is not finite";
  }
  return "the energy is not finite";
}

Linearization& IncrementalPotential::linearize(std::span<const Vec3> x, double negative_curvature,
                                               std::span<const Vec3> came_from,
                                               bool may_steer) const {
  Linearization& sum = dynamics_.linearization;
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  sum.clear(active_);
  sum.negative_curvature = negative_curvature;
  sum.came_from = came_from;
  sum.may_steer = may_steer;
  add_all_but_contact(x, sum);
  add_contact(x, sum);
  hold_spare_entries(dynamics_.model, sum.elastic);
  return sum;
}

Linearization& IncrementalPotential::linearize_contact(std::span<const Vec3> x) const {
  Linearization& sum = dynamics_.linearization;
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  sum.clear(active_, Wanted::diagonal);
  add_all_but_contact(x, sum);
  active_.for_each(dynamics_.model.owned_count(),
                   [&](LocalIndex v) { sum.gradient[v] = inertia_gradient(v, x); });
  add_contact(x, sum);
  return sum;
}

void IncrementalPotential::add_all_but_contact(std::span<const Vec3> x, Linearization& sum) const {
  const Model& model = dynamics_.model;
  active_.for_each(model.owned_count(), [&](LocalIndex v) {
    sum.gradient[v] = inertia_gradient(v, x);
    sum.elastic.diagonal(v) = Mat3::identity(weight_ * model.mass[v]);
  });
  for (const auto& energy : dynamics_.energies) energy->linearize(x, sum);
  count_work(Work::of_iteration);
}

void IncrementalPotential::add_contact(std::span<const Vec3> x, Linearization& sum) const {
  for (const Term& term : contact_terms()) term.energy->linearize(x, sum);
  sum.guests = dynamics_.pairs.surface().guests();
  sum.guest_halo = &dynamics_.pairs.surface().guest_halo();
}

double IncrementalPotential::own_bound(std::span<const Vec3> x, std::span<const Vec3> move) const {
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  double fraction = 1;
  for (const auto& energy : dynamics_.energies)
    fraction = std::min(fraction, energy->bound(x, move));
  return fraction;
}

void IncrementalPotential::count_work(float each) const {
  std::vector<float>& work = dynamics_.profile.work.elastic;
  active_.for_each(static_cast<LocalIndex>(work.size()), [&](LocalIndex v) { work[v] += each; });
}

}  // namespace weft
