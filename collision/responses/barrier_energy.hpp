#pragma once

#include "collision/responses/normal_forces.hpp"
#include "collision/responses/screening.hpp"
#include "collision/responses/single_count.hpp"

namespace weft {

/// The normal forces of a fabric's law of pressure, or of springs. Each vertex counts once against
/// each surface that it sees. The Hessian takes the secant of the law from the present gap to the
/// gap under the pair's load, so that the next move lands there.
class BarrierEnergy final : public NormalForces {
 public:
  /// `stiffness` multiplies every force.
  BarrierEnergy(const CollisionContext& context, double stiffness, ContactLaws::Shape shape);

  bool refresh(std::span<const Vec3> x) override;
  void add_value(std::span<const Vec3> x, Sum& sum) override;
  void linearize(std::span<const Vec3> x, Linearization& sum) override;

  const std::vector<Contact>& nearby(std::span<const Vec3> x) override;
  const std::vector<Touch>& touches(std::span<const Vec3> x) override;
  void start_from(std::span<const Vec3> x, const std::vector<PairRecord<double>>& loads) override;

  /// Notes whether contact cut the last move short. It must be the same on every rank.
  void note_move(bool was_blocked) { blocked_moves_ = was_blocked ? blocked_moves_ + 1 : 0; }

  const ContactLaws& laws() const { return laws_; }
  const PairLaw& law_of(const Touch& touch) const { return pair_laws_[touch.contact]; }

 private:
  /// A force on a pair that is constant during an iteration. It takes back a rim's sideways push,
  /// or the push of a surface that is hidden behind another.
  struct Counterforce {
    std::array<LocalIndex, 4> vertices;
    std::array<double, 4> weights;
    Vec3 force, start;
    bool counted;
  };

  /// The sums of the forces on the two sides of a vertex: of all, and of the touches that push.
  struct Sides {
    Vec3 front;
    std::array<double, 2> net{}, positive{};
    std::size_t of(const Vec3& direction) const { return dot(direction, front) < 0 ? 1 : 0; }
  };

  /// Collective. Returns the `nearby` pairs, and brings `count_` up to date for them.
  const std::vector<Contact>& count_contacts(std::span<const Vec3> x);
  void share_hollows(std::span<const Contact> contacts);
  Curve curve_of(const SingleCount::Correction& correction,
                 std::span<const Contact> contacts) const;
  /// The share of its force that no nearer surface screens off.
  double unscreened(const Contact& contact) const;
  Vec3 sideways_at_rim(const Contact& contact) const;
  Vec3 direction_of(const Touch& touch, const Contact& contact) const override;
  void linearize_touch(const Touch& touch, const Contact& contact, Linearization& sum);
  /// Whether a touch that it corrects has a milder line in the present linearization.
  bool is_eased(const SingleCount::Correction& correction) const;

  ContactLaws laws_;
  SingleCount count_;
  Screening screening_;
  /// By contact, for those that are touches.
  std::vector<PairLaw> pair_laws_;
  /// The revision of the pairs that `count_` is for.
  std::size_t counted_ = 0;
  std::vector<Counterforce> counterforces_;
  /// The vertices of the touches between a point and a triangle that have a milder line, in order.
  std::vector<std::array<LocalIndex, 4>> eased_;
  /// Work space by vertex. The owned ones' entries are zero between uses.
  std::vector<Sides> hollows_;
  /// How many moves in a row contact has cut short.
  int blocked_moves_ = 0;
};

}  // namespace weft
