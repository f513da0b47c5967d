#include "framework/geometry/level_set.hpp"

#include <map>
#include <utility>

namespace weft {
namespace {

/// Moves a point along the gradient, but by no more than a cell.
Vec3 onto_surface(const std::function<double(const Vec3&)>& field, Vec3 point, double cell) {
  for (int pass = 0; pass < 2; ++pass) {
    const double value = field(point), h = 1e-3 * cell;
    Vec3 slope;
    for (int k = 0; k < 3; ++k) slope[k] = (field(point + h * Mat3::identity()[k]) - value) / h;
    if (std::abs(value) < cell / 2 * norm(slope)) point -= value / squared_norm(slope) * slope;
  }
  return point;
}

/// Where two inside nodes touch only across the diagonal of a face, the surface would touch itself.
/// This moves the shallower outside.
void part_diagonals(std::vector<double>& values, const std::array<std::int64_t, 3>& strides) {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::int64_t node = 0; node + strides[1] + strides[2] < std::ssize(values); ++node) {
      for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t u = strides[axis], v = strides[(axis + 1) % 3];
        std::array face{&values[node], &values[node + u + v], &values[node + u], &values[node + v]};
        if (*face[0] >= 0) std::ranges::reverse(face);
        if (*face[0] >= 0 || *face[1] >= 0 || *face[2] < 0 || *face[3] < 0) continue;
        *face[*face[0] > *face[1] ? 0 : 1] *= -1;
        has_changed = true;
      }
    }
  }
}

}  // namespace

Mesh level_set(const std::function<double(const Vec3&)>& field, const Box& box, double cell) {
  std::array<std::int64_t, 3> counts{};
  for (int k = 0; k < 3; ++k) counts[k] = std::llround(box.size()[k] / cell) + 1;
  const std::array<std::int64_t, 3> strides{1, counts[0], counts[0] * counts[1]};
  const auto index = [&](std::int64_t node, int axis) {
    return node / strides[axis] % counts[axis];
  };
  const auto point = [&](std::int64_t node) {
    Vec3 at = box.low;
    for (int k = 0; k < 3; ++k) at[k] += cell * static_cast<double>(index(node, k));
    return at;
  };
  std::vector<double> values(strides[2] * counts[2]);
  for (std::int64_t node = 0; node < std::ssize(values); ++node) values[node] = field(point(node));
  part_diagonals(values, strides);

  // Each edge that the surface cuts gives a quad, with a corner in each of its four cells.
  Mesh mesh;
  std::map<std::int64_t, VertexId> in_cell;
  std::vector<double> cuts;
  std::vector<std::array<VertexId, 4>> quads;
  for (std::int64_t node = 0; node < std::ssize(values); ++node) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t next = node + strides[axis], u = strides[(axis + 1) % 3],
                         v = strides[(axis + 2) % 3];
      if (index(node, axis) + 1 == counts[axis] || (values[node] < 0) == (values[next] < 0))
        continue;
      std::array<VertexId, 4>& quad = quads.emplace_back();
      for (int k = 0; const std::int64_t corner : {node - u - v, node - v, node, node - u}) {
        const VertexId id = quad[k++] =
            in_cell.try_emplace(corner, std::ssize(in_cell)).first->second;
        mesh.points.resize(in_cell.size());
        cuts.resize(in_cell.size());
        const Vec3 cut = point(node) +
                         values[node] / (values[node] - values[next]) * (point(next) - point(node));
        mesh.points[id] += (cut - mesh.points[id]) / ++cuts[id];
      }
      if (values[node] >= 0) std::swap(quad[1], quad[3]);
    }
  }
  for (Vec3& p : mesh.points) p = onto_surface(field, p, cell);
  for (auto quad : quads) {
    if (norm(mesh.points[quad[0]] - mesh.points[quad[2]]) >
        norm(mesh.points[quad[1]] - mesh.points[quad[3]]))
      std::ranges::rotate(quad, quad.begin() + 1);
    mesh.triangles.insert(mesh.triangles.end(),
                          {{quad[0], quad[1], quad[2]}, {quad[0], quad[2], quad[3]}});
  }
  return mesh;
}

}  // namespace weft
