#include "framework/driver/simulation.hpp"

#include <fmt/format.h>

#include "framework/contact/crossings.hpp"
#include "framework/driver/intersection_count.hpp"
#include "framework/driver/measure.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "framework/interfaces/untangler.hpp"
#include "framework/model/capacity.hpp"
#include "framework/model/stretch.hpp"
#include "framework/model/sudden_change.hpp"

namespace weft {
namespace {

constexpr int most_halvings = 6;
constexpr const char* work_field = "balancer.work";
// In a run that settles, gravity comes on over this many seconds.
constexpr double gravity_ramp = 0.5;

Model timed_build(const Comm& comm, Scene scene, Profile& profile) {
  const auto timer = profile.time(Phase::setup);
  const LongPhase phase("building the model");
  return build_model(comm, std::move(scene));
}

/// Collective. The message names the phase that the simulation is part of, if there is one.
void throw_if_signalled(const Comm& comm) {
  const LongPhase phase("simulating");
  stop_if_asked(comm);
}

}  // namespace

Simulation::Simulation(const Comm& comm, Scene scene)
    : profile_(comm.traffic()),
      model_(timed_build(comm, std::move(scene), profile_)),
      schedule_(model_.scene.time),
      state_(initial_state(model_)),
      interrupt_(comm) {
  const auto timer = profile_.time(Phase::setup);
  balancer_.start(model_, profile_.work, {});
  const LongPhase phase("building the model");
  make_plugins();
  stop_if_asked(comm);
  plugins_->integrator->shape_start(state_);
}

/// This can be stopped only inside a phase, such as building the model or sewing, whose simulation
/// is thrown away when it stops.
void Simulation::make_plugins() {
  const Scene& spec = model_.scene;
  plugins_ = std::make_unique<Plugins>();
  are_plugins_stale_ = false;
  auto& [energies, linearization, detector, ccd, pairs, response, integrator] = *plugins_;
  integrator = spec.integrator();
  model_.colouring = integrator->needs_colours() ? colour_vertices(model_) : Colouring{};
  for (const auto& [name, kind] : object_kinds())
    std::ranges::move(kind->energies(model_), std::back_inserter(energies));
  HessianPattern pattern(model_.owned_count(),
                         integrator->has_inertia() ? schedule_.step() : HUGE_VAL,
                         !integrator->needs_matrix());
  pattern.may_be_soft = integrator->damps_overshoots(model_);
  for (const auto& energy : energies) energy->declare(pattern);
  stop_if_asked(model_.comm);
  linearization = std::make_unique<Linearization>(std::move(pattern));
  stop_if_asked(model_.comm);
  for (const auto& energy : energies) energy->locate(*linearization);
  stop_if_asked(model_.comm);

  detector = spec.collision.detector();
  ccd = spec.collision.ccd();
  response = spec.collision.response();

  const bool has_backup = response->needs_every_pair() || detector->counts_misses();
  pairs = std::make_unique<NearPairs>(model_, *detector, profile_,
                                      has_backup ? detector->backup() : nullptr,
                                      response->needs_every_pair());
  response->attach({model_, *pairs, *ccd, profile_});
  integrator->attach(dynamics());
}

std::optional<BadStart> Simulation::check_start() {
  const auto timer = profile_.time(Phase::setup);
  if (model_.scene.collision.untangler && steps_taken_ == 0 && !repair_ && find_fault() &&
      !is_beyond_repair(model_, state_.x, *sure_detector(model_.scene), pairs()))
    untangle();
  return response().needs_clean_start() ? find_fault() : std::nullopt;
}

std::optional<BadStart> Simulation::find_fault() {
  return weft::check_start(model_, state_.x, *sure_detector(model_.scene), pairs());
}

void Simulation::separate(Untangler& untangler) {
  const std::unique_ptr<Detector> detector = sure_detector(model_.scene);
  const LongPhase phase("repairing intersections");
  CrossingSearch search(model_, *detector);
  untangler.separate(search, pairs(), state_.x);
}

void Simulation::untangle() {
  const VertexField before = state_.x;
  separate(*model_.scene.collision.untangler());
  std::ranges::transform(state_.x, before, state_.vectors(model_, repair_field).begin(),
                         std::minus());
  recall_start();
  make_plugins();
}

void Simulation::recall_start() {
  if (state_.fields.contains(State::grip_field)) {
    const std::span<const double> grips =
        state_.field(model_, State::grip_field, State::Domain::vertex, 4);
    model_.grips.clear();
    for (std::size_t k = 0; k < grips.size(); k += 4)
      model_.grips.push_back({{grips[k], grips[k + 1], grips[k + 2]}, grips[k + 3]});
    model_.set_start(model_.start_shifts);
  }
  for (const char* name : {repair_field, shift_field}) {
    if (!state_.fields.contains(name)) continue;
    const std::span<Vec3> shifts = state_.vectors(model_, name);
    model_.set_start({shifts.begin(), shifts.end()});
  }
  if (state_.fields.contains(repair_field)) repair_ = measure_repair(model_, model_.start_shifts);
}

bool Simulation::has_settled() const {
  const double limit = model_.scene.time.settle;
  if (limit == 0 || state_.time <= gravity_ramp || steps_taken_ % schedule_.steps_per_frame() != 0)
    return false;
  return !model_.comm.any(
      std::ranges::any_of(state_.v, [&](const Vec3& v) { return norm(v) > limit; }));
}

bool Simulation::run(std::span<Observer* const> observers,
                     const std::function<bool()>& should_stop) {
  show_frame(observers, steps_taken_ == 0 ? &Observer::on_frame : &Observer::on_resume);
  while (steps_taken_ < schedule_.step_count() && !has_settled()) {
    if (!step(observers, should_stop)) return false;
  }
  return true;
}

bool Simulation::step(std::span<Observer* const> observers,
                      const std::function<bool()>& should_stop) {
  const Interrupt::Watch watch(interrupt_, should_stop);
  if (!try_step(observers)) {
    if (!model_.comm.any(should_stop && should_stop())) throw_if_signalled(model_.comm);
    return false;
  }
  if (steps_taken_ % schedule_.steps_per_frame() == 0) show_frame(observers, &Observer::on_frame);
  const auto timer = profile_.time(Phase::output);
  for (Observer* observer : observers) observer->between_steps();
  return true;
}

bool Simulation::try_step(std::span<Observer* const> observers) {
  if (interrupt_.check()) return false;
  if (are_plugins_stale_) make_plugins();
  switch_pins();
  if (is_adaptive(model_.scene)) adapt_meshes();
  if (balancer_.is_due(model_)) rebalance();
  StepReport report;
  try {
    if (!advance_to(schedule_.time(steps_taken_ + 1), 0, report, observers)) return false;
  } catch (const Stopped&) {
    recover_plugins();
    return false;
  } catch (const CollectiveError&) {
    recover_plugins();
    throw;
  }
  ++steps_taken_;
  return true;
}

/// Making them anew could take seconds, which a run that is about to end should not spend.
void Simulation::recover_plugins() {
  for (const auto& energy : plugins_->energies) energy->narrow({});
  for (Energy* energy : response().energies()) energy->narrow({});
  are_plugins_stale_ = true;
}

void Simulation::restore(const SortedState& state, std::int64_t steps) {
  const auto timer = profile_.time(Phase::setup);
  recall_pins(state);
  state_ = unsort_state(model_, state);
  steps_taken_ = steps;
  model_.step_end = state_.time;
  if (steps > 0 && model_.comm.size() > 1) return rebalance();
  recall_start();
  if (steps > 0 || state_.fields.contains(repair_field) || state_.fields.contains(shift_field))
    make_plugins();
}

void Simulation::migrate(const std::function<void(SortedState&)>& change) {
  std::ranges::copy(balancer_.weights(),
                    state_.field(model_, work_field, State::Domain::vertex, 1).begin());
  plugins_.reset();
  SortedState sorted = sort_state(model_, state_);
  change(sorted);
  state_ = unsort_state(model_, sorted);
  balancer_.start(model_, profile_.work,
                  std::move(state_.fields.extract(work_field).mapped().values));
  recall_start();
  make_plugins();
}

void Simulation::rebalance() {
  const auto timer = profile_.time(Phase::balance);
  migrate([&](SortedState&) { repartition(model_, state_.x, balancer_.weights()); });
  ++rebalance_count_;
}

void Simulation::adapt_meshes() {
  const auto timer = profile_.time(Phase::balance);
  for (const auto& [name, kind] : object_kinds()) {
    std::optional<Remeshing> change = kind->adapt(model_, pairs(), state_);
    if (!change) continue;
    migrate([&](SortedState& sorted) { remesh(model_, sorted, std::move(*change), work_field); });
    ++remesh_count_;
    has_new_mesh_ = true;
  }
}

void Simulation::retune(Scene scene) {
  Scene before = model_.scene;

  const std::optional<Stretch> was = nearest_to_strain_limit(model_, state_.x);
  try {
    adopt(std::move(scene));
    // Some integrators let the cloth pass its limit, which is then no fault of the change.
    if (const std::optional<Stretch> now = nearest_to_strain_limit(model_, state_.x);
        now && now->share() >= 1 && !(was && was->share() >= 1))
      throw Refusal("with this fabric, " + now->text(model_) +
                    "; give it a higher strain_limit, or change it when the cloth is slacker");
  } catch (const CollectiveError&) {
    adopt(std::move(before));
    throw;
  }
  note_sudden_change(model_, state_);
}

void Simulation::adopt(Scene scene) {
  plugins_.reset();
  fit_contact_distance(scene);
  model_.scene = std::move(scene);
  model_.gravity = model_.scene.gravity;
  weigh_vertices(model_);
  make_plugins();
}

VertexField Simulation::internal_forces() { return weft::internal_forces(dynamics(), state_); }

Dynamics Simulation::dynamics() {
  return {model_,   plugins_->energies, response(), *plugins_->linearization,
          profile_, interrupt_,         pairs()};
}

std::int64_t Simulation::ghost_count() const {
  return static_cast<std::int64_t>(model_.mesh.halo.ghost_count() +
                                   pairs().surface().guest_count());
}

/// `report` carries the cost of failed attempts to the next step that is accepted. Unless it
/// reaches the end, the state is left as it was.
bool Simulation::advance_to(double end, int halvings, StepReport& report,
                            std::span<Observer* const> observers) {
  const double began = profile_.elapsed(), dt = end - state_.time;
  const State before = state_;
  model_.step_end = end;
  if (model_.scene.time.settle > 0)
    model_.gravity = std::min(1.0, end / gravity_ramp) * model_.scene.gravity;
  bool has_arrived = false;
  try {
    const StepResult result = attempt(dt);
    report.iterations += result.iterations;
    report.solver_iterations += result.solver_iterations;
    report.cuts += result.cuts;
    report.seconds += profile_.elapsed() - began;
    if (result.failure.empty()) {
      state_.time = report.time = end;
      report.dt = dt;
      report.residual = result.residual;
      report.order = result.order;
      report_step(before.v, report, observers);
      report = {};
      return true;
    }
    if (!interrupt_.is_raised()) {
      if (halvings == most_halvings) give_up(result, dt);
      state_ = before;
      report.retried_because = result.failure;
      has_arrived = advance_to(end - dt / 2, halvings + 1, report, observers) &&
                    advance_to(end, halvings + 1, report, observers);
    }
  } catch (const CollectiveError&) {
    state_ = before;
    throw;
  }
  if (!has_arrived) state_ = before;
  return has_arrived;
}

StepResult Simulation::attempt(double dt) {
  const double start = state_.time;
  const LongPhase phase("taking a step",
                        [&] { return fmt::format("of {:.3g} s from {:.6g} s", dt, start); });
  try {
    pairs().tidy();
    response().begin_step(state_, dt);
    return plugins_->integrator->advance(state_, dt);
  } catch (const CollectiveError& error) {
    if (error.status() != ExitStatus::failed) throw;
    throw StepFailure(model_.scene, start, error.what());
  }
}

/// The state is still where the integrator left it, up against whatever stopped it.
void Simulation::give_up(const StepResult& result, double dt) {
  throw StepFailure(
      model_.scene, state_.time,
      fmt::format("{} even in a step of {:.2g} s; {}", result.failure, dt,
                  diagnose_step(model_, state_, result,
                                response().needs_clean_start() ? &pairs() : nullptr)));
}

void Simulation::report_step(const VertexField& velocity_before, StepReport& report,
                             std::span<Observer* const> observers) {
  const auto timer = profile_.time(Phase::output);
  // Reactions include the viscous forces, which end with the step.
  if (!observers.empty())
    measure_forces(dynamics(), state_,
                   plugins_->integrator->has_inertia() ? velocity_before : state_.v, report);
  for (const auto& energy : plugins_->energies) energy->end_step(state_);
  response().end_step(state_);
  report.imbalance = balancer_.close_step(model_, profile_.work, ghost_count());
  const Sweeps sweeps = response().take_sweeps();
  report.contact_sweeps = sweeps.count;
  report.contact_residual = sweeps.residual;
  if (response().needs_clean_start()) pairs().count_missed(state_.x);
  if (!observers.empty()) measure_state(dynamics(), state_, pairs(), report);
  for (Observer* observer : observers) observer->on_step(report);
}

void Simulation::show_frame(std::span<Observer* const> observers,
                            void (Observer::*hook)(const Frame&)) {
  if (observers.empty()) return;
  const auto timer = profile_.time(Phase::output);
  const VertexField forces = response().forces(state_);
  const std::vector<double> pressing = response().pressing(state_);
  const auto labels = plugins_->integrator->labels();
  std::optional<State> shown;
  if (!model_.aliases.empty()) shown = with_aliases_placed(model_, state_);
  const Frame frame{steps_taken_ / schedule_.steps_per_frame(),
                    model_,
                    shown ? *shown : state_,
                    forces,
                    pressing,
                    labels,
                    plugins_->integrator->threads(state_.time)};
  if (std::exchange(has_new_mesh_, false)) std::ranges::for_each(observers, &Observer::on_new_mesh);
  for (Observer* observer : observers) (observer->*hook)(frame);
  // Frames that come faster than this would spend much of their time in getting it back.
  if (profile_.elapsed() > shown_at_ + 0.1) release_unused_memory();
  shown_at_ = profile_.elapsed();
}

}  // namespace weft
