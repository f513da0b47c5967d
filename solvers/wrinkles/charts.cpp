#include "solvers/wrinkles/charts.hpp"

#include <algorithm>

namespace weft {

Ball ball_around(const std::array<Vec3, 3>& corners) {
  const Vec3 centre = (corners[0] + corners[1] + corners[2]) / 3;
  return {centre, std::max({norm(corners[0] - centre), norm(corners[1] - centre),
                            norm(corners[2] - centre)})};
}

Charts::Charts(const Guide& guide) : guide_(guide), reached_(guide.rest.size()) {
  for (std::int32_t t = 0; t < guide.triangle_count(); ++t) {
    const Vec3 u = guide.rest[t][1] - guide.rest[t][0], v = guide.rest[t][2] - guide.rest[t][0];
    const Planar second = norm(u), third(dot(u, v) / norm(u), norm(cross(u, v)) / norm(u));
    Chart& chart =
        charts_.emplace_back(Chart{{second, third - second, -third}, {}, RestFrame(guide.rest[t])});
    std::ranges::transform(chart.frame.gradients(), chart.gradients.begin(),
                           [](const Vec2& g) { return Planar(g.x, g.y); });
    balls_.push_back(ball_around(corners_of(guide.mesh.triangles, guide.mesh.points, t)));
  }
}

Deformation Charts::deformation(std::int32_t t, std::span<const Vec3> x) const {
  const auto [a, b, c] = guide_.mesh.triangles[t];
  return {charts_[t].frame, x[a], x[b], x[c]};
}

Planar Charts::from_space(std::int32_t t, const Vec3& vector) const {
  const Vec3 u = to_space(t, 1), v = to_space(t, {0, 1});
  return {dot(u, vector) / (dot(u, u) + 1e-300), dot(v, vector) / (dot(v, v) + 1e-300)};
}

bool Charts::walk(Place& place, Planar& direction, double length) const {
  // A way that runs along an edge could cross it for ever.
  constexpr int most_crossings = 10000;
  constexpr double least_rate = 1e-9;
  for (int crossing = 0; crossing < most_crossings; ++crossing) {
    const Vec3 rate = weight_change(place.triangle, direction);
    double gone = length;
    int left_behind = -1;
    for (int k = 0; k < 3; ++k) {
      if (rate[k] >= -least_rate * norm(rate) || place.weights[k] + gone * rate[k] >= 0) continue;
      gone = std::max(0.0, -place.weights[k] / rate[k]);
      left_behind = k;
    }
    place.weights += gone * rate;
    length -= gone;
    if (left_behind < 0) return true;
    const int k = (left_behind + 1) % 3;
    const std::int32_t twin = guide_.adjacency.twins[3 * place.triangle + k];
    if (twin < 0) return false;
    direction *= -side(twin) * std::conj(side(3 * place.triangle + k));
    direction /= length_of(direction);
    const double share = std::clamp(place.weights[k], 0.0, 1.0);
    place = {twin / 3, {}};
    place.weights[twin % 3] = 1 - share;
    place.weights[(twin + 1) % 3] = share;
  }
  return false;
}

}  // namespace weft
