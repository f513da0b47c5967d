#include "framework/geometry/lines.hpp"

#include <algorithm>

namespace weft {

double length_of(std::span<const Vec3> line) {
  double length = 0;
  for (std::size_t k = 1; k < line.size(); ++k) length += norm(line[k] - line[k - 1]);
  return length;
}

Vec3 point_along(std::span<const Vec3> line, double distance) {
  return resample(line, std::max(distance, 0.0), 1).back();
}

std::vector<Vec3> resample(std::span<const Vec3> line, double length, int pieces) {
  std::vector<Vec3> points{line.front()};
  double passed = 0;
  for (std::size_t k = 1; k < line.size(); ++k) {
    const Vec3 piece = line[k] - line[k - 1];
    const double size = norm(piece);
    while (size > 0 && std::ssize(points) <= pieces) {
      const double share = (length * static_cast<double>(points.size()) / pieces - passed) / size;
      if (share > 1) break;
      points.push_back(line[k - 1] + share * piece);
    }
    passed += size;
  }
  points.resize(pieces + 1, line.back());
  return points;
}

std::vector<Vec3> untwisted_directors(std::span<const Vec3> line) {
  std::vector<Vec3> directors;
  Vec3 last = normalized(line[1] - line[0]), director = perpendicular(last);
  for (std::size_t k = 1; k < line.size(); ++k) {
    const Vec3 tangent = normalized(line[k] - line[k - 1]);
    director = transport(director, last, tangent);
    directors.push_back(director);
    last = tangent;
  }
  return directors;
}

}  // namespace weft
