#include "framework/driver/simulation.hpp"

#include <fmt/core.h>

#include "framework/driver/measure.hpp"
#include "framework/model/capacity.hpp"

namespace weft {
namespace {

constexpr int most_halvings = 6;

Model timed_build(const Comm& comm, Scene scene, Profile& profile) {
  const auto timer = profile.time(Phase::setup);
  return build_model(comm, std::move(scene));
}

}  // namespace

Simulation::Simulation(const Comm& comm, Scene scene)
    : model_(timed_build(comm, std::move(scene), profile_)),
      schedule_(model_.scene.time),
      state_(initial_state(model_)) {
  const auto timer = profile_.time(Phase::setup);
  const Scene& spec = model_.scene;
  for (int cloth = 0; cloth < std::ssize(spec.cloths); ++cloth) {
    energies_.push_back(spec.cloths[cloth].membrane()->energy(model_, cloth));
    energies_.push_back(spec.cloths[cloth].bending()->energy(model_, cloth));
    for (const auto& [name, entry] : plugins().at(Effect::kind)) {
      if (auto energy = make_plugin<Effect>(name)->energy(model_, cloth))
        energies_.push_back(std::move(energy));
    }
  }
  integrator_ = spec.integrator();
  HessianPattern pattern(model_.owned_count(),
                         integrator_->has_inertia() ? schedule_.step() : HUGE_VAL);
  for (const auto& energy : energies_) energy->declare(pattern);
  linearization_ = std::make_unique<Linearization>(std::move(pattern));
  for (const auto& energy : energies_) energy->locate(*linearization_);

  detector_ = spec.collision.detector();
  ccd_ = spec.collision.ccd();
  pairs_ = std::make_unique<NearPairs>(model_, *detector_, profile_);
  response_ = spec.collision.response();
  response_->attach({model_, *pairs_, *ccd_, profile_});
  integrator_->attach(dynamics());
}

std::optional<BadStart> Simulation::check_start() {
  if (!response_->needs_clean_start()) return std::nullopt;
  const auto timer = profile_.time(Phase::setup);
  return weft::check_start(model_, state_.x, *model_.scene.collision.detector(), *pairs_);
}

void Simulation::run(std::span<Observer* const> observers) {
  show_frame(observers);
  while (steps_taken_ < schedule_.step_count()) {
    step(observers);
    if (steps_taken_ % schedule_.steps_per_frame() == 0) show_frame(observers);
  }
}

void Simulation::step(std::span<Observer* const> observers) {
  StepReport report;
  advance_to(schedule_.time(steps_taken_ + 1), 0, report, observers);
  ++steps_taken_;
}

VertexField Simulation::internal_forces() { return weft::internal_forces(dynamics(), state_); }

Dynamics Simulation::dynamics() {
  return {model_, energies_, *response_, *linearization_, profile_};
}

/// `report` carries the cost of failed attempts to the next step that is accepted.
void Simulation::advance_to(double end, int halvings, StepReport& report,
                            std::span<Observer* const> observers) {
  const double began = profile_.elapsed(), dt = end - state_.time;
  State before = state_;
  pairs_->tidy();
  response_->begin_step(state_, dt);
  const StepResult result = integrator_->advance(state_, dt);
  report.iterations += result.iterations;
  report.solver_iterations += result.solver_iterations;
  report.seconds += profile_.elapsed() - began;
  if (!result.failure.empty()) {
    if (halvings == most_halvings) give_up(result.failure, dt);
    state_ = std::move(before);
    advance_to(end - dt / 2, halvings + 1, report, observers);
    advance_to(end, halvings + 1, report, observers);
    return;
  }
  state_.time = report.time = end;
  report.dt = dt;
  const auto timer = profile_.time(Phase::output);
  // Reactions include the viscous forces, which end with the step.
  if (!observers.empty())
    measure_forces(dynamics(), state_, integrator_->has_inertia() ? before.v : state_.v, report);
  for (const auto& energy : energies_) energy->end_step(state_);
  if (!observers.empty()) measure_state(dynamics(), state_, *pairs_, report);
  for (Observer* observer : observers) observer->on_step(report);
  report = {};
}

void Simulation::show_frame(std::span<Observer* const> observers) {
  if (observers.empty()) return;
  const auto timer = profile_.time(Phase::output);
  const VertexField forces = response_->forces(state_);
  const Frame frame{steps_taken_ / schedule_.steps_per_frame(), model_, state_, forces};
  for (Observer* observer : observers) observer->on_frame(frame);
  release_unused_memory();
}

/// The state is still where the integrator left it, up against whatever stopped it.
void Simulation::give_up(const std::string& failure, double dt) {
  const Comm& comm = model_.comm;
  std::string culprit = "try a shorter time.step or a looser integrator.tolerance";
  int speaker = 0;
  if (response_->needs_clean_start()) {
    if (const std::optional<Contact> contact = tightest(comm, pairs_->contacts(state_.x))) {
      culprit = fmt::format(
          "the tightest contact is between {}, with {:.2g} m left; check that no pin or obstacle "
          "is "
          "driven through another",
          describe(pairs_->surface(), contact->pair), contact->gap());
      speaker = comm.rank();
    }
  }
  throw CollectiveError(
      ExitStatus::failed,
      fmt::format("{}: stopped at {:.6g} s, since {} even in a step of {:.2g} s; {}",
                  model_.scene.file, state_.time, failure, dt,
                  comm.broadcast(culprit, comm.max(speaker))));
}

}  // namespace weft
