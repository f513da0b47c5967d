#include "framework/model/rest_hinge.hpp"

namespace weft {
namespace {

/// One triangle's part of `RestHinge::tilt_slopes`.
Vec3 tilt_slopes(const Vec3& a, const Vec3& b, const Vec3& tip) {
  const Vec3 side = b - a;
  const double along = dot(tip - a, side) / dot(side, side);
  return norm(side) / norm(cross(side, tip - a)) * Vec3{1 - along, along, -1};
}

}  // namespace

LocalIndex vertex_across(const LocalMesh& mesh, const Triangle& triangle, int k) {
  if (triangle.neighbours[k] == no_index) return no_index;
  const Triangle& other = mesh.triangles[triangle.neighbours[k]];
  return other.vertices[3 - other.corner(triangle.vertices[k]) -
                        other.corner(triangle.vertices[(k + 1) % 3])];
}

namespace {

/// Whether a stitch leads from one of a triangle's corners to another, or to the opposite side, as
/// at the tip of a dart. The triangle then has next to no area, and so no normal to bend by.
bool is_sewn_shut(const Model& model, const Triangle& triangle) {
  if (model.stitching.lasting.empty()) return false;
  std::array<VertexId, 3> ids{};
  std::ranges::transform(triangle.vertices, ids.begin(),
                         [&](LocalIndex v) { return model.mesh.vertices[v].id; });
  return std::ranges::any_of(ids, [&](VertexId id) {
    return std::ranges::any_of(
        std::ranges::equal_range(model.stitching.lasting, id, {}, &EdgeStitch::vertex),
        [&](const EdgeStitch& stitch) {
          return std::ranges::count(ids, stitch.a) > 0 && std::ranges::count(ids, stitch.b) > 0;
        });
  });
}

}  // namespace

std::optional<RestHinge> rest_hinge(const Model& model, const Triangle& triangle, int k) {
  if (triangle.neighbours[k] == no_index) return std::nullopt;
  const Triangle& other = model.mesh.triangles[triangle.neighbours[k]];
  if (is_sewn_shut(model, triangle) || is_sewn_shut(model, other)) return std::nullopt;
  const int next = (k + 1) % 3, last = (k + 2) % 3;
  const int their_a = other.corner(triangle.vertices[k]),
            their_b = other.corner(triangle.vertices[next]);
  const int far = 3 - their_a - their_b;
  const Vec3 &a = triangle.rest[k], &b = triangle.rest[next];
  const bool is_cut = other.rest[their_a] != a || other.rest[their_b] != b;
  const auto bending_area = [&](const Triangle& t) {
    return model.is_rigid(t) ? 0 : t.rest_area();
  };
  const Vec3 mine = tilt_slopes(a, b, triangle.rest[last]),
             theirs = tilt_slopes(other.rest[their_a], other.rest[their_b], other.rest[far]);
  return RestHinge{
      {triangle.vertices[k], triangle.vertices[next], triangle.vertices[last], other.vertices[far]},
      is_cut ? 0 : hinge_angle(a, b, triangle.rest[last], other.rest[far]),
      norm(b - a),
      bending_area(triangle) + bending_area(other),
      {mine, theirs}};
}

}  // namespace weft
