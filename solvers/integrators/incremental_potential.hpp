#pragma once

#include <vector>

#include "framework/interfaces/integrator.hpp"

namespace weft {

/// What an implicit step minimises: the sum of m (weight |x - anchor|^2 / 2 - gravity . (x -
/// anchor)), the elastic energies, and the response's.
class IncrementalPotential {
 public:
  explicit IncrementalPotential(const Dynamics& dynamics)
      : dynamics_(dynamics), contact_(dynamics.response.energies()) {}

  /// `weight` is in 1/s^2, and `anchor` is where inertia alone would take each owned vertex.
  void set_inertia(double weight, VertexField anchor) {
    weight_ = weight;
    anchor_ = std::move(anchor);
  }

  /// Collective. The sum over all ranks.
  double value(std::span<const Vec3> x) const;
  /// Collective.
  const Linearization& linearize(std::span<const Vec3> x) const;

 private:
  Dynamics dynamics_;
  std::vector<Energy*> contact_;
  double weight_ = 0;
  VertexField anchor_;
};

}  // namespace weft
