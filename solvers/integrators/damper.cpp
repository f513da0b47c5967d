#include "solvers/integrators/damper.hpp"

namespace weft {
namespace {

// A factor starts at the first of these, and grows by the second while its vertex swings. It is
// halved by each move that goes on in the same direction.
constexpr double first_factor = 2, growth = 4, least_factor = 0.5;
// Past this factor it grows slowly. Only a vertex under a heavy load needs more, since its contacts
// are far stiffer than its inertia.
constexpr double large_factor = 100, slow_growth = 1.25;

/// Whether a move goes back along the last one to within 45 degrees, by half of it to four times.
bool swings(const Vec3& move, const Vec3& last) {
  const double along = dot(move, last), now2 = squared_norm(move), last2 = squared_norm(last);
  return along < -last2 / 2 && along * along > now2 * last2 / 2 && now2 < 16 * last2;
}

}  // namespace

Damper::Damper(const Model& model, double least_move, double step)
    : model_(model),
      least_move_(least_move),
      step_(step),
      last_moves_(model.owned_count()),
      factors_(model.owned_count()) {}

void Damper::note(std::span<const Vec3> move, const ActiveSet& active) {
  active.for_each(model_.owned_count(), [&](LocalIndex v) {
    double& factor = factors_[v];
    if (squared_norm(move[v]) > least_move_ * least_move_ && swings(move[v], last_moves_[v])) {
      factor =
          std::max(std::clamp(growth * factor, first_factor, large_factor), slow_growth * factor);
    } else if (factor > 0 && dot(move[v], last_moves_[v]) > 0) {
      factor = factor < least_factor ? 0 : factor / 2;
    }
    last_moves_[v] = move[v];
  });
}

void Damper::add_to(Linearization& system) const {
  system.active.for_each(model_.owned_count(), [&](LocalIndex v) {
    if (factors_[v] > 0)
      system.elastic.diagonal(v) += Mat3::identity(factors_[v] * model_.mass[v] / (step_ * step_));
  });
}

}  // namespace weft
