#include "framework/driver/measure.hpp"

#include <algorithm>

#include "framework/contact/tightest_contact.hpp"

namespace weft {
namespace {

/// Sums of vectors over all ranks.
class VectorSums {
 public:
  VectorSums(const Model& model, std::size_t count)
      : comm_(model.comm), sums_(3 * count, model.new_sum()) {}

  void add(std::size_t which, const Vec3& term) {
    for (int k = 0; k < 3; ++k) sums_[3 * which + k] += term[k];
  }

  /// Collective.
  std::vector<Vec3> totals() const {
    const std::vector<double> all = Sum::totals(comm_, sums_);
    std::vector<Vec3> vectors;
    for (std::size_t k = 0; k < all.size(); k += 3)
      vectors.push_back({all[k], all[k + 1], all[k + 2]});
    return vectors;
  }

 private:
  Comm comm_;
  std::vector<Sum> sums_;
};

/// Collective. How far the furthest vertex of an obstacle that yields is from its target.
double largest_deviation(const Model& model, double time, std::span<const Vec3> x) {
  VertexField targets(x.begin(), x.end());
  model.set_yielding_targets(time, targets);
  double largest = 0;
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    largest = std::max(largest, norm(x[v] - targets[v]));
  return model.comm.max(largest);
}

void measure_obstacles(const Dynamics& dynamics, const State& state, StepReport& report) {
  const Model& model = dynamics.model;
  // Forces between cloth and cloth cancel in the sum, so this is as if one obstacle caused them
  // all.
  ObstacleForces together(model, state.x), apart(model, state.x);
  const VertexField forces = dynamics.response.forces(state);
  for (LocalIndex v = 0; v < model.owned_count(); ++v) together.add(0, v, forces[v]);
  report.obstacle_wrenches = together.totals();
  report.obstacle_force = report.obstacle_wrenches.front().force;
  if (const Vec3 unknown{NAN, NAN, NAN}; model.scene.obstacles.size() > 1)
    report.obstacle_wrenches =
        dynamics.response.add_obstacle_forces(state, apart)
            ? apart.totals()
            : std::vector(model.scene.obstacles.size(), Wrench{unknown, unknown});
  for (const FreeBody& body : model.free_bodies)
    report.centres[model.objects[body.object].spec] = body.centre(state.x);
}

void measure_contacts(const Model& model, const State& state, NearPairs& pairs,
                      StepReport& report) {
  TightestContact tightest(pairs.surface());
  pairs.for_each_contact(state.x, [&](const Contact& contact) {
    tightest.consider(contact);
    report.smallest_gap = std::min(
        report.smallest_gap, contact.gap() + contact.pair.scale * model.scene.collision.offset);
    report.contacts += pairs.counts(contact.pair) ? 1 : 0;
  });
  report.smallest_gap = model.comm.min(report.smallest_gap);
  report.contacts = model.comm.sum(report.contacts);
  if (report.contacts > 0) report.tightest_contact = tightest.description();
}

}  // namespace

VertexField internal_forces(const Dynamics& dynamics, const State& state) {
  dynamics.linearization.clear({}, Wanted::gradient);
  for (const auto& energy : dynamics.energies) energy->linearize(state.x, dynamics.linearization);
  VertexField forces = dynamics.response.forces(state);
  for (std::size_t v = 0; v < forces.size(); ++v) forces[v] -= dynamics.linearization.gradient[v];
  return forces;
}

void measure_forces(const Dynamics& dynamics, const State& state, const VertexField& before,
                    StepReport& report) {
  const Model& model = dynamics.model;
  if (!model.scene.obstacles.empty()) measure_obstacles(dynamics, state, report);
  if (model.pin_count == 0) return;
  VectorSums sums(model, model.pin_count);
  VertexField targets(model.soft_pins.size());
  if (!targets.empty()) model.set_soft_targets(state.time, targets);
  const VertexField forces = internal_forces(dynamics, state);
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const int pin = model.pin_of(v);
    if (pin >= 0 && !model.is_driven(v))
      sums.add(pin, model.pin_spec(v).stiffness * (targets[v] - state.x[v]));
    if (!model.is_pinned(v)) continue;
    const Vec3 acceleration = (state.v[v] - before[v]) / report.dt;
    sums.add(pin, model.mass[v] * (acceleration + model.scene.drag * state.v[v] - model.gravity) -
                      forces[v]);
  }
  report.pin_forces = sums.totals();
}

void measure_state(const Dynamics& dynamics, const State& state, NearPairs& pairs,
                   StepReport& report) {
  const Model& model = dynamics.model;
  Sum kinetic = model.new_sum(), gravity = model.new_sum();
  VectorSums momenta(model, 2);
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const Vec3 momentum = model.mass[v] * state.v[v];
    kinetic += dot(momentum, state.v[v]) / 2;
    gravity += -model.mass[v] * dot(model.gravity, state.x[v]);
    momenta.add(0, momentum);
    momenta.add(1, cross(state.x[v], momentum));
  }
  const std::vector<Vec3> totals = momenta.totals();
  report.momentum = totals[0];
  report.angular_momentum = totals[1];

  std::map<std::string, Sum> energies{{"kinetic", kinetic}, {"gravity", gravity}};
  const auto add = [&](Energy& energy) {
    if (energy.name().empty()) return;
    energy.add_value(state.x, energies.try_emplace(energy.name(), model.new_sum()).first->second);
  };
  for (const auto& energy : dynamics.energies) add(*energy);
  for (Energy* energy : dynamics.response.energies()) add(*energy);
  for (const auto& [name, joules] : energies) report.energies[name] = joules.total(model.comm);
  if (model.has_yielding()) report.deviation = largest_deviation(model, state.time, state.x);
  if (dynamics.response.needs_clean_start()) measure_contacts(model, state, pairs, report);
}

}  // namespace weft
