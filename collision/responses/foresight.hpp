#pragma once

#include "collision/responses/contact_law.hpp"
#include "collision/responses/move_check.hpp"
#include "framework/contact/pair_history.hpp"

namespace weft {

/// The barrier is blind to a pair until it is near, so a long Newton move is cut short by the first
/// pair to arrive, the next move by the next, and so on. This remembers the pairs that the last
/// move would have closed, with the force that each is predicted to need. In the next Newton system
/// each has the stiffness at which that force would just use up its room, as in a primal-dual
/// interior point method, so they all arrive at once. It adds no force and no energy, and is gone
/// as soon as a move is free.
class Foresight final : public Energy {
 public:
  Foresight(const NearPairs& pairs, const ContactLaws& laws) : pairs_(pairs), laws_(laws) {}

  /// Collective. After the pairs' last move has been checked, and was not free. It thins out the
  /// hits.
  void update(std::vector<Hit>& hits);
  void clear() { springs_.clear(); }

  std::string name() const override { return ""; }
  void add_value(std::span<const Vec3> /*x*/, Sum& /*sum*/) override {}
  void linearize(std::span<const Vec3> x, Linearization& sum) override;

 private:
  struct Spring {
    PairKey key;
    std::array<LocalIndex, 4> vertices;
    /// As they were where the pair met.
    std::array<double, 4> weights;
    Vec3 normal;
    /// The distance at which the pair is to arrive, and the least room that it is taken to have.
    double goal, least_room;
    /// The predicted force.
    double load = 0;

    double distance(std::span<const Vec3> x) const;
    double room(std::span<const Vec3> x) const { return std::max(least_room, distance(x) - goal); }
  };

  void keep_first(std::vector<Hit>& hits) const;
  Spring spring_for(const Hit& hit) const;

  const NearPairs& pairs_;
  const ContactLaws& laws_;
  /// In order of key.
  std::vector<Spring> springs_;
};

}  // namespace weft
