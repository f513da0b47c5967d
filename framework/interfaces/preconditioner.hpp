#pragma once

#include <span>

#include "framework/model/system_rows.hpp"

namespace weft {

/// A plugin that approximates the inverse of a Newton system, for conjugate gradients. It is made
/// anew after each repartition, and every function is collective.
class Preconditioner {
 public:
  static constexpr const char* kind = "preconditioner";

  virtual ~Preconditioner() = default;

  /// Prepares for a new matrix. It is called before each solve, and `system` lasts until the end of
  /// that solve. It returns false, on every rank, if it finds that the matrix is not positive
  /// definite.
  virtual bool prepare(SystemRows& system) = 0;

  /// Whether, in a reproducible run, its results have the same bits on any number of ranks. Such a
  /// run refuses it otherwise.
  virtual bool is_reproducible() const { return false; }

  /// Sets `result` to the approximate inverse times `residual`, in the system's free rows. Both
  /// lists are by owned vertex. The map must be linear, symmetric and positive definite.
  virtual void apply(std::span<const Vec3> residual, std::span<Vec3> result) = 0;
};

}  // namespace weft
