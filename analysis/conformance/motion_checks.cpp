#include <fmt/format.h>

#include "analysis/conformance/conformance.hpp"
#include "framework/interfaces/object_kind.hpp"

namespace weft {
namespace {

// The reach is wider than a step's fall, so that a response which checks no move can pass.
const char* const stack_scene = R"(time.step = 0.002
  collision.distance = 0.001
  [[cloth]]
  grid = { size = [0.1, 0.1], vertices = [5, 5] }
  translate = [0, 0, 0.004]
  repeat = { count = 2, translate = [0.003, 0.001, 0.004], rotate = { axis = [0, 0, 1], degrees = 10 } }
  [[obstacle]]
  plane = {})";

const char* const resting_scene = R"(time.step = 0.002
  world.drag = 20
  collision.distance = 0.001
  [[cloth]]
  grid = { size = [0.1, 0.1], vertices = [5, 5] }
  translate = [0, 0, 0.0011]
  repeat = { count = 2, translate = [0.0003, 0.0001, 0.0011] }
  [[obstacle]]
  plane = {})";

const char* const drape_scene = R"(time.step = 0.002
  collision.distance = 0.001
  [[cloth]]
  grid = { size = [0.16, 0.16], vertices = [11, 11] }
  translate = [0, 0, 0.042]
  repeat = { count = 3, translate = [0, 0, 0.002], rotate = { axis = [0, 0, 1], degrees = 25 } }
  [[obstacle]]
  sphere = { center = [0, 0, 0], radius = 0.04 })";

const char* const pinned_scene = R"([[cloth]]
  grid = { size = [0.1, 0.1], vertices = [4, 4] }
  pin = [{ vertices = [0, 3], motion = { velocity = [0, 0.1, 0.1] } }])";

void take_steps(Simulation& simulation, int count) {
  for (int k = 0; k < count; ++k) simulation.step();
}

std::string falls_freely(const Subject& subject) {
  const auto simulation =
      subject.simulate(subject.comm, "[[cloth]]\ngrid = { size = [0.1, 0.1], vertices = [4, 4] }");
  take_steps(*simulation, 10);
  for (const Vec3& v : simulation->state().v) {
    if (!(norm(v - Vec3{0, 0, -0.981}) < 0.02))
      return fmt::format("after 0.1 s a vertex falls at {:.4g} m/s", -v.z);
  }
  return "";
}

std::string follows_pins(const Subject& subject) {
  const auto simulation = subject.simulate(subject.comm, pinned_scene);
  take_steps(*simulation, 4);
  VertexField targets = simulation->state().x;
  simulation->model().set_targets(simulation->state().time, targets);
  for (std::size_t v = 0; v < targets.size(); ++v) {
    if (const double off = norm(targets[v] - simulation->state().x[v]); !(off < 1e-12))
      return fmt::format("a pin is {:.2g} m from its target", off);
  }
  return "";
}

std::string stacks_in_order(const Subject& subject) {
  const auto simulation = subject.simulate(subject.comm, stack_scene);

  take_steps(*simulation, 60);
  const Model& model = simulation->model();
  std::array<double, 2> heights{};
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    heights.at(model.mesh.vertices[v].object) += simulation->state().x[v].z / 25;
  subject.comm.sum_each(heights);
  if (const std::optional<BadStart> bad = simulation->check_start())
    return "two sheets that land on a floor end up crossed";
  return heights[0] > 0 && heights[1] > heights[0] && heights[1] < 0.004
             ? ""
             : fmt::format("two sheets end at heights of {:.3g} and {:.3g} m", heights[0],
                           heights[1]);
}

/// The floor bears both sheets, and each face of the lower one is pressed.
std::string reports_its_forces(const Subject& subject) {
  const auto simulation = subject.simulate(subject.comm, resting_scene);
  const Model& model = simulation->model();
  take_steps(*simulation, 60);
  constexpr int steps = 20;
  std::array<double, 3> sums{};
  auto& [weight, force, pressing] = sums;
  for (int step = 0; step < steps; ++step) {
    simulation->step();
    const VertexField forces = simulation->response().forces(simulation->state());
    const std::vector<double> sizes = simulation->response().pressing(simulation->state());
    if (subject.comm.any(std::ssize(forces) != model.owned_count() ||
                         sizes.size() != forces.size()))
      return "its forces and its pressing must have one entry for each owned vertex";
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      sums = {weight - model.gravity.z * model.mass[v], force + forces[v].z, pressing + sizes[v]};
  }
  subject.comm.sum_each(sums);
  if (!(std::abs(force / weight - 1) < 0.1))
    return fmt::format("the forces on two sheets at rest come to {:.3g} times their weight",
                       force / weight);
  if (!(std::abs(pressing / weight - 2) < 0.4))
    return fmt::format("the pressing on two sheets at rest is {:.3g} times their weight, and not 2",
                       pressing / weight);
  return "";
}

