#include "solvers/wrinkles/curves/bump_maps.hpp"

#include <algorithm>

#include "framework/geometry/distance.hpp"
#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// In texels.
constexpr double padding = 4;

struct Texel {
  float height = 0;
  std::array<float, 3> normal{0.5, 0.5, 1};
};

/// The corners of a triangle in columns and rows, where texels are centred on whole numbers.
std::array<Vec3, 3> on_texels(const std::array<Vec2, 3>& uv, int size) {
  std::array<Vec3, 3> corners;
  std::ranges::transform(uv, corners.begin(), [size](const Vec2& p) {
    return Vec3{p.x * size - 0.5, (1 - p.y) * size - 0.5, 0};
  });
  return corners;
}

/// For each texel of some rows, the closest place on a chart, if one is near.
std::vector<MeshSearch::Found> find_places(const Mesh& mesh, int size, const Blocks& rows) {
  std::vector<MeshSearch::Found> found(rows.size() * size);
  for (std::int32_t t = 0; t < std::ssize(mesh.uv); ++t) {
    const auto [a, b, c] = on_texels(mesh.uv[t], size);
    const Vec3 low = min(min(a, b), c), high = max(max(a, b), c);
    abandon_if_asked();
    for (auto row = std::max<std::int64_t>(rows.begin(), std::lround(low.y - padding));
         row <= std::min<std::int64_t>(rows.end() - 1, std::lround(high.y + padding)); ++row) {
      for (auto column = std::max(0L, std::lround(low.x - padding));
           column <= std::min(size - 1L, std::lround(high.x + padding)); ++column) {
        const auto [weights, offset] =
            point_triangle({static_cast<double>(column), static_cast<double>(row), 0}, a, b, c);
        MeshSearch::Found& known = found[(row - rows.begin()) * size + column];
        if (norm(offset) < std::min(known.distance, padding))
          known = {{t, {-weights[1], -weights[2], -weights[3]}}, norm(offset)};
      }
    }
  }
  return found;
}

Texel texel_at(const Mesh& mesh, const GuideSurface& surface, const Skeleton& skeleton,
               const Place& place, double full_height) {
  if (!skeleton.reaches(place.triangle)) return {};
  const auto& [a, b, c] = mesh.uv[place.triangle];
  const auto x = corners_of(mesh.triangles, surface.x(), place.triangle);
  const double sign = std::copysign(1.0, (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
  const Vec3 point = surface.point(place), normal = surface.normal(place);
  const Vec3 along_u = sign * ((c.y - a.y) * (x[1] - x[0]) - (b.y - a.y) * (x[2] - x[0]));
  const Vec3 first = unit_or_zero(along_u - dot(along_u, normal) * normal),
             second = sign * cross(normal, first);
  const double height = skeleton.height(place.triangle, point), step = 1e-3 * full_height;
  const auto slope = [&](const Vec3& along) {
    return (skeleton.height(place.triangle, point + step * along) -
            skeleton.height(place.triangle, point - step * along)) /
           (2 * step);
  };
  const Vec3 colour = 0.5 * (normalized(Vec3{-slope(first), -slope(second), 1}) + Vec3{1, 1, 1});
  return {
      static_cast<float>(height / full_height),
      {static_cast<float>(colour.x), static_cast<float>(colour.y), static_cast<float>(colour.z)}};
}

}  // namespace

std::map<std::string, Image> bump_maps(const Comm& comm, const Charts& charts,
                                       const GuideSurface& surface, const Skeleton& skeleton,
                                       int size, double full_height) {
  const Mesh& mesh = charts.guide().mesh;
  Mail<Texel> mail;
  stoppably(comm, "drawing the maps", [&] {
    for (const auto& [place, distance] : find_places(mesh, size, Blocks(comm, size))) {
      if (mail[0].size() % 1024 == 0) abandon_if_asked();
      mail[0].push_back(std::isfinite(distance)
                            ? texel_at(mesh, surface, skeleton, place, full_height)
                            : Texel{});
    }
  });
  const std::vector<Texel> texels = deliver(comm, std::move(mail));
  if (!comm.is_root()) return {};
  Image heights{size, size, 1}, normals{size, size, 3};
  for (std::size_t k = 0; k < texels.size(); ++k) {
    heights.values[k] = texels[k].height;
    std::ranges::copy(texels[k].normal, &normals.values[3 * k]);
  }
  return {{"height", std::move(heights)}, {"normal", std::move(normals)}};
}

}  // namespace weft
