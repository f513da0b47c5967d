#include "cli/render/skin_image.hpp"

#include <algorithm>

#include "objects/appearance/shading.hpp"
#include "objects/appearance/skin_surface.hpp"

namespace weft {

SkinImage::SkinImage(const Studio& studio)
    : studio_(studio),
      nearness_(std::size_t{1} * studio.camera.width * studio.camera.height),
      colours_(nearness_.size()) {}

std::vector<std::pair<std::size_t, Place>> SkinImage::cover(const Mesh& mesh, const Patch& patch) {
  const Lens& camera = studio_.camera;
  std::vector<Place> places(nearness_.size(), {-1, {}});
  for (const std::int32_t t : patch.triangles) {
    // Columns, rows and nearness, with pixels centred on whole numbers.
    std::array<Vec3, 3> p = corners_of(mesh.triangles, mesh.points, t);
    for (Vec3& corner : p) {
      const Vec3 seen = camera.axes * (corner - camera.eye);
      corner = {(camera.width - 1) / 2.0 - camera.focal_length * seen.x / seen.z,
                (camera.height - 1) / 2.0 - camera.focal_length * seen.y / seen.z, -1 / seen.z};
    }
    const Vec3 low = max(min(min(p[0], p[1]), p[2]), {}),
               high = min(max(max(p[0], p[1]), p[2]),
                          {camera.width - 1.0, camera.height - 1.0, HUGE_VAL});
    const double area = cross(p[1] - p[0], p[2] - p[0]).z;
    if (!(low.z > 0 && low.x <= high.x && low.y <= high.y && std::isnormal(area))) continue;
    for (int row = static_cast<int>(low.y); row <= high.y; ++row) {
      for (int column = static_cast<int>(low.x); column <= high.x; ++column) {
        const Vec3 pixel{static_cast<double>(column), static_cast<double>(row), 0};
        Vec3 weights;
        for (int k = 0; k < 3; ++k)
          weights[k] = cross(p[(k + 1) % 3] - pixel, p[(k + 2) % 3] - pixel).z / area * p[k].z;
        const double nearness = weights.x + weights.y + weights.z;
        const std::size_t at = std::size_t{1} * row * camera.width + column;
        if (std::min({weights.x, weights.y, weights.z}) < -1e-6 * nearness ||
            nearness <= nearness_[at])
          continue;
        nearness_[at] = nearness;
        places[at] = {t, weights / nearness};
      }
    }
  }
  std::vector<std::pair<std::size_t, Place>> covered;
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (places[at].triangle >= 0) covered.emplace_back(at, places[at]);
  }
  return covered;
}

void SkinImage::add(const Mesh& mesh, std::span<const Vec3> rest, const Patch& patch) {
  const SkinLook& look = *patch.look.skin;
  const SkinSurface surface(mesh, rest.size() == mesh.points.size() ? rest : mesh.points, look);
  plain_ = 0.8 * *patch.look.colour;
  const Vec3 albedo = to_linear(*patch.look.colour);
  for (const auto& [pixel, place] : cover(mesh, patch)) {
    const Vec3 point = point_at(mesh, place), view = normalized(studio_.camera.eye - point);
    auto [normal, tint] = surface.at(place, 1 / (nearness_[pixel] * studio_.camera.focal_length));
    if (dot(area_vector(corners_of(mesh.triangles, mesh.points, place.triangle)), view) < 0)
      normal = -normal;
    Vec3 diffuse = Studio::ambient * Vec3{1, 1, 1};
    double highlight = 0;
    for (const Studio::Light& light : studio_.lights) {
      const double strength = light.at(point);
      // Scaled so that light from straight ahead shows the look's own colour.
      diffuse += strength * each_times(wrapped_shading(normal, light.direction, look.wrap),
                                       Vec3{1, 1, 1} + look.wrap);
      highlight += strength * skin_highlight(normal, light.direction, view);
    }
    colours_[pixel] =
        to_screen(each_times(each_times(albedo, tint), diffuse) + highlight * Vec3{1, 1, 1});
  }
}

}  // namespace weft
