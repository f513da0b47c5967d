#pragma once

#include <memory>
#include <span>
#include <string>

#include "framework/algebra/linearization.hpp"
#include "framework/parallel/sum.hpp"

namespace weft {

struct Model;
struct State;

/// How an integrator discretises one step.
struct StepStart {
  struct Past {
    double weight;
    std::span<const Vec3> x;
  };

  /// With the history at the start of the step. An energy may register its fields here.
  State& state;
  double end_time = 0;
  /// Any quantity q changes at the rate (q - sum of weight q(past x)) `rate`. It is 0 in statics.
  double rate = 0;
  std::vector<Past> past;
  /// The share of gravity and of each load that acts. A static solve raises it to 1.
  double load_share = 1;

  /// The weighted sum of a vertex's past positions.
  Vec3 anchor(LocalIndex v) const {
    Vec3 sum;
    for (const auto& [weight, x] : past) sum += weight * x[v];
    return sum;
  }
};

/// One term of the potential energy. `x` holds every local vertex, with ghosts up to date.
/// Each rank evaluates all elements that touch its own vertices, in order of permanent id.
class Energy {
 public:
  virtual ~Energy() = default;

  /// The column of steps.csv that it adds to, or nothing if it stores no energy.
  virtual std::string name() const = 0;
  /// Adds its stencils, and then finds them in the matrices that were built from the pattern.
  virtual void declare(HessianPattern& /*pattern*/) {}
  virtual void locate(const Linearization& /*room*/) {}
  /// Collective. Until the next call, it may leave out any element that has no vertex in focus.
  /// Between steps the focus is whole.
  virtual void narrow(const Focus& /*focus*/) {}

  /// The integrator calls the first before it asks for values, and the driver the second once the
  /// step is accepted. Outside a step, an energy has no viscous part.
  virtual void begin_step(const StepStart& /*start*/) {}
  virtual void end_step(State& /*state*/) {}
  /// Collective. An integrator that iterates calls this before each linearization. A term that
  /// holds something fixed during an iteration, as friction does the normal forces, updates it here
  /// for the positions `x`. It returns true on every rank if that may have changed its value.
  virtual bool refresh(std::span<const Vec3> /*x*/) { return false; }
  /// How much of a move keeps this rank's elements where their energy is finite.
  virtual double bound(std::span<const Vec3> /*x*/, std::span<const Vec3> /*move*/) const {
    return 1;
  }

  /// Collective. Adds this rank's share, in joules; infinite if `x` is not allowed. For an exact
  /// sum the terms must not depend on the partition: add each element's apart, on one rank.
  virtual void add_value(std::span<const Vec3> x, Sum& sum) = 0;
  /// Collective. That share alone.
  double value(std::span<const Vec3> x) {
    Sum sum;
    add_value(x, sum);
    return sum.local();
  }

  /// Collective. Adds the gradient, and the Hessian or a semidefinite stand-in for it.
  virtual void linearize(std::span<const Vec3> x, Linearization& sum) = 0;
};

/// A plugin that gives a cloth an energy.
class Material {
 public:
  virtual ~Material() = default;
  /// Collective. For every copy of the scene's cloth number `cloth`. The model outlives the energy.
  virtual std::unique_ptr<Energy> energy(const Model& model, int cloth) const = 0;
};

class Membrane : public Material {
 public:
  static constexpr const char* kind = "membrane";
};

class Bending : public Material {
 public:
  static constexpr const char* kind = "bending";
  /// Whether the model must have an unknown on each inner edge.
  virtual bool uses_edges() const { return false; }
};

/// Every one is offered to every cloth, and gives no energy unless the scene's keys call for it.
class Effect : public Material {
 public:
  static constexpr const char* kind = "effect";
};

}  // namespace weft
