#pragma once

#include "collision/responses/contact_law.hpp"
#include "collision/responses/pair_table.hpp"
#include "framework/interfaces/response.hpp"

namespace weft {

/// The energy of the normal forces of contact, as `Friction` and the output need to see it.
///
/// Contact is stiff against the weight of cloth, so a Newton move that is a few microns off gives a
/// force that is far off. The force that the last linear system predicted for each pair is much
/// nearer to the answer. It is kept as the pair's `load`, which friction and the output use.
class NormalForces : public Energy {
 public:
  /// A pair that pushes, or soon may.
  struct Touch {
    /// Its number among those that are `nearby`.
    std::int32_t contact;
    /// Whether a load has been predicted for it, if only one of 0.
    bool is_known;
    /// What its law gives at the present gap, and the derivative of that, in N and N/m.
    double force, stiffness;
    /// The predicted force, or 0 if the pair is new.
    double load;
    /// The share of the force, the stiffness and the load that acts. It is mostly 1 or 0.
    double share;
  };

  std::string name() const final { return "contact"; }
  void narrow(const ActiveSet& active) override {
    pairs_.narrow(active);
    loads_.narrow(pairs_.active());
  }

  /// Collective. Returns the pairs that it follows. The list lasts until the next query.
  virtual const std::vector<Contact>& nearby(std::span<const Vec3> x) = 0;
  /// Collective. Returns the touches in the active set, in order of key, until the next query.
  virtual const std::vector<Touch>& touches(std::span<const Vec3> x) = 0;
  /// The positions of the last query, extended to the guests.
  virtual std::span<const Vec3> positions() const { return pairs_.x(); }
  /// Collective. Returns `x`, extended to the guests, until the next query.
  virtual std::span<const Vec3> extended(std::span<const Vec3> x) {
    nearby(x);
    return positions();
  }

  /// Collective. Starts a step at `x`, from the loads that the last one ended with, which are in
  /// order of key.
  virtual void start_from(std::span<const Vec3> x, const std::vector<PairRecord<double>>& loads);
  /// Predicts the loads after a move from the last linearization, unless `nearby` has had other
  /// positions since. `move` must include the guests.
  virtual void expect(std::span<const Vec3> move);
  /// Collective. Takes the law's forces at `x` for the loads, unless a move has predicted them in
  /// this step.
  virtual void take_forces_for_loads(std::span<const Vec3> x);

  /// Collective. Adds the loads, as forces and as sizes, to the owned vertices.
  void add_loads(std::span<const Vec3> x, std::span<Vec3> forces, std::span<double> sizes);
  /// Collective. Adds the loads that obstacles exert.
  void add_obstacle_forces(std::span<const Vec3> x, ObstacleForces& sums);

 protected:
  struct Load {
    ContactPair pair;
    double force;
  };

  explicit NormalForces(const CollisionContext& context)
      : pairs_(context.pairs), profile_(context.profile), loads_({context.pairs.surface()}) {}

  /// Begins a linearization of the pairs that are `nearby`. A derived class then notes each touch,
  /// in order.
  void begin_linearization(std::span<const Contact> contacts) {
    reserve_for_refill(lines_, touches_.size());
    lines_.clear();
    linearized_ = contacts;
    linearized_revision_ = pairs_.revision();
    is_linearized_ = true;
  }
  /// Notes the force and the stiffness that the linear system has for a touch.
  void note_line(const Touch& touch, double force, double stiffness) {
    lines_.push_back({touch.contact, force, stiffness});
  }
  /// Notes a touch that has no stiffness. If a move takes it more than `room` closer, it is
  /// expected to bear the force that would stop the `inertia` behind it.
  void note_approach(const Touch& touch, double room, double inertia) {
    note_line(touch, -inertia * room, inertia);
  }

  /// The direction in which a touch pushes its first primitive.
  virtual Vec3 direction_of(const Touch& /*touch*/, const Contact& contact) const {
    return contact.normal();
  }

  NearPairs& pairs_;
  Profile& profile_;
  std::vector<Touch> touches_;
  /// The revision of the pairs that those are for, or 0 if they are out of date.
  std::size_t touched_ = 0;
  PairTable<Load> loads_;
  bool is_linearized_ = false;

 private:
  /// The force of a touch in the last linearization, and how fast that falls as its gap opens.
  struct Line {
    std::int32_t contact;
    double force, stiffness;
  };

  std::vector<Line> lines_;
  /// The contacts that those refer to, which last while the pairs keep this revision.
  std::span<const Contact> linearized_;
  std::size_t linearized_revision_ = 0;
  bool has_predicted_ = false;
};

}  // namespace weft
