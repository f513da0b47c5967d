#pragma once

#include "framework/algebra/log_barrier.hpp"
#include "framework/interfaces/response.hpp"

namespace weft {

/// The barrier on the distance of every pair in contact.
class BarrierEnergy final : public Energy {
 public:
  /// A spring has a finite force, so it is no true barrier.
  enum class Shape { logarithm, spring };

  /// `stiffness` multiplies the one that follows from the fabrics and the time step.
  BarrierEnergy(const CollisionContext& context, double stiffness, Shape shape = Shape::logarithm);

  std::string name() const override { return "contact"; }
  void narrow(const Focus& focus) override { pairs_.narrow(focus); }
  void add_value(std::span<const Vec3> x, Sum& sum) override;
  void linearize(std::span<const Vec3> x, Linearization& sum) override;
  /// Collective. Adds the gradient alone, for owned vertices.
  void add_gradient(std::span<const Vec3> x, std::span<Vec3> gradient);

  /// How hard a contact of the last positions pushes, in newtons.
  double normal_force(const Contact& contact) const;

  /// Collective. As `Response::pressing`.
  std::vector<double> pressing(std::span<const Vec3> x);
  /// In N/m.
  double stiffness_of(const ContactPair& pair) const;

 private:
  /// Calls `add(vertex, gradient)`, and returns the energy as a function of the distance.
  template <class Add>
  Curve differentiate(const Contact& contact, Add&& add) const;

  /// For a stiffness of 1, as a function of the gap.
  Curve curve_of(const Contact& contact) const;

  Shape shape_;
  NearPairs& pairs_;
  Profile& profile_;
  /// In N/m by object, and in N/m for each kilogram.
  std::vector<double> elastic_stiffness_;
  double inertial_stiffness_;
};

}  // namespace weft
