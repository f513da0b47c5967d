#pragma once

#include <vector>

#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/limit.hpp"

namespace weft {

/// What an implicit step minimises: the sum of m (weight |x - anchor|^2 / 2 - gravity . (x -
/// anchor)), the energies, and the response's.
class IncrementalPotential {
 public:
  explicit IncrementalPotential(const Dynamics& dynamics)
      : dynamics_(dynamics), contact_(dynamics.response.energies()) {}

  /// Begins the energies' step. `weight` is in 1/s^2, and `anchor` is where inertia alone would
  /// take each owned vertex.
  void begin(const StepStart& start, double weight, VertexField anchor);

  /// Collective. Until the next call, the value is right only up to a constant, and the derivatives
  /// only in focus.
  void narrow(const Focus& focus);
  const Focus& focus() const { return focus_; }

  /// Collective. Has the terms renew what they hold fixed during an iteration, and says whether the
  /// value may have changed.
  bool refresh(std::span<const Vec3> x) const;

  /// Collective. The worst of any term that is a `Limit`.
  Limit::Standing standing(std::span<const Vec3> x) const;

  /// Collective. The sum over all ranks.
  double value(std::span<const Vec3> x) const;
  /// Collective. Where that is not finite, a clause that says which term is at fault.
  std::string blame_infinite_term(std::span<const Vec3> x) const;
  /// Collective.
  Linearization& linearize(std::span<const Vec3> x, double negative_curvature,
                           std::span<const Vec3> came_from, bool may_steer = false) const;
  /// Collective. How much of a move both the response and the energies allow.
  MoveBound bound(std::span<const Vec3> x, std::span<const Vec3> move, Cuts& cuts) const;

  /// Adds to the work of each owned vertex in focus.
  void count_work(float each) const;

  const Dynamics& dynamics() const { return dynamics_; }

 private:
  Dynamics dynamics_;
  std::vector<Energy*> contact_;
  double weight_ = 0;
  Vec3 gravity_;
  VertexField anchor_;
  Focus focus_;
};

}  // namespace weft
