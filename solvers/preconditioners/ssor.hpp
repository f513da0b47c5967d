#pragma once

#include <optional>
#include <span>

#include "framework/interfaces/preconditioner.hpp"
#include "solvers/preconditioners/coloured_operator.hpp"
#include "solvers/preconditioners/ssor_operator.hpp"

namespace weft {

/// Block SSOR. In a reproducible run it sweeps by colours, and else in the order of the mesh.
class Ssor final : public Preconditioner {
 public:
  bool prepare(SystemRows& system) override { return !system.model().comm.any(!fold(system)); }
  bool is_reproducible() const override { return true; }
  void apply(std::span<const Vec3> residual, std::span<Vec3> result) override;

  /// Collective. Like `prepare`, but returns this rank's verdict alone, as `SsorOperator::pack`
  /// does.
  bool fold(SystemRows& system);
  /// Returns `use(operator)`, for the last matrix with this preconditioner folded into it.
  /// Iterating on that costs half as much as a product and an `apply`.
  template <class Use>
  auto with_folded(Use&& use) {
    return coloured_ ? use(*coloured_) : use(ordered_);
  }

 private:
  SsorOperator ordered_;
  std::optional<ColouredOperator> coloured_;
};

}  // namespace weft
