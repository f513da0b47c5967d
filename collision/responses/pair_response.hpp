#pragma once

#include "collision/responses/frictional_response.hpp"
#include "collision/responses/predicted_contacts.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/integrator.hpp"

namespace weft {

/// A response in which each pair of primitives has an energy that depends on its gap. A derived
/// class gives that `law`. This class checks every move by CCD, so that no state intersects, and
/// adds friction. It also sees to ranks, checkpoints and the output. examples/response has a whole
/// one.
///
/// The energy of two edges fades out as they become parallel, where their distance is not smooth.
class PairResponse : public FrictionalResponse {
 public:
  /// What its `Registration` needs of the other plugins.
  static Abilities abilities() {
    return {.needs = {Ccd::keeps_distance, Integrator::checks_moves}};
  }

  explicit PairResponse(double stick_speed = usual_stick_speed);
  ~PairResponse() override;

  /// An override must call it first.
  void attach(const CollisionContext& context) override;
  bool needs_every_pair() const final { return true; }
  void begin_step(const State& state, double dt) override;
  std::vector<Energy*> energies() final;
  MoveBound bound(std::span<const Vec3> x, std::span<const Vec3> move) final;

 protected:
  /// Returns a pair's energy in joules, and its first two derivatives by the gap. It is asked only
  /// about gaps from 0 to `contact.range.distance`, where all three should have fallen to 0. The
  /// second derivative must not be negative. The result must be the same on every rank.
  virtual Curve law(const Contact& contact) const = 0;

  /// Returns the stiffness that a pair has in the Newton system, in place of `curve.curvature`.
  /// `load` is the force that the last system predicted for it.
  virtual double stiffness_of(const Contact& /*contact*/, const Curve& curve,
                              double /*load*/) const {
    return curve.curvature;
  }

  /// Whether a vertex of cloth counts once against a surface, and not once for each triangle that
  /// is near. A flat surface then pushes straight, wherever its edges lie; see `SingleCount`.
  virtual bool counts_once() const { return false; }

  /// Returns how much of a pair's load is to stiffen it against sliding in the Newton system; see
  /// `turning_coupling`. It changes the iterations and not their result.
  virtual double turning_factor() const { return 0; }

  /// Collective. Lets the law change between two iterations.
  virtual void refresh() {}
  /// Collective. Called whenever other ranks' vertices may have come near. A law with values at the
  /// vertices must then pass them to `Surface::extend`.
  virtual void follow_guests() {}
  /// Shows it the rest of a Newton system, and the contacts that are about to be added to that.
  virtual void look_at(const Linearization& /*system*/, std::span<const Contact> /*contacts*/) {}

  NearPairs& pairs() const { return context_->pairs; }
  /// What `Contact::pair` numbers its vertices in. It has their masses and areas.
  const Surface& surface() const { return context_->pairs.surface(); }
  /// Collective. Returns the pairs that are within range, or nearly so, until the next query.
  const std::vector<Contact>& nearby(std::span<const Vec3> x);
  /// Returns a stiffness that outweighs the inertia and the bending of a pair's softer side, in
  /// N/m.
  double usual_stiffness(const Contact& contact) const;

 private:
  class Forces;

  double stick_speed_;
  std::unique_ptr<CollisionContext> context_;
  std::unique_ptr<ContactLaws> springs_;
  std::unique_ptr<Forces> forces_;
  std::unique_ptr<PredictedContacts> predicted_;
  std::unique_ptr<MoveCheck> check_;
};

}  // namespace weft
