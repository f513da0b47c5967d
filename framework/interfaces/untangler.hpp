#pragma once

#include "framework/contact/crossings.hpp"
#include "framework/contact/near_pairs.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// Repairs a start that intersects.
class Untangler {
 public:
  static constexpr const char* kind = "untangle";
  virtual ~Untangler() = default;

  /// Collective. Moves the cloth, as little as it can, until nothing crosses and every gap is open,
  /// or until it gives up. Ghosts are left up to date.
  virtual void separate(CrossingSearch& search, NearPairs& pairs, VertexField& x) = 0;
};

}  // namespace weft
