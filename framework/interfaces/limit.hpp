#pragma once

#include <span>

#include "framework/core/vec.hpp"

namespace weft {

/// An `Energy` may also be this: a limit that iterations may pass on their way, but that must hold
/// when a step ends. Its `refresh` stiffens it wherever it does not hold.
class Limit {
 public:
  /// From best to worst.
  enum class Standing {
    holds,
    passed,
    /// It is passed although it is as stiff as it can get.
    overpowered
  };

  virtual ~Limit() = default;
  /// Over this rank's elements in focus.
  virtual Standing standing(std::span<const Vec3> x) const = 0;
};

}  // namespace weft
