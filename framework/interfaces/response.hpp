#pragma once

#include <span>
#include <string>

#include "framework/contact/near_pairs.hpp"
#include "framework/contact/obstacle_forces.hpp"
#include "framework/interfaces/ccd.hpp"
#include "framework/interfaces/energy.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// What the driver gives a response to work with. All of it outlives the response.
struct CollisionContext {
  const Model& model;
  /// Finds the pairs of primitives that are near each other, through the scene's detector.
  NearPairs& pairs;
  const Ccd& ccd;
  Profile& profile;
};

/// How much of a proposed move is free of collisions.
struct MoveBound {
  /// The safe share of the move, from 0 to 1.
  double fraction = 1;
  /// Whether some pair is already as close as it can get, and the move would bring it closer.
  bool jammed = false;
};

/// The work of a response that iterates over its contacts, for steps.csv.
struct Sweeps {
  int count = 0;
  /// The most that the last sweep changed the velocity of a pair, in m/s.
  double residual = 0;
};

/// A plugin that keeps surfaces apart.
///
/// It can act in four ways, and overrides those that it uses: by `energies`, by a `bound` on each
/// move, and by corrections of velocities or of positions. Integrators do not all call the same
/// ones, so its `Registration` says which it needs; see hooks.hpp.
///
/// Every function is collective, and an answer that is not by vertex must be the same on every
/// rank. A response is made anew after each repartition, so keep its history in `State::field` or
/// `remember_pairs`.
class Response {
 public:
  static constexpr const char* kind = "response";
  virtual ~Response() = default;

  /// Gives the response its context. The driver calls it once, before any step.
  virtual void attach(const CollisionContext& context) = 0;
  /// Whether the driver must refuse a scene that intersects at the start.
  virtual bool needs_clean_start() const { return true; }
  /// Whether the response guarantees that no state intersects. One missed pair would break that, so
  /// a detector that may miss pairs is then backed up by one that does not.
  virtual bool needs_every_pair() const { return false; }

  /// Whether animated bodies yield to the cloth, as they do under `barrier`. Their vertices are
  /// then unknowns like the cloth's, so a response that treats all vertices alike need do nothing
  /// more.
  virtual bool lets_bodies_yield() const { return true; }

  /// Prepares for a step of `dt` seconds. The driver calls it before each attempt at a step, and an
  /// integrator may call it again before each of its substeps.
  virtual void begin_step(const State& /*state*/, double /*dt*/) {}
  /// Stores the response's history in the state. The driver calls it once a step has been accepted,
  /// and an integrator may call it after each substep, so it can be called twice for one state.
  virtual void end_step(State& /*state*/) {}

  /// Returns terms for the integrator to add to its potential. The response owns them, and they
  /// must last as long as it does.
  virtual std::vector<Energy*> energies() { return {}; }
  /// Returns how much of the straight move from `x` to `x` + `move` is safe. Both have all local
  /// vertices. An integrator that offers `Integrator::checks_moves` calls it before every move.
  virtual MoveBound bound(std::span<const Vec3> /*x*/, std::span<const Vec3> /*move*/) {
    return {};
  }
  /// Shortens a move at each vertex on its own, so that `bound` has seldom to cut it for all, and
  /// returns true. An integrator that moves vertices one at a time then does without a line search.
  /// If it returns false, it has done nothing. Both lists have all local vertices.
  virtual bool confine(std::span<const Vec3> /*x*/, std::span<Vec3> /*move*/) { return false; }
  /// Tries to get further than the last `bound` allowed, by steering the vertices that were blocked
  /// round what blocked them. It may replace `move` by one that is wholly safe, and that is a share
  /// of the old one at all other vertices. It then returns that share, and otherwise 0.
  virtual double deflect(std::span<const Vec3> /*x*/, std::span<Vec3> /*move*/) { return 0; }

  /// Sets `move` to a safe one from `x`, which parts the pairs that the last move has pressed
  /// together much harder than was foreseen. Only the active set's entries are set. It returns
  /// false if there are none.
  virtual bool relieve(std::span<const Vec3> /*x*/, std::span<Vec3> /*move*/) { return false; }

  /// Changes `state.v` so that the coming move by `dt` times the velocity respects the contacts. An
  /// integrator that offers `takes_corrections` calls it before it advances the positions. Leave
  /// the ghosts up to date.
  virtual void correct_velocities(State& /*state*/, double /*dt*/) {}
  /// Changes `state.x`, which the same integrator has just advanced from `before`. Leave the ghosts
  /// up to date.
  virtual void correct_positions(State& /*state*/, std::span<const Vec3> /*before*/,
                                 double /*dt*/) {}

  /// Returns the number of sweeps, and their largest residual, since the last call. The driver
  /// calls it after each accepted step.
  virtual Sweeps take_sweeps() { return {}; }

  /// Returns the force of contact, friction included, on each owned vertex at the end of the last
  /// step, in newtons. It is used for output, and may be asked for before any step has been taken.
  virtual VertexField forces(const State& state) = 0;
  /// Adds the same forces to `sums` contact by contact, so that steps.csv can tell the obstacles
  /// apart, and returns true. It is called just after `forces`, with the same state. If it returns
  /// false, a scene with several obstacles gets only their total.
  virtual bool add_obstacle_forces(const State& /*state*/, ObstacleForces& /*sums*/) {
    return false;
  }
  /// Returns, for each owned vertex, the sum of the sizes of its normal forces, in newtons. Unlike
  /// in `forces`, pushes on the two faces of a layer add up and do not cancel.
  virtual std::vector<double> pressing(const State& state) = 0;
};

}  // namespace weft