/// On several ranks, these sheets touch cloth that is outside the halo of their mesh.
std::string drapes_across_ranks(const Subject& subject) {
  const auto simulation = subject.simulate(subject.comm, drape_scene);
  take_steps(*simulation, 40);
  return simulation->response().needs_every_pair() && simulation->check_start()
             ? "it claims that no state intersects, and one does"
             : "";
}

std::string keeps_history_in_the_state(const Subject& subject) {
  const Words exact{"parallel.reproducible=true"};
  std::string scene = subject.offers(Integrator::is_geometric) ? pinned_scene : stack_scene;
  if (subject.kind == ObjectKind::kind) scene = make_plugin<ObjectKind>(subject.name)->example();
  const auto whole = subject.simulate(Comm::self(), scene, exact),
             first = subject.simulate(subject.comm, scene, exact),
             second = subject.simulate(subject.comm, scene, exact);
  collectively(subject.comm, [&] { take_steps(*whole, 28); });
  take_steps(*first, 24);
  second->restore(sort_state(first->model(), first->state()), 24);
  take_steps(*second, 4);
  return has_same_bits(second->model(), second->state().x, whole->model(), whole->state().x)
             ? ""
             : "a run that is resumed on these ranks differs from an unbroken one on one rank";
}

/// The sheets are crumpled, pinned and in contact, so that the system has every kind of entry.
std::string agrees_with_a_factorisation(const Subject& subject) {
  const auto move_by = [&](Words settings) {
    settings.insert(settings.end(), {"integrator.type=semi-implicit", "integrator.residual=1e-6",
                                     "collision.response=penalty", "collision.distance=0.005",
                                     "cloth.0.pin=[{ vertices = [0] }]"});
    const auto simulation = subject.simulate(subject.comm, stack_scene, settings);
    crumple(*simulation, 2e-4, 1);
    simulation->step();
    return simulation->state().v;
  };
  const VertexField expected = move_by({"integrator.solver=direct"}),
                    found =
                        move_by(subject.kind == "solver" ? Words{} : Words{"integrator.solver=cg"});
  std::array<double, 2> largest{};
  for (std::size_t v = 0; v < found.size(); ++v)
    largest = {std::max(largest[0], norm(found[v] - expected[v])),
               std::max(largest[1], norm(expected[v]))};
  subject.comm.max_each(largest);
  return largest[0] < 1e-3 * largest[1]
             ? ""
             : fmt::format("a velocity is {:.2g} m/s off, where the largest is {:.2g} m/s",
                           largest[0], largest[1]);
}

}  // namespace

std::vector<ConformanceCheck> object_checks() {
  return {{"has the same bits on any ranks, and after a resume", keeps_history_in_the_state}};
}

std::vector<ConformanceCheck> solver_checks() {
  return {{"agrees with a direct solve", agrees_with_a_factorisation}};
}

std::vector<ConformanceCheck> motion_checks(const Subject& subject) {
  std::vector<ConformanceCheck> checks{

      {"takes pins to their targets", follows_pins},
      {"has the same bits on any ranks, and after a resume", keeps_history_in_the_state}};
  // Such a method has its own drag, and knows only a body.
  if (subject.offers(Integrator::has_own_contact)) return checks;
  checks.push_back({"lets cloth fall freely", falls_freely});
  if (subject.kind != "response" || make_plugin<Response>(subject.name)->needs_clean_start())
    checks.push_back({"stacks two sheets in order", stacks_in_order});
  if (subject.kind == "response" && make_plugin<Response>(subject.name)->needs_clean_start()) {
    checks.push_back({"reports the forces that hold cloth up", reports_its_forces});
    checks.push_back({"drapes layers across ranks", drapes_across_ranks});
  }
  return checks;
}

}  // namespace weft
