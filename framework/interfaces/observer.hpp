#pragma once

#include <map>
#include <optional>
#include <string>

#include "framework/contact/obstacle_forces.hpp"
#include "framework/geometry/lines.hpp"
#include "framework/interfaces/cuts.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// Measures of one accepted step, which make a row of steps.csv. All but `seconds` are the same on
/// every rank.
struct StepReport {
  /// The time at the end of the step, and its length, in seconds.
  double time = 0, dt = 0;
  /// The iterations of the integrator and of its linear solver, including those of failed attempts.
  int iterations = 0, solver_iterations = 0;
  Cutbacks cuts;
  /// The residual and the order of accuracy, as `StepResult` defines them.
  std::optional<double> residual;
  int order = 1;
  /// Why the last failed attempt failed, or empty if there was none.
  std::string retried_because;
  /// The work of the busiest rank, divided by the mean over all ranks.
  double imbalance = 1;
  std::int64_t contacts = 0;
  /// The least distance between two mid-surfaces in contact, in metres. It is infinite if none are.
  double smallest_gap = HUGE_VAL;
  /// Names the contact that has the least gap left, or is empty if there is none.
  std::string tightest_contact;
  /// What `Response::take_sweeps` returned for this step.
  int contact_sweeps = 0;
  double contact_residual = 0;
  /// The furthest that a yielding obstacle is from its animation, in metres, if the scene has one.
  std::optional<double> deviation;
  /// The energies in joules, by `Energy::name`.
  std::map<std::string, double> energies;
  /// Totals over all that is simulated, free bodies included. The angular momentum is about the
  /// origin.
  Vec3 momentum, angular_momentum;
  /// The force on the cloth from all obstacles together, and from each of the scene's pins, in
  /// newtons.
  Vec3 obstacle_force;
  std::vector<Vec3> pin_forces;
  /// What each of the scene's obstacles exerts on the cloth. It is NaN if the response cannot tell.
  std::vector<Wrench> obstacle_wrenches;
  /// The centre of mass of each free body, by its number among the scene's obstacles.
  std::map<int, Vec3> centres;
  double seconds = 0;
};

/// This rank's part of a state that is due for output. Its references last only during the call.
struct Frame {
  std::int64_t number = 0;
  const Model& model;
  const State& state;
  /// The force of contact on each owned vertex; see `Response::forces`.
  const VertexField& contact_forces;
  /// The sum of the normal forces on each owned vertex; see `Response::pressing`.
  const std::vector<double>& pressing;
  /// The integrator's extra point fields; see `Integrator::labels`.
  const std::map<std::string, std::vector<std::int32_t>>& labels;
  /// The curves that the integrator shows; see `Integrator::threads`.
  Lines threads = {};
};

/// Watches a run without changing it, as the writers of series and checkpoints do. The driver calls
/// each function on every rank, so it may communicate.
class Observer {
 public:
  virtual ~Observer() = default;
  /// Called after each accepted step. If a step was retried as two halves, it is called for each.
  virtual void on_step(const StepReport& /*report*/) {}
  /// Called for each frame, beginning with the state at time 0.
  virtual void on_frame(const Frame& /*frame*/) {}
  /// Called in place of the first `on_frame` when a run goes on from a later state. The frame's
  /// number is that of the last frame at or before that state.
  virtual void on_resume(const Frame& /*state*/) {}
  /// Called when the run goes on with other vertices or triangles, before the next frame.
  virtual void on_new_mesh() {}

  /// Called after each whole step of the schedule, and after its frame if it has one. This is the
  /// moment for a checkpoint.
  virtual void between_steps() {}
};

}  // namespace weft
