#include "framework/geometry/adjacency.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Whichever way they run.
std::vector<std::int32_t> pair_sides(const Mesh& mesh) {
  std::vector<std::pair<std::uint64_t, std::int32_t>> sides(3 * mesh.triangles.size());
  for (std::int32_t side = 0; side < std::ssize(sides); ++side) {
    const std::uint64_t a = mesh.triangles[side / 3][side % 3],
                        b = mesh.triangles[side / 3][(side + 1) % 3];
    sides[side] = {std::min(a, b) << 32 | std::max(a, b), side};
  }
  std::ranges::sort(sides);
  std::vector<std::int32_t> twins(sides.size(), -1);
  for (std::size_t first = 0, last = 0; first < sides.size(); first = last) {
    while (last < sides.size() && sides[last].first == sides[first].first) ++last;
    if (last != first + 2) continue;
    twins[sides[first].second] = sides[first + 1].second;
    twins[sides[first + 1].second] = sides[first].second;
  }
  return twins;
}

bool run_alike(const Mesh& mesh, std::int32_t a, std::int32_t b) {
  return mesh.triangles[a / 3][a % 3] == mesh.triangles[b / 3][b % 3];
}

}  // namespace

void turn_over(Mesh& mesh, std::size_t triangle) {
  std::swap(mesh.triangles[triangle][1], mesh.triangles[triangle][2]);
  if (!mesh.uv.empty()) std::swap(mesh.uv[triangle][1], mesh.uv[triangle][2]);
}

Adjacency orient(Mesh& mesh) {
  Adjacency adjacency{pair_sides(mesh), std::vector<std::int32_t>(mesh.triangles.size(), -1)};
  auto& [twins, parts] = adjacency;
  std::vector<bool> is_turned(parts.size(), false);
  std::vector<std::int32_t> waiting;
  for (std::int32_t first = 0, count = 0; first < std::ssize(parts); ++first) {
    if (parts[first] >= 0) continue;
    parts[first] = count++;
    for (waiting = {first}; !waiting.empty();) {
      const std::int32_t t = waiting.back();
      waiting.pop_back();
      for (std::int32_t side = 3 * t; side < 3 * t + 3; ++side) {
        const std::int32_t twin = twins[side];
        if (twin < 0 || parts[twin / 3] >= 0) continue;
        parts[twin / 3] = parts[t];
        is_turned[twin / 3] = is_turned[t] != run_alike(mesh, side, twin);
        waiting.push_back(twin / 3);
      }
    }
  }
  for (std::size_t t = 0; t < parts.size(); ++t) {
    if (is_turned[t]) turn_over(mesh, t);
  }
  if (std::ranges::count(is_turned, true) > 0) twins = pair_sides(mesh);
  for (std::int32_t side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] >= 0 && run_alike(mesh, side, twins[side])) twins[side] = -1;
  }
  return adjacency;
}

std::vector<Vec3> vertex_normals(Triangles triangles, std::span<const Vec3> x) {
  std::vector<Vec3> normals(x.size());
  for (const auto& corners : triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3 u = x[corners[(k + 1) % 3]] - x[corners[k]],
                 v = x[corners[(k + 2) % 3]] - x[corners[k]];
      if (const double lengths = squared_norm(u) * squared_norm(v); lengths > 0)
        normals[corners[k]] += cross(u, v) / lengths;
    }
  }
  std::ranges::transform(normals, normals.begin(), unit_or_zero);
  return normals;
}

}  // namespace weft
