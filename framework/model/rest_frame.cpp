#include "framework/model/rest_frame.hpp"

namespace weft {

RestFrame warp_frame(const Triangle& triangle, double grain) {
  const Vec3 a = triangle.rest[1] - triangle.rest[0], b = triangle.rest[2] - triangle.rest[0];
  const Vec3 normal = normalized(cross(a, b)), first = normalized(a), second = cross(normal, first);
  const auto& [p, q, r] = triangle.uv;
  const Vec2 s{q.x - p.x, q.y - p.y}, t{r.x - p.x, r.y - p.y};
  const double area = s.x * t.y - s.y * t.x;
  Vec3 u = area * (t.y * a - s.y * b), v = area * (s.x * b - t.x * a);
  if (!std::isnormal(area)) {
    u = std::abs(normal.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
    v = std::abs(normal.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  }
  const double angle =
      std::atan2(dot(u, second), dot(u, first)) + (dot(cross(u, v), normal) < 0 ? -grain : grain);
  RestFrame frame(triangle.rest);
  frame.turn_to({std::cos(angle), std::sin(angle)});
  return frame;
}

const Shrink* shrink_of(const Model& model, const Triangle& triangle) {
  const Object& cloth = model.object_of(triangle.vertices[0]);
  const RegionSpec* const region = model.region_with(cloth, triangle.regions, &RegionSpec::shrink);
  const std::optional<Shrink>& shrink =
      region != nullptr ? region->shrink : model.scene.cloths[cloth.spec].shrink;
  return shrink ? &*shrink : nullptr;
}

RestFrame rest_frame(const Model& model, const Triangle& triangle, double time) {
  RestFrame frame = warp_frame(triangle, model.scene.cloths[model.material_of(triangle)].grain);
  if (const Shrink* const shrink = shrink_of(model, triangle)) {
    const Vec2 factors = shrink->at(time);
    for (Vec2* gradient : {&frame.second, &frame.third})
      *gradient = {gradient->x / factors.x, gradient->y / factors.y};
  }
  return frame;
}

Vec2 stretches_of(const Model& model, const Triangle& triangle, double time,
                  const std::array<Vec3, 3>& corners) {
  const RestFrame frame = shrink_of(model, triangle) != nullptr ? rest_frame(model, triangle, time)
                                                                : RestFrame(triangle.rest);
  return Deformation(frame, corners[0], corners[1], corners[2]).stretches();
}

}  // namespace weft
