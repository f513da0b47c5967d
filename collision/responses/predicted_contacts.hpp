#pragma once

#include "collision/responses/contact_law.hpp"
#include "collision/responses/move_check.hpp"
#include "framework/contact/pair_history.hpp"

namespace weft {

/// Predicts the contacts that will block the next Newton move. The barrier ignores a pair until it
/// is near, so each long move would otherwise be cut short by one new pair. This class keeps the
/// pairs that the last move would have closed, with the force that each is predicted to need. In
/// the next system each gets the stiffness at which that force would just close its gap, as in a
/// primal-dual interior point method, so all arrive together. It adds no force and no energy, and
/// forgets its pairs once a move is free.
class PredictedContacts final : public Energy {
 public:
  PredictedContacts(const NearPairs& pairs, const ContactLaws& laws) : pairs_(pairs), laws_(laws) {}

  /// Collective. Call it after a move that contact has cut short.
  void update(std::span<const Hit> hits);
  void clear() { springs_ = std::vector<Spring>(); }

  std::string name() const override { return ""; }
  void add_value(std::span<const Vec3> /*x*/, Sum& /*sum*/) override {}
  void linearize(std::span<const Vec3> x, Linearization& sum) override;

 private:
  struct Spring {
    PairKey key;
    std::array<LocalIndex, 4> vertices;
    /// The weights of the closest points at the moment when the pair met.
    std::array<double, 4> weights;
    Vec3 normal;
    /// The distance at which the pair is to arrive, and the least room that it is taken to have.
    double goal, least_room;
    /// The predicted force.
    double load = 0;

    double distance(std::span<const Vec3> x) const;
    double room(std::span<const Vec3> x) const { return std::max(least_room, distance(x) - goal); }
  };

  Spring spring_for(const Hit& hit) const;

  const NearPairs& pairs_;
  const ContactLaws& laws_;
  /// In order of key.
  std::vector<Spring> springs_;
};

}  // namespace weft
