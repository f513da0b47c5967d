#pragma once

#include "collision/responses/barrier_energy.hpp"

namespace weft {

/// Coulomb friction as a potential over one step, with the contacts, their normals and their normal
/// forces taken from its start (Li et al. 2020).
class Friction final : public Energy {
 public:
  /// Below `stick_speed`, in m/s, the force falls smoothly to zero.
  Friction(const CollisionContext& context, double stick_speed);

  /// Collective.
  void take_contacts(const State& state, double dt, const BarrierEnergy& barrier);
  /// Notes the force that the last linearization predicts after a move, which is extended to
  /// guests. Where that agrees with the slip, the next Hessian is the exact one, which has no
  /// stiffness along the slip; elsewhere it is stiffer, so that Newton's method does not overshoot.
  void expect(std::span<const Vec3> x, std::span<const Vec3> move);

  std::string name() const override { return "friction"; }
  void narrow(const Focus& focus) override;
  void add_value(std::span<const Vec3> x, Sum& sum) override;
  void linearize(std::span<const Vec3> x, Linearization& sum) override;
  /// Collective. Adds the gradient alone, for owned vertices.
  void add_gradient(std::span<const Vec3> x, std::span<Vec3> gradient);

  /// Collective. Its forces and those of the barrier that it goes with, on owned vertices.
  VertexField forces_with(BarrierEnergy& barrier, std::span<const Vec3> x);

 private:
  struct Anchor {
    std::array<LocalIndex, 4> vertices;
    std::array<double, 4> weights;
    Vec3 normal;
    /// The weighted sum of the positions that means no slip.
    Vec3 origin;
    /// The predicted force, over `limit`.
    Vec3 expected;
    /// The coefficient times the normal force.
    double limit;
    bool counted;

    Vec3 sum(std::span<const Vec3> x) const;
    Vec3 tangential(const Vec3& v) const { return v - dot(v, normal) * normal; }
    Vec3 slip(std::span<const Vec3> x) const { return tangential(sum(x) - origin); }
  };

  void extend(std::span<const Vec3> x);
  /// The force over the limit, divided by the length of the slip.
  double secant(double slip) const;
  Mat3 stiffness(const Anchor& anchor, const Vec3& slip) const;

  const Model& model_;
  NearPairs& pairs_;
  Profile& profile_;
  double stick_speed_, stick_slip_ = 0;
  std::vector<Anchor> anchors_;
  std::vector<std::int32_t> in_focus_;
  std::vector<Vec3> x_;
  bool linearized_ = false;
};

}  // namespace weft
