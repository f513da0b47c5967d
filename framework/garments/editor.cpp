#include "framework/garments/editor.hpp"

#include <fmt/format.h>

#include "framework/geometry/distance.hpp"
#include "framework/geometry/place.hpp"

namespace weft {
namespace {

Vec3 flat(const Vec3& rest) { return {rest.x, rest.y, 0}; }

void copy_corner(const TriangleRecord& from, std::int64_t corner, TriangleRecord& to,
                 std::int64_t place) {
  to.vertices[place % 3] = from.vertices[corner % 3];
  to.rest[place % 3] = from.rest[corner % 3];
  to.uv[place % 3] = from.uv[corner % 3];
}

}  // namespace

std::vector<TriangleId> PatternEditor::select(int panel, const Polygon& region) const {
  std::vector<TriangleId> found;
  for (const TriangleRecord& t : mesh_.triangles) {
    if (t.panel != panel) continue;
    const Polygon corners{flat(t.rest[0]), flat(t.rest[1]), flat(t.rest[2])};
    if (region.size() == 1 ? encloses(corners, region[0])
                           : encloses(region, (corners[0] + corners[1] + corners[2]) / 3))
      found.push_back(t.id);
  }
  return found;
}

std::int64_t PatternEditor::nearest_side(int panel, const Vec3& near) const {
  std::int64_t best = -1;
  double least = HUGE_VAL;
  for (std::int64_t side = 0; side < 3 * std::ssize(mesh_.triangles); ++side) {
    const TriangleRecord& t = mesh_.triangles[side / 3];
    const Vec3 a = flat(t.rest[side % 3]), b = flat(t.rest[(side + 1) % 3]);
    const double distance = norm(point_edge(near, a, b).separation);
    if (t.panel != panel || distance >= std::min(least, norm(b - a))) continue;
    least = distance;
    best = side;
  }
  if (best < 0)
    throw InputError(fmt::format("the panel has no fabric at ({:.4g}, {:.4g}) m; move the point",
                                 near.x, near.y));
  return best;
}

PatternEditor::Edge PatternEditor::ends(std::int64_t side) const {
  const auto& corners = mesh_.triangles[side / 3].vertices;
  return {corners[side % 3], corners[(side + 1) % 3]};
}

std::vector<std::int64_t> PatternEditor::sides_on(const Edge& edge) const {
  std::vector<std::int64_t> sides;
  for (std::int64_t side = 0; side < 3 * std::ssize(mesh_.triangles); ++side) {
    if (std::ranges::is_permutation(ends(side), edge)) sides.push_back(side);
  }
  return sides;
}

VertexId PatternEditor::halve(const Edge& edge) {
  const VertexId middle = mesh_.vertex_count++;
  mesh_.vertices.push_back(
      {middle, 0.5 * (mesh_.vertices[edge[0]].rest + mesh_.vertices[edge[1]].rest)});
  for (const std::int64_t side : sides_on(edge)) {
    TriangleRecord &first = mesh_.triangles[side / 3], second = first;
    const std::int64_t a = side % 3, b = (side + 1) % 3;
    first.vertices[b] = middle;
    first.rest[b] = 0.5 * (second.rest[a] + second.rest[b]);
    first.uv[b] = {(second.uv[a].x + second.uv[b].x) / 2, (second.uv[a].y + second.uv[b].y) / 2};
    copy_corner(first, b, second, a);
    second.id = mesh_.triangle_count++;
    mesh_.triangles.push_back(second);
  }
  return middle;
}

void PatternEditor::split(int panel, const Vec3& near) {
  const Edge edge = ends(nearest_side(panel, near));
  history_.push_back(mesh_);
  const Joins joins(mesh_.stitching.stitches);
  const auto welded = [&](const Edge& e) { return Edge{joins.group(e[0]), joins.group(e[1])}; };
  const VertexId middle = halve(edge);
  for (std::int64_t side = 0; side < 3 * mesh_.triangle_count; ++side) {
    const Edge other = ends(side);
    if (!std::ranges::is_permutation(welded(other), welded(edge))) continue;
    const auto seam = std::ranges::find_if(mesh_.stitching.stitches, [&](const Stitch& s) {
                        return std::ranges::count(edge, s.a) + std::ranges::count(edge, s.b) > 0;
                      })->row;
    mesh_.stitching.stitches.push_back({middle, halve(other), seam});
    return;
  }
}

void PatternEditor::flip(int panel, const Vec3& near) {
  const std::vector<std::int64_t> sides = sides_on(ends(nearest_side(panel, near)));
  if (sides.size() != 2) throw InputError("this edge is on a seam or a border; flip an inner one");
  const TriangleRecord &first = mesh_.triangles[sides[0] / 3],
                       &second = mesh_.triangles[sides[1] / 3];
  TriangleRecord a = first, b = second;
  copy_corner(second, sides[1] + 2, a, sides[0] + 1);
  copy_corner(first, sides[0] + 2, b, sides[1] + 1);
  const Vec3 before = area_vector(first.rest);
  if (std::min(dot(area_vector(a.rest), before), dot(area_vector(b.rest), before)) <
      1e-3 * squared_norm(before))
    throw InputError("a flip of this edge would fold its triangles over; flip another");
  history_.push_back(mesh_);
  mesh_.triangles[a.id] = a;
  mesh_.triangles[b.id] = b;
}

void PatternEditor::remove(const std::vector<TriangleId>& triangles) {
  if (triangles.empty() || std::ssize(triangles) >= mesh_.triangle_count)
    throw InputError("this selects no triangle, or all of them; move it");
  history_.push_back(mesh_);
  for (const TriangleId id : triangles) mesh_.triangles.at(id).id = -1;
  std::erase_if(mesh_.triangles, [](const TriangleRecord& t) { return t.id < 0; });
  renumber();
}

void PatternEditor::renumber() {
  std::vector<VertexId> numbers(mesh_.vertices.size(), -1);
  for (const TriangleRecord& t : mesh_.triangles) {
    for (const VertexId v : t.vertices) numbers[v] = 0;
  }
  std::erase_if(mesh_.vertices, [&](const Vertex& vertex) { return numbers[vertex.id] < 0; });
  mesh_.vertex_count = mesh_.triangle_count = 0;
  for (Vertex& vertex : mesh_.vertices) vertex.id = numbers[vertex.id] = mesh_.vertex_count++;
  for (TriangleRecord& t : mesh_.triangles) {
    t.id = mesh_.triangle_count++;
    for (VertexId& v : t.vertices) v = numbers[v];
  }
  auto& [stitches, tacks, since, lasting] = mesh_.stitching;
  for (Stitch& stitch : stitches) stitch = {numbers[stitch.a], numbers[stitch.b], stitch.row};
  for (Tack& held : tacks) held.vertex = numbers[held.vertex];
  std::erase_if(stitches, [](const Stitch& stitch) { return stitch.a < 0 || stitch.b < 0; });
  std::erase_if(tacks, [](const Tack& held) { return held.vertex < 0; });
}

void PatternEditor::tack(int panel, const Vec3& near, const std::optional<Vec3>& to) {
  const std::int64_t side = nearest_side(panel, near);
  const auto& rest = mesh_.triangles[side / 3].rest;
  const VertexId vertex = ends(
      side)[norm(flat(rest[side % 3]) - near) <= norm(flat(rest[(side + 1) % 3]) - near) ? 0 : 1];
  history_.push_back(mesh_);
  mesh_.stitching.tacks.push_back({vertex, to.value_or(mesh_.vertices[vertex].rest)});
}

void PatternEditor::undo() {
  if (history_.empty()) throw InputError("there is no edit to undo; remove this");
  mesh_ = std::move(history_.back());
  history_.pop_back();
}

void PatternEditor::apply(const TriangleEdit& edit) {
  using Kind = TriangleEdit::Kind;
  try {
    if (edit.kind == Kind::split) split(edit.panel, edit.at.at(0));
    if (edit.kind == Kind::flip) flip(edit.panel, edit.at.at(0));
    if (edit.kind == Kind::remove) remove(select(edit.panel, edit.at));
    if (edit.kind == Kind::pin) tack(edit.panel, edit.at.at(0), std::nullopt);
    if (edit.kind == Kind::drag) tack(edit.panel, edit.at.at(0), edit.to);
    if (edit.kind == Kind::undo) undo();
  } catch (const InputError& error) {
    throw InputError(edit.place + ": " + error.what());
  }
}

}  // namespace weft
