#include "solvers/materials/shared_hinges.hpp"

#include "solvers/materials/hinge_angle.hpp"

namespace weft {

SharedHinges::Use SharedHinges::add(LocalIndex t, int k) {
  const Triangle& triangle = model_.mesh.triangles[t];
  if (triangle.neighbours[k] == no_index) return {};
  const LocalIndex lower = std::min(t, triangle.neighbours[k]);
  const Triangle& from = model_.mesh.triangles[lower];
  const int side =
      lower == t
          ? k
          : static_cast<int>(std::ranges::find(from.neighbours, t) - from.neighbours.begin());
  std::int32_t& number = numbers_[lower][side];
  if (number == 0) {
    const RestHinge hinge = *rest_hinge(model_, from, side);
    hinges_.push_back({hinge.vertices, hinge.angle});
    number = static_cast<std::int32_t>(hinges_.size());
  }
  return {number, lower != t && from.vertices[side] == triangle.vertices[k] ? -1.0F : 1.0F};
}

void SharedHinges::measure(std::span<const Vec3> x) {
  bends_.resize(hinges_.size() + 1);
  std::ranges::transform(hinges_, bends_.begin() + 1, [&](const Hinge& hinge) {
    const auto [a, b, c, d] = hinge.vertices;
    return hinge_angle(x[a], x[b], x[c], x[d]) - hinge.rest_angle;
  });
}

}  // namespace weft
