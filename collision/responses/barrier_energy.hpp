#pragma once

#include "collision/responses/contact_law.hpp"
#include "collision/responses/pair_table.hpp"
#include "collision/responses/screening.hpp"
#include "collision/responses/single_count.hpp"
#include "framework/interfaces/response.hpp"

namespace weft {

/// The energy of the normal forces of contact.
///
/// Fabric is stiff against its own weight, so a Newton move that is a few microns off gives a force
/// that is far off. The force that the last linear system predicted for each pair is much nearer to
/// the answer. It is kept as the pair's `load`, which friction uses. The Hessian takes the secant
/// of the law from the present gap to the gap under that load, so that the next move lands there.
class BarrierEnergy final : public Energy {
 public:
  /// A pair that pushes, or soon may.
  struct Touch {
    PairKey key;
    /// Its number among those that are `nearby`.
    std::int32_t contact;
    PairLaw law;
    /// What the law gives at the present gap, and its derivative, in N and N/m.
    double force, stiffness;
    /// The predicted force, or 0 if the pair is new.
    double load;
    /// The share of the force, stiffness and load that acts, after `SingleCount` and `Screening`.
    /// It is mostly 1 or 0.
    double share;
    /// Whether a load has been predicted for it, if only one of 0.
    bool is_known;
  };

  /// `stiffness` multiplies every force.
  BarrierEnergy(const CollisionContext& context, double stiffness, ContactLaws::Shape shape);

  std::string name() const override { return "contact"; }
  void narrow(const ActiveSet& active) override { pairs_.narrow(active); }
  bool refresh(std::span<const Vec3> x) override;
  void add_value(std::span<const Vec3> x, Sum& sum) override;
  void linearize(std::span<const Vec3> x, Linearization& sum) override;

  /// Collective. Returns the pairs that it follows. The list lasts until the next query.
  const std::vector<Contact>& nearby(std::span<const Vec3> x);
  /// Collective. Returns the touches in the active set, in order of key, until the next query.
  const std::vector<Touch>& touches(std::span<const Vec3> x);
  /// Predicts the loads after a move from the last linearization. `move` must include the guests.
  void expect(std::span<const Vec3> move);
  /// Notes whether contact cut the last move short. It must be the same on every rank.
  void note_move(bool was_blocked) { blocked_moves_ = was_blocked ? blocked_moves_ + 1 : 0; }
  /// Collective. Starts a step at `x`, from the loads that the last one ended with, which are in
  /// order of key.
  void start_from(std::span<const Vec3> x, const std::vector<PairRecord<double>>& loads);
  /// Collective. Takes the law's forces at `x` for the loads, unless a move has predicted them in
  /// this step.
  void take_forces_for_loads(std::span<const Vec3> x);

  /// Collective. Adds the loads, as forces and as sizes, to the owned vertices.
  void add_loads(std::span<const Vec3> x, std::span<Vec3> forces, std::span<double> sizes);

  /// Collective. Adds the loads that obstacles exert.
  void add_obstacle_forces(std::span<const Vec3> x, ObstacleForces& sums);
  const ContactLaws& laws() const { return laws_; }

 private:
  struct Load {
    PairKey key;
    std::array<LocalIndex, 4> vertices;
    double force;
  };
  /// The force of a touch in the last linearization, as a function of a move.
  struct LinearForce {
    Load at_start;
    std::array<double, 4> weights;
    Vec3 normal;
    double stiffness;
    /// For a pair that had no stiffness: how far it was out of reach, and the inertia behind it.
    double room, inertia;
  };
  /// A force on a pair that is constant during an iteration. It takes back a rim's sideways push,
  /// or the push of a surface that is hidden behind another.
  struct Counterforce {
    std::array<LocalIndex, 4> vertices;
    std::array<double, 4> weights;
    Vec3 force, start;
    bool counted;
  };

  /// Collective. Returns the `nearby` pairs, and brings `count_` up to date for them.
  const std::vector<Contact>& count_contacts(std::span<const Vec3> x);
  void share_hollows(std::span<const Contact> contacts);
  Curve curve_of(const SingleCount::Correction& correction,
                 std::span<const Contact> contacts) const;
  /// The share of its force that no nearer surface screens off.
  double unscreened(const Contact& contact) const;
  Vec3 sideways_at_rim(const Contact& contact) const;
  /// The direction in which it pushes its first primitive.
  Vec3 direction_of(const Touch& touch, const Contact& contact) const;
  void linearize_touch(const Touch& touch, const Contact& contact, Linearization& sum);

  NearPairs& pairs_;
  Profile& profile_;
  ContactLaws laws_;
  SingleCount count_;
  Screening screening_;
  std::vector<Touch> touches_;
  /// The revisions of the pairs that those two are for.
  std::size_t counted_ = 0, touched_ = 0;
  std::vector<Load> loads_, fresh_loads_;
  std::vector<LinearForce> linear_;
  std::vector<Counterforce> counterforces_;
  /// How many moves in a row contact has cut short.
  int blocked_moves_ = 0;
  bool is_linearized_ = false, has_predicted_ = false;
};

}  // namespace weft
