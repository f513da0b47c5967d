#pragma once

#include <span>
#include <string>

#include "framework/contact/near_pairs.hpp"
#include "framework/interfaces/ccd.hpp"
#include "framework/interfaces/energy.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// What a response works with. All of it outlives the response.
struct CollisionContext {
  const Model& model;
  NearPairs& pairs;
  const Ccd& ccd;
  Profile& profile;
};

struct MoveBound {
  /// How much of the move is safe.
  double fraction = 1;
  /// Some pair is as close as it can get, and the move would bring it closer.
  bool jammed = false;
};

/// Of a response that iterates over its contacts.
struct Sweeps {
  int count = 0;
  /// The most that the last sweep changed the velocity of a pair, in m/s.
  double residual = 0;
};

/// Keeps surfaces apart, through any of four hooks that the integrator calls. Every function is
/// collective, and gives the same answer on every rank.
class Response {
 public:
  static constexpr const char* kind = "response";
  virtual ~Response() = default;

  /// Called once, before the rest.
  virtual void attach(const CollisionContext& context) = 0;
  /// Whether a start that intersects must be refused.
  virtual bool needs_clean_start() const { return true; }
  /// Whether it guarantees that no state intersects, which one missed pair would break.
  virtual bool needs_every_pair() const { return false; }

  /// Called by the driver before each attempt at a step.
  virtual void begin_step(const State& /*state*/, double /*dt*/) {}
  /// Called by the driver once a step is accepted, and by an integrator after each of its own small
  /// steps, so perhaps twice for one state. A response stores its history here.
  virtual void end_step(State& /*state*/) {}

  /// Terms to add to the potential.
  virtual std::vector<Energy*> energies() { return {}; }
  virtual MoveBound bound(std::span<const Vec3> /*x*/, std::span<const Vec3> /*move*/) {
    return {};
  }
  /// Before positions are advanced by dt v.
  virtual void correct_velocities(State& /*state*/, double /*dt*/) {}
  /// After positions are advanced from `before`.
  virtual void correct_positions(State& /*state*/, std::span<const Vec3> /*before*/,
                                 double /*dt*/) {}

  /// The count and the largest residual since the last call.
  virtual Sweeps take_sweeps() { return {}; }

  /// The force of contact on each owned vertex at the end of the last step, in newtons.
  virtual VertexField forces(const State& state) = 0;
  /// The sizes of the normal forces among those, summed over both faces of each owned vertex.
  virtual std::vector<double> pressing(const State& state) = 0;
};

}  // namespace weft
