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

/// What the driver gives an integrator to work with. All of it outlives the integrator.
struct Dynamics {
  const Model& model;
  /// The energies of elasticity and of loads. Gravity and drag are not among them: the integrator
  /// reads those from the model. Contact comes from the response.
  std::span<const std::unique_ptr<Energy>> energies;
  Response& response;
  /// Storage for the gradient and the Hessian, with room for every energy's stencils.
  Linearization& linearization;
  Profile& profile;
  /// A step that may take long should check this now and then, and return a failure if it is
  /// raised.
  Interrupt& interrupt;
  /// The pairs that the response works with.
  NearPairs& pairs;
};

/// What an integrator reports of one attempt at a step. It must be the same on every rank.
struct StepResult {
  /// The remedy for numbers that have overflowed.
  static constexpr const char* check_magnitudes =
      "look for extreme values in the fabrics, loads and velocities, or for a fault in a plugin";

  /// Why the step failed, or empty if it did not.
  std::string failure;
  /// The integrator's own iterations or substeps.
  int iterations = 0;
  /// The iterations of the linear solver, summed over the step.
  int solver_iterations = 0;
  Cutbacks cuts{};
  /// What the user can do about the failure, if the integrator knows its cause. The driver gives it
  /// unless it finds a contact that is nearly shut, or cloth at its strain limit.
  std::string remedy = {};
  /// The force that was still out of balance, over the weight and the load of each vertex, if the
  /// integrator measures that.
  std::optional<double> residual = {};
  /// The order of accuracy of the scheme that took the step, or 0 for an equilibrium.
  int order = 1;
};

/// A plugin that advances the state by one time step.
///
/// It sees energies and a response only through their interfaces. The strings below are abilities,
/// which its `Registration` may offer. A scene is refused if one of its parts needs an ability that
/// no plugin offers.
///
/// An integrator is made anew after each repartition, so keep its history in `State::field`.
class Integrator {
 public:
  static constexpr const char* kind = "integrator";
  /// The integrator lowers the response's energies, and has the response bound every move.
  static constexpr const char* checks_moves = "an integrator that checks every move";
  /// The integrator solves for the vertices of obstacles that yield.
  static constexpr const char* moves_yielding_obstacles = "an integrator that lets bodies yield";
  /// The integrator solves for free rigid bodies.
  static constexpr const char* moves_free_bodies = "an integrator that moves free bodies";
  /// The integrator keeps cloth off the body by its own means, so the default response is `none`.
  static constexpr const char* has_own_contact = "an integrator with its own contact";

  /// The integrator moves objects that are neither cloth nor obstacles.
  static constexpr const char* moves_other_objects = "an integrator that moves more than cloth";
  /// The integrator uses no forces, and computes the shape at each time directly.
  static constexpr const char* is_geometric = "an integrator without forces";
  virtual ~Integrator() = default;

  /// Collective. Gives the integrator what it works with. The driver calls it once, before any
  /// step. It may throw `Refusal`, on every rank, for a scene that it cannot simulate.
  virtual void attach(const Dynamics& dynamics) = 0;
  /// Collective. Lets the integrator replace the state at time 0. The driver calls it once in a
  /// run, after the first `attach`.
  virtual void shape_start(State& /*state*/) {}
  /// Collective. Returns curves that show how the method works, which are written beside each
  /// frame. They must be the same on every rank, and have the same numbers of points at any time.
  virtual Lines threads(double /*time*/) const { return {}; }
  /// Returns sentences about the results so far, for run.json and the end of the run. They must be
  /// the same on every rank.
  virtual std::vector<std::string> remarks() const { return {}; }
  /// Returns false if the integrator wants no more of the Hessian than its diagonal blocks. The
  /// driver then allocates no matrix. It asks before `attach`.
  virtual bool needs_matrix() const { return true; }
  /// Returns true if the integrator moves the vertices colour by colour. The driver then sets
  /// `Model::colouring` before it makes the energies, so that they can offer a `ColouredForm`.
  virtual bool needs_colours() const { return false; }

  /// Returns false if each step finds a static equilibrium.
  virtual bool has_inertia() const { return true; }
  /// Returns true if its iterations on this model converge with a Hessian that is too soft in
  /// places. See `HessianPattern::may_be_soft`. The driver asks before `attach`.
  virtual bool damps_overshoots(const Model& /*model*/) const { return false; }
  /// Returns extra point fields for the output, by name, with a value for each owned vertex. They
  /// must not change during a run.
  virtual std::map<std::string, std::vector<std::int32_t>> labels() const { return {}; }
  /// Collective. Advances `state.x` and `state.v` from `state.time` by `dt` seconds. On success the
  /// ghosts must be up to date, and driven vertices must be where `Model::set_targets` puts them.
  /// Leave `state.time` as it was: the driver advances it.
  ///
  /// If the result has a failure, the driver restores the state and tries two steps of half the
  /// length. For a failure that no shorter step can cure, such as a lack of memory, throw
  /// `CollectiveError` on every rank instead.
  virtual StepResult advance(State& state, double dt) = 0;
};

}  // namespace weft
