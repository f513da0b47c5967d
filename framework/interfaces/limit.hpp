#pragma once

#include <span>

#include "framework/core/vec.hpp"

namespace weft {

/// A second interface for an `Energy` that enforces an inequality, such as a strain limit, or
/// contact. Iterations may pass the limit on their way, but an integrator that honours it does not
/// end a step until it holds. The energy's `refresh` must stiffen it wherever it does not hold.
class Limit {
 public:
  /// The values run from best to worst, so that the worst of several is their maximum.
  enum class Standing {
    holds,
    passed,
    /// The limit is passed although the energy is as stiff as it can get, so the step must fail.
    overpowered
  };

  virtual ~Limit() = default;
  /// Collective. Returns the worst standing among this rank's elements in the active set.
  virtual Standing standing(std::span<const Vec3> x) const = 0;

  /// The share of its last move that the integrator could take, from 0 to 1. `refresh` should
  /// stiffen only in that proportion. A move that was cut short has had no chance to restore the
  /// limit, and a row of those would otherwise make it so stiff that no solver could cope.
  double progress = 1;
};

}  // namespace weft
