#pragma once

#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// The force that is out of balance at each free vertex, over the forces that the vertex bears: its
/// weight under standard gravity, and the normal forces of its contacts. A small Newton move does
/// not show that this is small, since friction that sticks and a barrier that is pressed hard are
/// both very stiff.
class Residual {
 public:
  explicit Residual(const Model& model);

  /// Collective. Returns the largest over the vertices in the system's active set.
  double measure(const Linearization& system) { return model_.comm.max(measure_own(system)); }
  /// Like `measure`, for this rank alone.
  double measure_own(const Linearization& system);
  /// Returns each owned vertex's residual in the last system. It means nothing outside the active
  /// set.
  std::span<const double> by_vertex() const { return values_; }

 private:
  const Model& model_;
  /// The part of what each vertex bears that never changes, in newtons; 0 unless it is free.
  std::vector<double> scales_;
  std::vector<double> values_;
};

/// Judges the residual of iterations whose moves are small.
class Balance {
 public:
  /// `speed` is the tolerance on moves, over the step. The limit is on the worst vertex, and most
  /// are a hundred times better. A small cloth is quick anyway, and gets a lower one.
  Balance(double speed, bool is_small_cloth)
      : limit_((is_small_cloth ? 0.05 : 2) * std::sqrt(speed / 0.01)) {}

  double limit() const { return limit_; }

  /// Whether the residual is within the limit, or has long stopped falling. Round-off, or a contact
  /// that comes and goes, can keep it up where no more iterations would help.
  bool is_enough(double residual, bool is_move_small) {
    if (!is_move_small) *this = Balance(limit_);
    if (residual <= limit_ || !is_move_small) return residual <= limit_;
    if (residual < lowest_ / 2 && idle_ < patience) {
      lowest_ = residual;
      idle_ = 0;
    }
    return ++idle_ > patience;
  }

 private:
  static constexpr int patience = 12;
  explicit Balance(double limit) : limit_(limit) {}

  double limit_, lowest_ = HUGE_VAL;
  int idle_ = 0;
};

}  // namespace weft
