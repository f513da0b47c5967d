#include "framework/driver/measure.hpp"

namespace weft {
namespace {

void sum_vectors(const Comm& comm, std::span<Vec3> vectors) {
  comm.sum_each({reinterpret_cast<double*>(vectors.data()), 3 * vectors.size()});
}

void measure_contacts(const Model& model, const State& state, NearPairs& pairs,
                      StepReport& report) {
  for (const Contact& contact : pairs.contacts(state.x)) {
    report.smallest_gap = std::min(
        report.smallest_gap, contact.gap() + contact.pair.scale * model.scene.collision.offset);
    report.contacts += pairs.counts(contact.pair) ? 1 : 0;
  }
  report.smallest_gap = model.comm.min(report.smallest_gap);
  report.contacts = model.comm.sum(report.contacts);
}

}  // namespace

VertexField internal_forces(const Dynamics& dynamics, const State& state) {
  dynamics.linearization.clear();
  for (const auto& energy : dynamics.energies) energy->linearize(state.x, dynamics.linearization);
  VertexField forces = dynamics.response.forces(state);
  for (std::size_t v = 0; v < forces.size(); ++v) forces[v] -= dynamics.linearization.gradient[v];
  return forces;
}

void measure_forces(const Dynamics& dynamics, const State& state, const VertexField& before,
                    StepReport& report) {
  const Model& model = dynamics.model;
  if (!model.scene.obstacles.empty()) {
    // Forces between cloth and cloth cancel in the sum.
    for (const Vec3& force : dynamics.response.forces(state)) report.obstacle_force += force;
    sum_vectors(model.comm, {&report.obstacle_force, 1});
  }
  if (model.pin_count == 0) return;
  report.pin_forces.resize(model.pin_count);
  const VertexField forces = internal_forces(dynamics, state);
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const int pin = model.mesh.vertices[v].motion;
    if (pin < 0 || pin >= model.pin_count) continue;
    const Vec3 acceleration = (state.v[v] - before[v]) / report.dt;
    report.pin_forces[pin] +=
        model.mass[v] * (acceleration + model.scene.drag * state.v[v] - model.scene.gravity) -
        forces[v];
  }
  sum_vectors(model.comm, report.pin_forces);
}

void measure_state(const Dynamics& dynamics, const State& state, NearPairs& pairs,
                   StepReport& report) {
  const Model& model = dynamics.model;
  double kinetic = 0, gravity = 0;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const Vec3 momentum = model.mass[v] * state.v[v];
    kinetic += dot(momentum, state.v[v]) / 2;
    gravity -= model.mass[v] * dot(model.scene.gravity, state.x[v]);
    report.momentum += momentum;
    report.angular_momentum += cross(state.x[v], momentum);
  }
  sum_vectors(model.comm, {&report.momentum, 1});
  sum_vectors(model.comm, {&report.angular_momentum, 1});

  report.energies = {{"kinetic", kinetic}, {"gravity", gravity}};
  const auto add = [&](Energy& energy) {
    if (!energy.name().empty()) report.energies[energy.name()] += energy.value(state.x);
  };
  for (const auto& energy : dynamics.energies) add(*energy);
  for (Energy* energy : dynamics.response.energies()) add(*energy);
  for (auto& [name, joules] : report.energies) joules = model.comm.sum(joules);
  if (dynamics.response.needs_clean_start()) measure_contacts(model, state, pairs, report);
}

}  // namespace weft
