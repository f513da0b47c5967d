#include "solvers/materials/hinge_angle.hpp"

namespace weft {

std::optional<RestHinge> rest_hinge(const Model& model, const Triangle& triangle, int k) {
  if (triangle.neighbours[k] == no_index) return std::nullopt;
  const Triangle& other = model.mesh.triangles[triangle.neighbours[k]];
  const int next = (k + 1) % 3, last = (k + 2) % 3;
  const int their_a = other.corner(triangle.vertices[k]),
            their_b = other.corner(triangle.vertices[next]);
  const int far = 3 - their_a - their_b;
  const Vec3 &a = triangle.rest[k], &b = triangle.rest[next];
  const bool seam = other.rest[their_a] != a || other.rest[their_b] != b;
  const auto bending_area = [&](const Triangle& t) {
    return model.is_rigid(t) ? 0 : t.rest_area();
  };
  return RestHinge{
      {triangle.vertices[k], triangle.vertices[next], triangle.vertices[last], other.vertices[far]},
      seam ? 0 : hinge_angle(a, b, triangle.rest[last], other.rest[far]),
      norm(b - a),
      bending_area(triangle) + bending_area(other)};
}

}  // namespace weft
