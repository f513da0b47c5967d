#pragma once

#include "collision/responses/move_check.hpp"
#include "collision/responses/normal_forces.hpp"
#include "framework/interfaces/limit.hpp"

namespace weft {

/// Contact as inequality constraints in an augmented Lagrangian, with two states.
///
/// The integrator's positions may intersect. A *safe* state follows them along checked moves, and
/// so never does. Each pair that holds it up becomes a constraint on the distance, linearised at
/// the safe state, with a multiplier. A step may end only when the safe state can reach the
/// integrator's.
class LinearizedContacts final : public NormalForces, public Limit {
 public:
  /// `stiffness` is a factor on the penalty of each constraint.
  LinearizedContacts(const CollisionContext& context, double stiffness);

  /// The safe state moves everywhere, so all pairs are needed.
  void narrow(const ActiveSet& active) override { active_ = active; }
  bool refresh(std::span<const Vec3> x) override;
  void add_value(std::span<const Vec3> x, Sum& sum) override;
  void linearize(std::span<const Vec3> x, Linearization& sum) override;
  Standing standing(std::span<const Vec3> x) const override;

  /// These are as they lie in the safe state.
  const std::vector<Contact>& nearby(std::span<const Vec3> /*x*/) override { return contacts_; }
  const std::vector<Touch>& touches(std::span<const Vec3> x) override;
  std::span<const Vec3> positions() const override { return x_; }
  std::span<const Vec3> extended(std::span<const Vec3> x) override;

  void start_from(std::span<const Vec3> x, const std::vector<PairRecord<double>>& loads) override;
  void expect(std::span<const Vec3> /*move*/) override { has_moved_ = true; }
  /// The multipliers are the loads.
  void take_forces_for_loads(std::span<const Vec3> /*x*/) override {}

  /// Collective. Returns the share of a move that keeps the integrator within reach of the safe
  /// state. Constraints that conflict can throw it far away, and every pair might lie on the way.
  double share_within_leash(std::span<const Vec3> x, std::span<const Vec3> move);
  /// Whether the safe state is stuck on a pair that is as close as it can get.
  bool is_jammed() const { return check_->is_jammed(); }

 private:
  struct Constraint {
    PairKey key;
    ContactPair pair;
    double multiplier = 0;
    /// For how many iterations in a row it has been slack. The count stops late in a step.
    int idle = 0;
    /// A factor on its penalty, which lasts for the step.
    double gain = 1;
    /// The penalty in N/m, and the distance to keep in metres.
    double penalty = 0, goal = 0;
  };

  /// The force of constraint number c at `x_`, which is negative if it is slack.
  double force_of(std::size_t c) const;
  void update_multipliers();
  /// Collective. Returns the hits on the way from the safe state to `x`, and sets `way_`.
  std::vector<Hit>& find_hits(std::span<const Vec3> x) const;
  /// Collective. Adds the hits and the pairs in contact, and linearises all at the safe state.
  void renew_constraints(std::span<const Hit> hits);

  ContactLaws laws_;
  std::unique_ptr<MoveCheck> check_;
  ActiveSet active_;
  VertexField safe_, x_;
  mutable VertexField way_;
  /// In order of key. Each has its pair's geometry at the same place in `contacts_`.
  std::vector<Constraint> constraints_;
  std::vector<Contact> contacts_;
  double stiffness_;
  /// How far a vertex may be from the safe state, in metres, or 0 before a step's first move.
  double leash_ = 0;
  bool is_leash_taut_ = false;
  /// How often the multipliers have been updated in this step.
  int iterations_ = 0;
  /// Whether the integrator has moved since the multipliers were last updated.
  bool has_moved_ = false;
};

}  // namespace weft
