#pragma once

#include <array>
#include <span>
#include <vector>

#include "collision/responses/single_count.hpp"

namespace weft {

/// Keeps a vertex from pressing on a surface through another one. In a stack that is compressed to
/// half its depth, each sheet is within reach of the next but one, and their pressure and friction
/// would otherwise bypass the sheet between them.
class Screening {
 public:
  /// Collective. Finds the nearest surface on either side of each vertex in the active set. The
  /// contacts and their counts are those of the pairs' last answer.
  void update(const NearPairs& pairs, std::span<const Contact> contacts, const SingleCount& count);

  /// The share of a force that reaches `point` from a surface, which is 0 if that lies behind the
  /// nearest one and 1 if it is in plain view. `separation` runs from the surface to the point.
  double share(LocalIndex point, const Vec3& separation) const {
    return share_past(nearest_[point], separation);
  }

 private:
  /// The separations from the nearest surface, and from the nearest on the other side, or 0.
  using Sides = std::array<Vec3, 2>;
  static double share_past(const Sides& nearest, const Vec3& separation);

  std::vector<Sides> nearest_;
};

}  // namespace weft
