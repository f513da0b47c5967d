#include "solvers/wrinkles/curves/fold_law.hpp"

#include <algorithm>
#include <numbers>

#include "framework/core/smoothstep.hpp"

namespace weft {
namespace {

constexpr double pi = std::numbers::pi;
// What a half circle takes up.
constexpr double most_loss = 1 - 2 / pi;
// Rounding its feet shortens a fold by this much, times the blend and the tangent of half their
// angle. The factor is measured on straight folds.
constexpr double rounding_loss = 0.66;

/// The half-angle of an arc whose chord is shorter than it by a share `loss`.
double angle_for_loss(double loss) {
  double angle = std::sqrt(6 * loss);
  for (int k = 0; k < 3 && angle > 1e-3; ++k)
    angle -= (std::sin(angle) - (1 - loss) * angle) / (std::cos(angle) - (1 - loss));
  return angle;
}

/// The angle that exceeds its sine by this much.
double angle_for_excess(double excess) {
  double angle = std::cbrt(6 * excess);
  for (int k = 0; k < 3 && angle > 1e-3; ++k)
    angle -= (angle - std::sin(angle) - excess) / (1 - std::cos(angle));
  return angle;
}

/// The root makes the spacing of the folds nearly the same at any compression, as that of buckled
/// cloth is.
double usual_radius(double min_radius, double loss) {
  return std::clamp(min_radius * std::sqrt(most_loss / loss), min_radius, 10 * min_radius);
}

}  // namespace

Demand FoldLaw::demand(const StretchField::Stretch& stretch) const {
  const double shrinkage = std::max(0.0, 1 - stretch.smaller),
               contraction =
                   has_tension ? poisson * (stretch.larger - std::max(stretch.smaller, 1.0)) : 0;
  if (contraction > shrinkage) return {stretch, contraction, 4 * contraction / threshold, true};
  return {stretch, shrinkage, shrinkage / threshold, false};
}

double FoldLaw::spacing(const Demand& demand, double pulled_length) const {
  if (demand.is_from_tension) {
    const double natural = std::sqrt(2 * pi * pulled_length * thickness /
                                     std::sqrt(3 * (1 - poisson * poisson) * (demand.larger - 1)));
    return std::max(natural, 2.25 * min_radius);
  }
  const double loss = std::max(demand.amount, threshold);
  return std::max(3 * usual_radius(min_radius, loss) * angle_for_loss(std::min(loss, most_loss)),
                  2.25 * min_radius / (1 - loss));
}

FoldProfile FoldLaw::profile(const Demand& demand, double width, double life) const {
  const double weight = life * smoothstep(demand.strength - 1), loss = weight * demand.amount;
  if (demand.is_from_tension && loss > 0) {
    const double angle = angle_for_loss(std::min(1.5 * loss / (1 + 1.5 * loss), most_loss));
    // A faint fold would otherwise have a radius without bound.
    const double radius = std::min(width / (3 * std::sin(angle)), 10 * width);
    return {radius, radius * std::cos(angle), weight};
  }
  const double radius = usual_radius(min_radius, demand.amount + 1e-100),
               foot_angle = angle_for_excess(std::min(loss * width / (2 * radius), pi / 2 - 1)),
               excess = loss * width + weight * rounding_loss * blend * std::tan(foot_angle / 2);
  if (excess <= radius * (pi - 2))
    return {radius, radius * std::cos(angle_for_excess(excess / (2 * radius))), weight};
  return {std::max(min_radius, std::min(excess / (pi - 2), 0.45 * (1 - demand.amount) * width)), 0,
          weight};
}

}  // namespace weft
