#pragma once

#include <optional>
#include <vector>

#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/limit.hpp"

namespace weft {

/// What an implicit step minimises: the sum of m (weight |x - anchor|^2 / 2 - gravity . (x -
/// anchor)), the energies, and the response's.
class IncrementalPotential {
 public:
  explicit IncrementalPotential(const Dynamics& dynamics);

  /// Begins the energies' step. `weight` is in 1/s^2, and `anchor` is where inertia alone would
  /// take each owned vertex.
  void begin(const StepStart& start, double weight, VertexField anchor);

  /// Collective. Until the next call, the value is right only up to a constant, and the derivatives
  /// only in the active set.
  void narrow(const ActiveSet& active);
  const ActiveSet& active() const { return active_; }

  /// Collective. Has the terms renew what they hold fixed during an iteration. `progress` is that
  /// of each `Limit`.
  void refresh(std::span<const Vec3> x, double progress);

  /// Collective. The worst of any term that is a `Limit`.
  Limit::Standing standing(std::span<const Vec3> x) const;

  /// Collective. Returns the potential, summed over all ranks, in joules.
  double value(std::span<const Vec3> x) { return own_value(x).total(dynamics_.model.comm); }
  /// Collective. Returns this rank's part of that.
  Sum own_value(std::span<const Vec3> x);
  /// Collective. Like `own_value`, for the same positions as in its last call. It evaluates only
  /// the terms that have changed since.
  Sum own_value_again(std::span<const Vec3> x);
  /// Collective. Returns a clause that names the term which makes the potential infinite at `x`.
  std::string blame_infinite_term(std::span<const Vec3> x) const;
  /// Collective. Assembles the derivatives at `x`. See `Linearization` for the other arguments.
  Linearization& linearize(std::span<const Vec3> x, double negative_curvature,
                           std::span<const Vec3> came_from, bool may_steer = false) const;
  /// Collective. Assembles the gradient of inertia and contact alone, and the couplings of contact.
  /// The diagonal blocks are those of inertia and the energies, which a response may go by.
  Linearization& linearize_contact(std::span<const Vec3> x) const;
  /// The stiffness of inertia over the mass, in 1/s^2.
  double inertia_weight() const { return weight_; }
  /// Returns the share of a move that this rank's energies allow. The response has a bound of its
  /// own.
  double own_bound(std::span<const Vec3> x, std::span<const Vec3> move) const;

  /// Adds to the work of each owned vertex in the active set.
  void count_work(float each) const;

  const Dynamics& dynamics() const { return dynamics_; }

 private:
  /// A term, and this rank's part of its last value, unless it has changed since.
  struct Term {
    Energy* energy;
    std::optional<Sum> value;
  };

  void forget_values();
  Sum own_inertia(std::span<const Vec3> x) const;
  Vec3 inertia_gradient(LocalIndex v, std::span<const Vec3> x) const {
    return dynamics_.model.mass[v] * (weight_ * (x[v] - anchor_[v]) - gravity_);
  }
  void add_all_but_contact(std::span<const Vec3> x, Linearization& sum) const;
  void add_contact(std::span<const Vec3> x, Linearization& sum) const;
  std::span<const Term> contact_terms() const {
    return std::span(terms_).first(terms_.size() - dynamics_.energies.size());
  }

  Dynamics dynamics_;
  /// Those of contact, and then the others.
  std::vector<Term> terms_;
  std::optional<Sum> inertia_;
  double weight_ = 0;
  Vec3 gravity_;
  VertexField anchor_;
  ActiveSet active_;
};

}  // namespace weft
