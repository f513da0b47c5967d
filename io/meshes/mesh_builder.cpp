#include "io/meshes/mesh_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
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
  polygons_.push_back({corners_.size(), line, face_groups_});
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

void MeshBuilder::add_line(std::span<const VertexId> vertices, std::int64_t line) {
  for (std::size_t k = 1; k < vertices.size(); ++k)
    pieces_.push_back({vertices[k - 1], vertices[k], line});
}

std::uint32_t MeshBuilder::group_bit(std::string_view name) {
  if (groups_.empty() || name.empty()) return 0;
  const std::string word = lower_case(name);
  if (offered_.size() < 300 && std::ranges::count(offered_, word) == 0) offered_.push_back(word);
  const auto found = std::ranges::find(groups_, word);
  const std::uint32_t bit = found == groups_.end() ? 0 : 1U << (found - groups_.begin());
  found_groups_ |= bit;
  return bit;
}

void MeshBuilder::add_to_groups(VertexId vertex, std::uint32_t bits) {
  if (bits == 0) return;
  point_groups_.resize(std::max<std::size_t>(point_groups_.size(), vertex + 1));
  point_groups_[vertex] |= bits;
}

void MeshBuilder::require_groups() const {
  for (std::size_t k = 0; k < groups_.size(); ++k) {
    if ((found_groups_ >> k & 1U) != 0) continue;
    fail(0,
         fmt::format("there is no group '{}'; {}", printable(groups_[k]),
                     offered_.empty() ? "export the mesh with its groups, materials or point arrays"
                                      : printable(suggestion(groups_[k], offered_))));
  }
}

void MeshBuilder::add_wires() {
  mesh_.uv.clear();
  for (const auto [a, b, line] : pieces_) {
    for (const VertexId v : {a, b}) {
      if (v < 0 || v >= point_count()) fail(line, missing_vertex(v + first_number_, point_count()));
    }
    mesh_.triangles.push_back({a, b, b});
  }
  std::vector<bool> is_used(point_count());
  for (const auto& [a, b, c] : mesh_.triangles) is_used[a] = is_used[b] = is_used[c] = true;
  for (VertexId v = 0; v < point_count(); ++v) {
    if (!is_used[v]) mesh_.triangles.push_back({v, v, v});
  }
}

Mesh MeshBuilder::finish() {
  if (polygons_.empty() && !(wants_lines() && point_count() > 0))
    fail(0, fmt::format("there are no faces; export the mesh with its faces{}",
                        use_ == MeshUse::surface && point_count() > 0
                            ? ", or give an obstacle of lines and points a radius"
                            : ""));
  require_groups();
  point_groups_.resize(groups_.empty() ? 0 : point_count());
  if (!corner_uv_.empty()) corner_uv_.resize(corners_.size());
  for (std::size_t polygon = 0; polygon < polygons_.size(); ++polygon) triangulate(polygon);
  if (wants_lines()) add_wires();
  if (use_ == MeshUse::cloth) {
    abandon_if_asked();
    check_shapes();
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
    const auto bits = [&](int k) {
      return polygons_[polygon].groups | point_groups_[vertices[t[k]]];
    };
    if (!groups_.empty()) mesh_.groups.push_back({bits(0), bits(1), bits(2)});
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

}  // namespace weft
