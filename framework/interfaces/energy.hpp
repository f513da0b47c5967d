#pragma once

#include <memory>
#include <span>
#include <string>

#include "framework/algebra/linearization.hpp"

namespace weft {

struct Model;

/// One term of the potential energy. `x` holds every local vertex, with ghosts up to date.
/// Each rank evaluates all elements that touch its own vertices, in order of permanent id.
class Energy {
 public:
  virtual ~Energy() = default;

  /// The column of steps.csv that it adds to.
  virtual std::string name() const = 0;
  /// Adds its stencils, and then finds them in the matrix that was built from the pattern.
  virtual void declare(Pattern& /*pattern*/) const {}
  virtual void locate(const BlockMatrix& /*matrix*/) {}

  /// Collective. This rank's share, in joules; infinite if `x` is not allowed.
  virtual double value(std::span<const Vec3> x) = 0;
  /// Collective. Adds the gradient, and the Hessian or a semidefinite stand-in for it.
  virtual void linearize(std::span<const Vec3> x, Linearization& sum) = 0;
};

/// A plugin that gives a cloth an energy.
class Material {
 public:
  virtual ~Material() = default;
  /// For every copy of the scene's cloth number `cloth`. The model outlives the energy.
  virtual std::unique_ptr<Energy> energy(const Model& model, int cloth) const = 0;
};

class Membrane : public Material {
 public:
  static constexpr const char* kind = "membrane";
};

class Bending : public Material {
 public:
  static constexpr const char* kind = "bending";
};

}  // namespace weft
