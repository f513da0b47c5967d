#pragma once

#include "collision/responses/barrier_energy.hpp"
#include "collision/responses/move_check.hpp"

namespace weft {

/// The barrier is blind to a pair until it is in range, so a long Newton move is cut short by the
/// first pair to arrive, the next move by the next, and so on. This remembers the pairs that the
/// last move would have closed, and steers the next with springs that land them all in range at
/// once. It stores no energy, and is gone as soon as a move is free.
class Foresight final : public Energy {
 public:
  Foresight(const NearPairs& pairs, const BarrierEnergy& barrier)
      : pairs_(pairs), barrier_(barrier) {}

  /// Collective. After the pairs' last move has been checked, and was not free. It thins out the
  /// hits.
  void update(std::vector<Hit>& hits);
  void clear() { springs_.clear(); }

  std::string name() const override { return ""; }
  void add_value(std::span<const Vec3> /*x*/, Sum& /*sum*/) override {}
  void linearize(std::span<const Vec3> x, Linearization& sum) override;

 private:
  struct Spring {
    ContactPair pair;
    std::array<double, 4> weights;
    Vec3 normal;
    double rest_distance;

    double distance(std::span<const Vec3> x) const;
  };

  void add(const Hit& hit);

  const NearPairs& pairs_;
  const BarrierEnergy& barrier_;

  std::vector<Spring> springs_;
};

}  // namespace weft
