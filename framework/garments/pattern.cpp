#include "framework/garments/pattern.hpp"

namespace weft {

double PanelEdge::length() const {
  double sum = 0;
  for (std::size_t k = 1; k < points.size(); ++k) sum += norm(points[k] - points[k - 1]);
  return sum;
}

Vec3 PanelEdge::at(double distance) const {
  for (std::size_t k = 1; k < points.size(); ++k) {
    const double step = norm(points[k] - points[k - 1]);
    if (distance < step)
      return points[k - 1] + std::max(0.0, distance) / step * (points[k] - points[k - 1]);
    distance -= step;
  }
  return points.back();
}

Vec3 Panel::position(const Vec3& flat) const {
  if (wrap == 0) return placement({flat.x, -lift, flat.y});
  const double angle = flat.x / (wrap + lift);
  return placement({(wrap + lift) * std::sin(angle), -(wrap + lift) * std::cos(angle), flat.y});
}

}  // namespace weft
