#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "collision/responses/barrier_energy.hpp"
#include "collision/responses/move_check.hpp"

namespace weft {

/// Keeps a few tight pairs from cutting everyone's move short. Most pairs that block a move, or
/// that make its energy rise, are too close by far less than an edge. This pushes just those apart,
/// and checks the result as any move is checked.
class LocalRepair {
 public:
  LocalRepair(const CollisionContext& context, BarrierEnergy& barrier, MoveCheck& check)
      : model_(context.model),
        pairs_(context.pairs),
        profile_(context.profile),
        barrier_(barrier),
        check_(check) {}

  /// Collective. These do what `Response` says. The first is for the move that was last checked.
  double deflect(std::span<const Vec3> x, std::span<Vec3> move);
  bool relieve(std::span<const Vec3> x, std::span<Vec3> move);

 private:
  /// Asks that a weighted sum of the move, along a normal, be at least `least`.
  struct Clearance {
    std::array<LocalIndex, 4> vertices;
    std::array<double, 4> weights;
    Vec3 normal;
    double least = 0;
    /// How far each vertex goes for each metre that is missing. All are 0 if none can move.
    std::array<double, 4> shares = {};

    bool can_move() const { return shares != std::array<double, 4>{}; }
  };

  /// Sets the shares, and returns the most that may be missing without a large push at any vertex.
  double share_out(Clearance& clearance) const;
  /// Returns the clearance that a hit of the last check needs, and whether its pushes are small.
  std::pair<Clearance, bool> clearance_for(const Hit& hit) const;
  bool are_pushes_small() const;
  /// Appends a clearance for each hit of the last check.
  void add_hits(std::vector<Clearance>& clearances);
  /// Notes the pushes that `move_` needs to keep a clearance, if it needs any.
  void add_pushes(const Clearance& clearance);
  /// Collective. Changes `move_` by Jacobi sweeps. In each, `add_all` must call `add_pushes`.
  void push_apart(const std::function<void()>& add_all);
  /// Sets the active vertices' `move` to a share of `move_`.
  void give(double share, std::span<Vec3> move) const;
  /// Collective. Returns the safe share of `move_`.
  double check(std::span<const Vec3> x);

  const Model& model_;
  NearPairs& pairs_;
  Profile& profile_;
  BarrierEnergy& barrier_;
  MoveCheck& check_;
  std::vector<Vec3> move_;
  /// The sums of a sweep's pushes and of their sizes by owned vertex, and where they are not zero.
  std::vector<Vec3> pushes_;
  std::vector<double> sizes_;
  std::vector<LocalIndex> pushed_;
};

}  // namespace weft
