#include "solvers/integrators/incremental_potential.hpp"

namespace weft {

double IncrementalPotential::value(std::span<const Vec3> x) const {
  const Model& model = dynamics_.model;
  double sum = 0;
  for (Energy* energy : contact_) sum += energy->value(x);
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  for (const auto& energy : dynamics_.energies) sum += energy->value(x);
  for (LocalIndex i = 0; i < model.owned_count(); ++i) {
    const Vec3 lag = x[i] - anchor_[i];
    if (!model.is_driven(i))
      sum += model.mass[i] * dot(weight_ / 2 * lag - model.scene.gravity, lag);
  }
  return model.comm.sum(sum);
}

const Linearization& IncrementalPotential::linearize(std::span<const Vec3> x) const {
  const Model& model = dynamics_.model;
  Linearization& sum = dynamics_.linearization;
  const auto timer = dynamics_.profile.time(Phase::elasticity);
  sum.clear();
  for (LocalIndex i = 0; i < model.owned_count(); ++i) {
    sum.gradient[i] = model.mass[i] * (weight_ * (x[i] - anchor_[i]) - model.scene.gravity);
    sum.elastic.diagonal(i) = Mat3::identity(weight_ * model.mass[i]);
  }
  for (const auto& energy : dynamics_.energies) energy->linearize(x, sum);
  for (Energy* energy : contact_) energy->linearize(x, sum);
  return sum;
}

}  // namespace weft
