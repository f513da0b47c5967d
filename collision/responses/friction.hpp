#pragma once

#include <optional>

#include "collision/responses/friction_law.hpp"
#include "collision/responses/normal_forces.hpp"
#include "collision/responses/rolling.hpp"

namespace weft {

/// Coulomb friction as a potential over one step. Each contact has a stiff spring in its tangent
/// plane, which slips once its force reaches the coefficient times the normal force. The spring
/// keeps its stretch from step to step, so a contact that sticks does not creep. The contacts,
/// their normals and their normal forces are fixed during a Newton iteration, and renewed before
/// the next.
class Friction final : public Energy {
 public:
  /// A spring slips at a stretch of `stick_speed`, in m/s, times the scene's time step.
  Friction(const CollisionContext& context, NormalForces& normal, double stick_speed);

  /// Collective. Recalls the springs and the normal loads from the state.
  void start_step(const State& state, double dt);
  /// Collective. Stores the springs and the normal loads in the state.
  void store(State& state);
  /// Notes the forces that the last linearization predicts after a move, the normal ones too. Where
  /// such a force agrees with the slip, the next Hessian is the exact one, which has no stiffness
  /// along the slip; elsewhere it is stiffer, so that Newton's method does not overshoot. Both
  /// lists are extended to the guests.
  void expect(std::span<const Vec3> x, std::span<const Vec3> move);

  std::string name() const override { return "friction"; }
  void narrow(const ActiveSet& active) override;
  bool refresh(std::span<const Vec3> x) override;
  void add_value(std::span<const Vec3> x, Sum& sum) override;
  void linearize(std::span<const Vec3> x, Linearization& sum) override;

  /// Collective. As `Response::forces` and `Response::pressing`, for it and the normal forces
  /// together.
  VertexField forces(const State& state);
  std::vector<double> pressing(const State& state);
  void add_obstacle_forces(const State& state, ObstacleForces& sums);

 private:
  /// What a contact keeps from step to step.
  struct Memory {
    double load;
    /// The spring's force, over its limit.
    Vec3 pull;
  };
  struct Anchor {
    ContactPair pair;
    std::array<double, 4> weights;
    Vec3 normal;
    /// The weighted sum of the positions at which the spring is slack.
    Vec3 origin;
    /// The predicted force, over `limit`.
    Vec3 expected;
    /// The normal force that it goes by, and the largest force of friction.
    double load, limit;
    bool counted;
    Rolling::Sides rolling;
    /// How far it would slip at its present speed, until the step's first move. An integrator that
    /// linearises only at the start would otherwise find every contact stuck.
    double coasting = 0;

    Vec3 tangential(const Vec3& v) const { return v - dot(v, normal) * normal; }
  };

  /// The vector from the second point of contact to the first, which is linear in `x`.
  Vec3 separation(const Anchor& anchor, std::span<const Vec3> x) const;
  Vec3 slip_of(const Anchor& anchor, std::span<const Vec3> x) const {
    return anchor.tangential(separation(anchor, x) - anchor.origin);
  }

  /// Returns the spring of a touch, or nothing if it has no friction. `memory` is what its pair has
  /// kept from the last step, and may be null.
  std::optional<Anchor> anchor_of(const NormalForces::Touch& touch, const Contact& contact,
                                  const PairRecord<Memory>* memory) const;

  /// Collective. Brings the anchors up to date with the state that a step has ended in.
  void finish_step(const State& state);
  /// Lowers each limit of friction to suit its predicted load, where that has fallen.
  void lower_limits(const std::vector<NormalForces::Touch>& touches,
                    std::span<const Contact> contacts);
  /// The force over the limit.
  Vec3 pull(const Vec3& slip) const { return slip / std::max(norm(slip), stick_slip_); }
  Mat3 stiffness(const Anchor& anchor, const Vec3& slip) const;

  const Model& model_;
  NearPairs& pairs_;
  Profile& profile_;
  NormalForces& normal_;
  double stick_slip_;
  Rolling rolling_;
  /// These three members describe the step that is under way, or has just ended.
  FrictionLaw law_;
  std::vector<PairRecord<Memory>> recalled_;
  VertexField start_;
  /// The revision of the guests that `start_` has been extended to.
  std::optional<std::size_t> start_revision_;
  int refreshes_ = 0, next_renewal_ = 0;
  /// Only the touches that have a force of friction have an anchor.
  PairTable<Anchor> anchors_;
  /// Whether any step has begun since the plugins were made.
  bool has_begun_ = false;
  bool is_linearized_ = false;
};

}  // namespace weft
