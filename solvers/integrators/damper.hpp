#pragma once

#include "framework/algebra/linearization.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// Stiffens the Newton system at vertices whose moves go to and fro. Contact and friction are
/// renewed between iterations, so a vertex on the edge of a contact can swing between two states
/// for ever, although each move lowers the energy of its own iteration. The added stiffness has no
/// force, so it does not change the solution.
class Damper {
 public:
  /// Swings shorter than `least_move`, in metres, are left alone. `step` is the time step.
  Damper(const Model& model, double least_move, double step);

  /// Compares a move with each active vertex's last one.
  void note(std::span<const Vec3> move, const ActiveSet& active);
  void add_to(Linearization& system) const;

 private:
  const Model& model_;
  double least_move_, step_;
  std::vector<Vec3> last_moves_;
  /// Each owned vertex's added stiffness, over that of its inertia.
  std::vector<double> factors_;
};

}  // namespace weft
