#include "solvers/integrators/residual.hpp"

namespace weft {
namespace {

// The tension at this strain is added too, since it bounds the round-off of a very stiff sheet.
constexpr double least_strain = 1e-8;

}  // namespace

Residual::Residual(const Model& model) : model_(model), scales_(model.owned_count()) {
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (model.is_driven(v) || model.spacing(v) == 0) continue;
    const double stiffness = model.is_cloth(v)
                                 ? model.fabric_of(v).membrane_stiffness() * model.spacing(v)
                                 : model.object_of(v).matter.stiffness;
    scales_[v] = Fabric::standard_gravity * model.mass[v] + least_strain * stiffness;
  }
}

double Residual::measure_own(const Linearization& system) {
  values_.resize(scales_.size());
  double largest = 0;
  system.active.for_each(model_.owned_count(), [&](LocalIndex v) {
    if (scales_[v] > 0) values_[v] = norm(system.gradient[v]) / (scales_[v] + system.loads[v]);
    largest = std::max(largest, values_[v]);
  });
  return largest;
}

}  // namespace weft
