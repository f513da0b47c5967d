#pragma once

#include "framework/interfaces/energy.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// An energy on one rank, with room for its derivatives.
class Differentiator {
 public:
  /// With a time step, the energy may give a rough Hessian, and that `may_be_soft`.
  Differentiator(const Model& model, Energy& energy, double step = HUGE_VAL,
                 bool may_be_soft = false);

  const Linearization& linearize(const VertexField& x, double negative_curvature = 1);
  /// Against central differences along seeded directions, relative to the derivative's size.
  double gradient_error(const VertexField& x, double step);
  double hessian_error(const VertexField& x, double step);
  /// With the Hessian of the last linearization.
  VertexField product(const VertexField& direction);
  VertexField direction(std::uint64_t seed) const;

 private:
  const Model& model_;
  Energy& energy_;
  Linearization sum_;
};

double inner(std::span<const Vec3> a, std::span<const Vec3> b);

}  // namespace weft
