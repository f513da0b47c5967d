#include "analysis/compare/picture.hpp"

#include <algorithm>

#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/transform.hpp"

namespace weft {
namespace {

// Of the longer side, in samples, of which a pixel has two by two.
constexpr int longest = 880;
constexpr Vec3 cloth_colour{0.5, 0.68, 0.9}, body_colour{0.8, 0.8, 0.8}, no_error{1, 1, 1},
    full_error{0.8, 0.08, 0.08};

struct Canvas {
  Image image;
  std::vector<double> depths;

  Canvas(int width, int height)
      : image{width, height, 3}, depths(image.values.size() / 3, -HUGE_VAL) {
    std::ranges::fill(image.values, 1);
  }

  /// The corners are in samples. `colour_at` takes their weights.
  template <class ColourAt>
  void fill(const std::array<Vec3, 3>& corners, ColourAt colour_at) {
    const auto& [a, b, c] = corners;
    const double area = cross(b - a, c - a).z;
    const Vec3 last{image.width - 1.0, image.height - 1.0, 0},
        low = min(last, max({}, min(min(a, b), c))), high = max({}, min(last, max(max(a, b), c)));
    for (auto row = static_cast<int>(low.y); row <= high.y && area != 0; ++row) {
      for (auto column = static_cast<int>(low.x); column <= high.x; ++column) {
        const Vec3 p{static_cast<double>(column), static_cast<double>(row), 0};
        const Vec3 weights =
            Vec3{cross(b - p, c - p).z, cross(c - p, a - p).z, cross(a - p, b - p).z} / area;
        double& depth = depths[std::size_t{1} * row * image.width + column];
        if (!(std::min({weights.x, weights.y, weights.z}) >= -1e-9 &&
              dot(weights, {a.z, b.z, c.z}) > depth))
          continue;
        depth = dot(weights, {a.z, b.z, c.z});
        const Vec3 colour = colour_at(weights);
        for (int k = 0; k < 3; ++k) image.at(column, row)[k] = static_cast<float>(colour[k]);
      }
    }
  }
};

/// Two low lights, so that folds show whichever way they run, on whichever face is seen.
double brightness(Vec3 normal) {
  normal = unit_or_zero(normal.z < 0 ? -normal : normal);
  return 0.25 + 0.85 * std::max(0.0, dot(normal, {-0.45, -0.75, 0.48})) +
         0.35 * std::max(0.0, dot(normal, {-0.8, 0.3, 0.52}));
}

Image halved(const Image& image) {
  Image half{image.width / 2, image.height / 2, 3};
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      for (int k = 0; k < 3; ++k) half.at(column / 2, row / 2)[k] += image.at(column, row)[k] / 4;
    }
  }
  return half;
}

}  // namespace

Camera::Camera(const Mesh& subject, double azimuth, double elevation) {
  const Vec3 level{std::sin(radians(azimuth)), -std::cos(radians(azimuth)), 0},
      right = cross({0, 0, 1}, level);
  const Vec3 back = rotation(right, -radians(elevation)) * level;
  axes_ = {{right, cross(right, back), back}};
  Mesh turned = subject;
  for (Vec3& p : turned.points) p = axes_ * p;
  const Box box = extent_of(turned);
  const double size = std::max({box.size().x, box.size().y, 1e-100});
  centre_ = box.centre();
  pixels_per_metre_ = 0.9 * longest / size;
  width_ = 2 * static_cast<int>(longest * (0.05 + 0.45 * box.size().x / size));
  height_ = 2 * static_cast<int>(longest * (0.05 + 0.45 * box.size().y / size));
}

std::array<Vec3, 3> Camera::seen(const Mesh& mesh, std::int64_t triangle) const {
  auto corners = corners_of(mesh.triangles, mesh.points, triangle);
  for (Vec3& p : corners)
    p = pixels_per_metre_ * (axes_ * p - centre_) + Vec3{width_ / 2.0, height_ / 2.0, 0};
  return corners;
}

std::vector<Vec3> Camera::normal_map(const Shape& cloth) const {
  Canvas canvas(width_ / 2, height_ / 2);
  const Mesh& mesh = cloth.mesh();
  for (std::int32_t t = 0; t < std::ssize(mesh.triangles); ++t) {
    const auto [a, b, c] = seen(mesh, t);
    canvas.fill({a / 2, b / 2, c / 2}, [&](const Vec3& weights) {
      return blend(mesh.triangles, cloth.normals, {t, weights});
    });
  }
  std::vector<Vec3> normals(canvas.depths.size());
  for (std::size_t pixel = 0; pixel < normals.size(); ++pixel) {
    const float* const values = &canvas.image.values[3 * pixel];
    if (std::isfinite(canvas.depths[pixel])) normals[pixel] = {values[0], values[1], values[2]};
  }
  return normals;
}

Image Camera::draw(const Shape& cloth, const Mesh& body, std::span<const double> shares) const {
  Canvas canvas(width_, height_);

  for (std::int64_t t = 0; t < std::ssize(body.triangles); ++t) {
    const Vec3 colour = brightness(area_vector(seen(body, t))) * body_colour;
    canvas.fill(seen(body, t), [&](const Vec3&) { return colour; });
  }
  const Mesh& mesh = cloth.mesh();
  for (std::int32_t t = 0; t < std::ssize(mesh.triangles); ++t) {
    const auto& corners = mesh.triangles[t];
    canvas.fill(seen(mesh, t), [&](const Vec3& weights) {
      const double light = brightness(axes_ * blend(mesh.triangles, cloth.normals, {t, weights}));
      if (shares.empty()) return light * cloth_colour;
      const double share =
          std::min(1.0, dot(weights, {shares[corners[0]], shares[corners[1]], shares[corners[2]]}));
      return (0.6 + 0.35 * light) * (no_error + share * (full_error - no_error));
    });
  }
  return halved(canvas.image);
}

}  // namespace weft
