#include "solvers/wrinkles/height_patterns.hpp"

#include <algorithm>
#include <numbers>

namespace weft {
namespace {

constexpr std::array<Vec3, 9> directions{{{1, 0, 0},
                                          {0, 1, 0},
                                          {0, 0, 1},
                                          {1, 1, 0},
                                          {1, -1, 0},
                                          {1, 0, 1},
                                          {1, 0, -1},
                                          {0, 1, 1},
                                          {0, 1, -1}}};

/// Between pixels it is bilinear, and past the border it repeats.
double grey_at(const Image& image, double u, double v) {
  const double x = u * image.width - 0.5, y = (1 - v) * image.height - 0.5, s = x - std::floor(x),
               t = y - std::floor(y);
  const auto pixel = [&](double column, double row) -> double {
    const auto wrapped = [](double k, int count) {
      return (static_cast<int>(std::floor(k)) % count + count) % count;
    };
    return *image.at(wrapped(column, image.width), wrapped(row, image.height));
  };
  return std::lerp(std::lerp(pixel(x, y), pixel(x + 1, y), s),
                   std::lerp(pixel(x, y + 1), pixel(x + 1, y + 1), s), t);
}

}  // namespace

HeightPatterns::HeightPatterns(const Charts& charts, double size)
    : charts_(charts), given_size_(size) {
  for (std::int32_t t = 0; t < charts.guide().triangle_count(); ++t) {
    if (std::ranges::count(sizes_, size_for(t)) == 0) sizes_.push_back(size_for(t));
  }
}

double HeightPatterns::size_for(std::int32_t triangle) const {
  return given_size_ > 0 ? given_size_ : 100 * charts_.guide().fabric_of(triangle).thickness;
}

std::size_t HeightPatterns::count() const { return sizes_.size() * shape_count(); }

bool HeightPatterns::suits(std::size_t pattern, std::int32_t triangle) const {
  return sizes_[pattern / shape_count()] == size_for(triangle);
}

std::size_t HeightPatterns::shape_count() const {
  return charts_.guide().patterns.empty() ? directions.size() : charts_.guide().patterns.size();
}

double HeightPatterns::height(std::size_t pattern, const Place& place) const {
  const Guide& guide = charts_.guide();
  const double size = sizes_[pattern / shape_count()];
  pattern %= shape_count();
  if (!guide.patterns.empty()) {
    const auto& [a, b, c] = guide.mesh.uv[place.triangle];
    return size * grey_at(guide.patterns[pattern], dot(place.weights, {a.x, b.x, c.x}),
                          dot(place.weights, {a.y, b.y, c.y}));
  }
  const double wavenumber = 2 * std::numbers::pi / size;
  const Vec3 x = wavenumber * charts_.point(place);
  const double waviness =
      std::sin(dot(x, {0.11, 0.07, -0.09})) + std::sin(dot(x, {-0.05, 0.13, 0.08}));
  return std::sin(dot(x, normalized(directions[pattern])) + waviness) / wavenumber;
}

Planar HeightPatterns::gradient(std::size_t pattern, const Place& place) const {
  const double step = 1e-3 * sizes_[pattern / shape_count()];
  const auto slope = [&](const Planar& along) {
    const Vec3 change = charts_.weight_change(place.triangle, step * along);
    return (height(pattern, {place.triangle, place.weights + change}) -
            height(pattern, {place.triangle, place.weights - change})) /
           (2 * step);
  };
  return {slope(1), slope({0, 1})};
}

double squared_slope(const Deformation& f, const Planar& gradient) {
  return squared_norm(gradient.real() * f.v - gradient.imag() * f.u) /
         squared_norm(cross(f.u, f.v));
}

double area_keeping_factor(const Deformation& f, std::span<const Planar> gradients,
                           double at_rest) {
  const double area = norm(cross(f.u, f.v));
  if (!(area > 1e-3)) return 0;
  double wanted = 0;
  std::vector<double> slopes;
  for (const Planar& gradient : gradients) {
    wanted += std::sqrt(1 + at_rest * at_rest * dot(gradient, gradient)) / area;
    slopes.push_back(squared_slope(f, gradient));
  }
  // The area is concave in m^2, so Newton's method comes up to the root from 0.
  double square = 0;
  for (int iteration = 0; iteration < 50; ++iteration) {
    double lack = wanted, rate = 0;
    for (const double slope : slopes) {
      const double root = std::sqrt(1 + square * slope);
      lack -= root;
      rate += slope / (2 * root);
    }
    if (lack < 1e-12 * wanted || rate == 0) break;
    square += lack / rate;
  }
  return std::sqrt(square);
}

}  // namespace weft
