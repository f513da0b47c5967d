#include "framework/driver/simulation.hpp"

#include <fmt/core.h>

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
  }
  Pattern pattern(model_.owned_count());
  for (const auto& energy : energies_) energy->declare(pattern);
  linearization_ = std::make_unique<Linearization>(std::move(pattern));
  for (const auto& energy : energies_) energy->locate(linearization_->elastic);

  detector_ = spec.collision.detector();
  ccd_ = spec.collision.ccd();
  pairs_ = std::make_unique<NearPairs>(model_, *detector_, profile_);
  response_ = spec.collision.response();
  response_->attach({model_, *pairs_, *ccd_, profile_});
  integrator_ = spec.integrator();
  integrator_->attach({model_, energies_, *response_, *linearization_, profile_});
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

VertexField Simulation::internal_forces() {
  linearization_->clear();
  for (const auto& energy : energies_) energy->linearize(state_.x, *linearization_);
  VertexField forces = response_->forces(state_);
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) forces[v] -= linearization_->gradient[v];
  return forces;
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
  if (!observers.empty()) {
    const auto timer = profile_.time(Phase::output);
    measure(report);
    for (Observer* observer : observers) observer->on_step(report);
  }
  report = {};
}

void Simulation::measure(StepReport& report) {
  double kinetic = 0, gravity = 0;
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    kinetic += model_.mass[v] * squared_norm(state_.v[v]) / 2;
    gravity -= model_.mass[v] * dot(model_.scene.gravity, state_.x[v]);
  }
  report.energies = {{"kinetic", kinetic}, {"gravity", gravity}};
  for (const auto& energy : energies_) report.energies[energy->name()] += energy->value(state_.x);
  for (Energy* energy : response_->energies())
    report.energies[energy->name()] += energy->value(state_.x);
  for (auto& [name, joules] : report.energies) joules = model_.comm.sum(joules);

  if (!response_->needs_clean_start()) return;
  for (const Contact& contact : pairs_->contacts(state_.x)) {
    const double offset = contact.pair.scale * model_.scene.collision.offset;
    report.smallest_gap = std::min(report.smallest_gap, contact.gap() + offset);
    report.contacts += pairs_->counts(contact.pair) ? 1 : 0;
  }
  report.smallest_gap = model_.comm.min(report.smallest_gap);
  report.contacts = model_.comm.sum(report.contacts);
}

void Simulation::show_frame(std::span<Observer* const> observers) {
  if (observers.empty()) return;
  const auto timer = profile_.time(Phase::output);
  const VertexField forces = response_->forces(state_);
  const Frame frame{steps_taken_ / schedule_.steps_per_frame(), model_, state_, forces};
  for (Observer* observer : observers) observer->on_frame(frame);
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
