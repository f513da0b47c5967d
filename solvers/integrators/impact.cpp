#include "solvers/integrators/impact.hpp"

namespace weft {
namespace {

constexpr double impact_share = 0.1;

}  // namespace

bool has_impact(const Model& model, const VelocityHistory& velocities,
                std::span<const double> pressed_before, std::span<const double> pressed,
                double noise) {
  // Contact presses on a free body's surface, which has none of its mass.
  std::vector<double> body_loads(model.objects.size());
  if (!model.free_bodies.empty()) {
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      body_loads[model.mesh.vertices[v].object] +=
          model.object_of(v).is_free() ? pressed_before[v] + pressed[v] : 0;
    model.comm.max_each(body_loads);
  }
  std::vector<Sum> excess(model.objects.size(), model.new_sum());
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (model.is_driven(v) || model.mass[v] == 0) continue;
    const Vec3 change = velocities.third[v] - velocities.second[v];
    const double jump =
        squared_norm(change - velocities.step_ratio * (velocities.second[v] - velocities.first[v]));
    const bool counts = (pressed_before[v] > 0 || pressed[v] > 0 ||
                         body_loads[model.mesh.vertices[v].object] > 0) &&
                        jump > noise * noise;
    excess[model.mesh.vertices[v].object] +=
        model.mass[v] * ((counts ? jump : 0) - impact_share * squared_norm(change));
  }
  return std::ranges::any_of(Sum::totals(model.comm, excess), [](double sum) { return sum > 0; });
}

}  // namespace weft
