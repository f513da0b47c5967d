#pragma once

#include <map>
#include <optional>
#include <string>

#include "framework/geometry/lines.hpp"
#include "framework/interfaces/cuts.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// An accepted step. It is the same on every rank, but for `seconds`.
struct StepReport {
  double time = 0, dt = 0;
  /// Those of failed attempts included.
  int iterations = 0, solver_iterations = 0;
  Cuts cuts;
  /// As in `StepResult`.
  std::optional<double> residual;
  int order = 1;
  /// Why the last of those attempts failed, if there were any.
  std::string retried_because;
  /// The busiest rank's work, over the mean.
  double imbalance = 1;
  std::int64_t contacts = 0;
  /// Between mid-surfaces in contact; infinite if none are.
  double smallest_gap = HUGE_VAL;
  /// As `Response::take_sweeps`.
  int contact_sweeps = 0;
  double contact_residual = 0;
  /// The furthest that an obstacle has yielded, if any can.
  std::optional<double> deviation;
  /// Joules, by term.
  std::map<std::string, double> energies;
  /// Of all the cloth, the second about the origin.
  Vec3 momentum, angular_momentum;
  /// What all obstacles together, and each of the scene's pins, exert on the cloth.
  Vec3 obstacle_force;
  std::vector<Vec3> pin_forces;
  double seconds = 0;
};

struct Frame {
  std::int64_t number = 0;
  const Model& model;
  const State& state;
  /// On owned vertices.
  const VertexField& contact_forces;
  /// As `Response::pressing`.
  const std::vector<double>& pressing;
  /// As `Integrator::labels`.
  const std::map<std::string, std::vector<std::int32_t>>& labels;
  /// As `Integrator::threads`.
  Lines threads = {};
};

/// Watches a run. Every function is collective.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_step(const StepReport& /*report*/) {}
  virtual void on_frame(const Frame& /*frame*/) {}
  /// In place of the first frame, when a run goes on from a later state. The number is that of the
  /// last frame at or before it.
  virtual void on_resume(const Frame& /*state*/) {}
  /// After each of the schedule's steps, and its frame if it has one.
  virtual void between_steps() {}
};

}  // namespace weft
