#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "framework/geometry/lines.hpp"
#include "framework/interfaces/cuts.hpp"
#include "framework/interfaces/response.hpp"
#include "framework/parallel/interrupt.hpp"

namespace weft {

/// What an integrator works with. All of it outlives the integrator.
struct Dynamics {
  const Model& model;
  /// Elasticity and loads. Gravity and drag are in the scene, and contact is the response's.
  std::span<const std::unique_ptr<Energy>> energies;
  Response& response;
  /// Room for the derivatives, with every energy's stencils in its pattern.
  Linearization& linearization;
  Profile& profile;
  /// A step that may be long checks it now and then, and fails if it is raised.
  Interrupt& interrupt;
};

struct StepResult {
  /// The remedy for numbers that have overflowed.
  static constexpr const char* check_magnitudes =
      "look for extreme values in the fabrics, loads and velocities, or for a fault in a plugin";

  /// Why the step failed, or empty if it did not.
  std::string failure;
  int iterations = 0;
  /// Of the linear solver, over all iterations.
  int solver_iterations = 0;
  Cuts cuts{};
  /// What the user can do about the failure, if the integrator knows its cause. The driver gives it
  /// unless it finds a contact that is nearly shut, or cloth at its strain limit.
  std::string remedy = {};
  /// The force that was still out of balance, over the weight and the load of each vertex, if the
  /// integrator measures that.
  std::optional<double> residual = {};
  /// The order of accuracy of the scheme that took the step, or 0 for an equilibrium.
  int order = 1;
};

class Integrator {
 public:
  static constexpr const char* kind = "integrator";
  /// It lowers the response's energies, by moves that the response has bounded.
  static constexpr const char* checks_moves = "an integrator that checks every move";
  /// It solves for the vertices of obstacles that yield.
  static constexpr const char* moves_flesh = "an integrator that lets bodies yield";
  /// It keeps cloth off the body by its own means, and so the usual response is none.
  static constexpr const char* has_own_contact = "an integrator with its own contact";

  /// It moves the strands of `[[hair]]`.
  static constexpr const char* moves_hair = "an integrator that moves hair";
  /// It takes no forces, and gives each time its shape directly.
  static constexpr const char* is_geometric = "an integrator without forces";
  virtual ~Integrator() = default;

  /// Collective. Called once, before the first step. Each partition gets a new integrator.
  virtual void attach(const Dynamics& dynamics) = 0;
  /// Collective. Called once in a run, after the first `attach`. It may replace the state at time
  /// 0.
  virtual void shape_start(State& /*state*/) {}
  /// Collective. Curves that show how it works, the same on every rank and of the same sizes at any
  /// time.
  virtual Lines threads(double /*time*/) const { return {}; }
  /// What the user should know of its results so far, the same on every rank.
  virtual std::vector<std::string> remarks() const { return {}; }
  /// False if each step is an equilibrium.
  virtual bool has_inertia() const { return true; }
  /// Point fields of its own for the output, by name and owned vertex. They never change.
  virtual std::map<std::string, std::vector<std::int32_t>> labels() const { return {}; }
  /// Collective. Advances x and v of every local vertex from `state.time` by `dt`, with driven
  /// vertices on their targets. The driver advances the time, or restores the state on a failure.
  /// A failure in the result is retried with shorter steps. For one that no shorter step can cure,
  /// such as a lack of memory, throw `CollectiveError` on every rank instead.
  virtual StepResult advance(State& state, double dt) = 0;
};

}  // namespace weft
