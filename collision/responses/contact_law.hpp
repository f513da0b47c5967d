#pragma once

#include "collision/responses/compression_law.hpp"
#include "framework/contact/near_pairs.hpp"

namespace weft {

/// How hard one pair pushes, as a function of its gap.
struct PairLaw {
  enum class Kind : std::uint8_t {
    /// The pressure of the fabric, on a vertex's or a triangle's share of the area.
    pressure,
    /// Keeps edges and sharp points from passing between the vertices that bear the pressure. It is
    /// weak until the gap is narrow, so that it adds nothing to the pressure between flat sheets.
    guard,
    /// Linear, with the slope `strength` / `reach`. Its force is finite, so it is no barrier.
    spring
  };
  /// A guard's outer part has this share of the strength, and its two parts have these of the
  /// reach.
  static constexpr double guard_strength = 0.002, guard_reach = 0.9, core_reach = 0.3;

  CompressionLaw law;
  Kind kind = Kind::pressure;

  /// The gap from which it acts.
  double reach() const { return (kind == Kind::guard ? guard_reach : 1) * law.reach; }

  /// Returns the energy and its derivatives by the gap.
  Curve at(double gap) const {
    if (kind == Kind::pressure) return law.at(gap);
    if (kind == Kind::spring) {
      const double depth = std::max(0.0, law.reach - gap), slope = law.strength / law.reach;
      return {slope * depth * depth / 2, -slope * depth, depth > 0 ? slope : 0};
    }
    const Curve a = outer().at(gap), b = core().at(gap);
    return {a.value + b.value, a.slope + b.slope, a.curvature + b.curvature};
  }

  /// Roughly the gap at which it bears a force.
  double gap_under(double force) const {
    if (kind == Kind::pressure) return law.gap_under(force);
    if (kind == Kind::spring) return law.reach * (1 - force / law.strength);
    return std::max(outer().gap_under(force), core().gap_under(force));
  }

 private:
  CompressionLaw outer() const { return {guard_strength * law.strength, reach()}; }
  CompressionLaw core() const { return {law.strength, core_reach * law.reach}; }
};

/// Gives each pair its law, from the fabrics and the areas of its vertices.
class ContactLaws {
 public:
  /// Springs follow the stiffness of the membrane and the time step, and not the fabric's pressure.
  enum class Shape { barrier, spring };

  /// `stiffness` multiplies every force.
  ContactLaws(const Surface& surface, double stiffness, Shape shape);

  PairLaw of(const Contact& contact) const;
  Shape shape() const { return shape_; }

  /// The stiffness, in N/m, with which the inertia of a pair's lighter side resists it in one step.
  double inertia_of(const ContactPair& pair) const;

  /// A stiffness, in N/m, that outweighs the inertia and the bending of a pair's softer side.
  double spring_of(const ContactPair& pair) const;

 private:
  const Surface& surface_;
  double factor_;
  Shape shape_;
  /// The stiffness of each object's springs in N/m, and the stiffness for each kilogram of mass.
  std::vector<double> elastic_stiffness_;
  double inertial_stiffness_;
};

}  // namespace weft
