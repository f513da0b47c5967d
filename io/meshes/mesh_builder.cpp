#include "io/meshes/mesh_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "framework/core/error.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/meshes/mesh_faults.hpp"
#include "io/meshes/polygon.hpp"

namespace weft {
namespace {

constexpr std::size_t most_corners = 1024;

}  // namespace

void MeshBuilder::add_point(const Vec3& point, std::int64_t line) {
  if (!is_usable(point)) fail(line, unusable_point(point_count() + first_number_, point));
  if (mesh_.points.size() % 4096 == 0) abandon_if_asked();
  mesh_.points.push_back(point);
}

void MeshBuilder::add_polygon(std::span<const VertexId> vertices, std::span<const Vec2> uv,
                              std::int64_t line) {
  if (polygons_.size() % 4096 == 0) abandon_if_asked();
  polygons_.push_back({corners_.size(), line});
  if (vertices.size() < 3 || vertices.size() > most_corners) {
    fail_at(polygons_.size() - 1, fmt::format("this face has {} corners; give it from 3 to {}",
                                              vertices.size(), most_corners));
  }
  if (!uv.empty()) {
    corner_uv_.resize(corners_.size());
    std::ranges::transform(uv, std::back_inserter(corner_uv_), usable_uv);
  }
  corners_.insert(corners_.end(), vertices.begin(), vertices.end());
}

Mesh MeshBuilder::finish(MeshUse use) {
  if (polygons_.empty()) fail(0, "there are no faces; export the mesh with its faces");
  if (!corner_uv_.empty()) corner_uv_.resize(corners_.size());
  for (std::size_t polygon = 0; polygon < polygons_.size(); ++polygon) triangulate(polygon);
  if (use == MeshUse::cloth) {
    abandon_if_asked();
    check_shapes();
    check_edges();
  }
  return std::move(mesh_);
}

void MeshBuilder::fail(std::int64_t line, const std::string& problem) const {
  throw InputError(line > 0 ? fmt::format("{}:{}: {}", file_, line, problem)
                            : file_ + ": " + problem);
}

std::string MeshBuilder::place_of(std::size_t polygon) const {
  return polygons_[polygon].line > 0 ? fmt::format("line {}", polygons_[polygon].line)
                                     : fmt::format("face {}", polygon);
}

void MeshBuilder::fail_at(std::size_t polygon, const std::string& problem) const {
  fail(polygons_[polygon].line,
       polygons_[polygon].line > 0 ? problem : place_of(polygon) + ": " + problem);
}

void MeshBuilder::triangulate(std::size_t polygon) {
  const std::size_t first = polygons_[polygon].first;
  const std::size_t end =
      polygon + 1 < polygons_.size() ? polygons_[polygon + 1].first : corners_.size();
  const auto vertices = std::span(corners_).subspan(first, end - first);
  for (const VertexId v : vertices) {
    if (v >= 0 && v < point_count()) continue;
    fail_at(polygon, missing_vertex(v + first_number_, point_count()));
  }
  const auto add = [&](const std::array<int, 3>& t) {
    mesh_.triangles.push_back({vertices[t[0]], vertices[t[1]], vertices[t[2]]});
    polygon_of_.push_back(polygon);
    if (!corner_uv_.empty())
      mesh_.uv.push_back(
          {corner_uv_[first + t[0]], corner_uv_[first + t[1]], corner_uv_[first + t[2]]});
  };
  if (vertices.size() == 3) {
    add({0, 1, 2});
    return;
  }
  std::vector<Vec3> points;
  for (const VertexId v : vertices) points.push_back(mesh_.points[v]);
  std::ranges::for_each(triangulate_polygon(points), add);
}

void MeshBuilder::check_shapes() const {
  std::vector<std::pair<std::array<VertexId, 3>, std::size_t>> sorted;
  for (std::size_t t = 0; t < mesh_.triangles.size(); ++t) {
    std::array<VertexId, 3> corners = mesh_.triangles[t];
    const auto [a, b, c] = corners;
    if (is_degenerate(mesh_.points[a], mesh_.points[b], mesh_.points[c]))
      fail_at(polygon_of_[t],
              degenerate_triangle(a + first_number_, b + first_number_, c + first_number_));
    std::ranges::sort(corners);
    sorted.emplace_back(corners, t);
  }
  std::ranges::sort(sorted);
  const auto twin =
      std::ranges::adjacent_find(sorted, {}, [](const auto& entry) { return entry.first; });
  if (twin == sorted.end()) return;
  fail_at(polygon_of_[(twin + 1)->second], repeated_triangle(place_of(polygon_of_[twin->second])));
}

void MeshBuilder::check_edges() const {
  std::vector<std::tuple<VertexId, VertexId, std::size_t>> sides;
  sides.reserve(3 * mesh_.triangles.size());
  for (std::size_t t = 0; t < mesh_.triangles.size(); ++t) {
    for (int k = 0; k < 3; ++k) {
      const VertexId a = mesh_.triangles[t][k], b = mesh_.triangles[t][(k + 1) % 3];
      sides.emplace_back(std::min(a, b), std::max(a, b), polygon_of_[t]);
    }
  }
  std::ranges::sort(sides);
  for (std::size_t i = 2; i < sides.size(); ++i) {
    const auto [a, b, polygon] = sides[i];
    if (std::get<0>(sides[i - 2]) != a || std::get<1>(sides[i - 2]) != b) continue;
    fail_at(polygon,
            crowded_edge(a + first_number_, b + first_number_, place_of(std::get<2>(sides[i - 2])),
                         place_of(std::get<2>(sides[i - 1]))));
  }
}

}  // namespace weft
