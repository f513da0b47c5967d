#pragma once

#include <span>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"

namespace weft {

/// Open curves, each through a run of points.
struct Lines {
  std::vector<Vec3> points;
  /// Line k runs from point `starts[k]` to the one before `starts[k + 1]`.
  std::vector<VertexId> starts{0};

  std::size_t count() const { return starts.size() - 1; }
  std::span<const Vec3> operator[](std::size_t k) const {
    return std::span(points).subspan(starts[k], starts[k + 1] - starts[k]);
  }
  void add(std::span<const Vec3> line) {
    points.insert(points.end(), line.begin(), line.end());
    starts.push_back(std::ssize(points));
  }
};

double length_of(std::span<const Vec3> line);
/// The point at a distance along a line, or the nearer end.
Vec3 point_along(std::span<const Vec3> line, double distance);
/// The first `length` of a line, in `pieces` of equal length along it.
std::vector<Vec3> resample(std::span<const Vec3> line, double length, int pieces);

/// Takes a vector along on the least turn from one unit vector to another.
inline Vec3 transport(const Vec3& vector, const Vec3& from, const Vec3& to) {
  const double sum = 1 + dot(from, to);
  return sum > 1e-12 ? vector - dot(vector, to) / sum * (from + to) : vector;
}

/// For each piece of a line, a unit vector across it. They have no twist.
std::vector<Vec3> untwisted_directors(std::span<const Vec3> line);

}  // namespace weft
