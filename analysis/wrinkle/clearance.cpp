#include "analysis/wrinkle/clearance.hpp"

#include <algorithm>
#include <optional>

#include "analysis/wrinkle/holders.hpp"
#include "framework/geometry/body.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/geometry/triangle_box.hpp"

namespace weft {
namespace {

using Corners = std::array<Vec3, 3>;

constexpr int projection_passes = 3;

/// Allows the points p with dot(normal, p) >= level.
struct Wall {
  Vec3 normal;
  double level;
};

/// The empty slab between two triangles. Its normal points to the first.
struct Slab {
  Vec3 normal;
  double low, high;
};

std::optional<Slab> slab_between(const Corners& a, const Corners& b) {
  Vec3 nearest{HUGE_VAL, 0, 0};
  const auto consider = [&](const Vec3& separation) {
    if (squared_norm(separation) < squared_norm(nearest)) nearest = separation;
  };
  for (int i = 0; i < 3; ++i) {
    consider(point_triangle(a[i], b[0], b[1], b[2]).separation);
    consider(-point_triangle(b[i], a[0], a[1], a[2]).separation);
    for (int j = 0; j < 3; ++j)
      consider(edge_edge(a[i], a[(i + 1) % 3], b[j], b[(j + 1) % 3]).separation);
  }
  const Vec3 normal = unit_or_zero(nearest), of_a = Mat3{a} * normal, of_b = Mat3{b} * normal;
  const Slab slab{normal, std::max({of_b.x, of_b.y, of_b.z}), std::min({of_a.x, of_a.y, of_a.z})};
  return slab.high > slab.low ? std::optional(slab) : std::nullopt;
}

/// Whether a wall lies over a triangle, and not to its side.
bool faces(const Vec3& normal, const Corners& triangle) {
  return std::abs(dot(normal, unit_or_zero(area_vector(triangle)))) > 0.7;
}

/// `reaches` has the furthest that any dense point of each coarse triangle is from its place.
std::vector<std::vector<Wall>> build_walls(const Guide& guide, const GuideFrame& frame,
                                           std::span<const double> reaches) {
  const Triangles triangles = guide.mesh.triangles;
  std::vector<Box> boxes(triangles.size());
  for (std::size_t t = 0; t < boxes.size(); ++t) {
    const Box box = box_around(corners_of(triangles, frame.x, static_cast<std::int64_t>(t)));
    const Vec3 room{reaches[t], reaches[t], reaches[t]};
    boxes[t] = {box.low - room, box.high + room};
  }
  const BoxTree tree(boxes);
  std::vector<std::vector<Wall>> walls(triangles.size());
  for (std::int32_t t = 0; t < std::ssize(walls); ++t) {
    const Corners own = corners_of(triangles, frame.x, t);
    tree.near(boxes[t], 0, [&](std::int32_t other) {
      const double both = reaches[t] + reaches[other];
      if (other >= t ||
          std::ranges::find_first_of(triangles[t], triangles[other]) != triangles[t].end())
        return;
      const std::optional<Slab> slab = slab_between(own, corners_of(triangles, frame.x, other));
      if (!slab || slab->high - slab->low > both) return;
      // Neighbours side by side in one sheet need no wall, and it would dent their wrinkles.
      if (guide.adjacency.parts[t] == guide.adjacency.parts[other] && !faces(slab->normal, own) &&
          !faces(slab->normal, corners_of(triangles, frame.x, other)))
        return;
      // Each gets room by its need, and they stay a thickness apart where they can.
      const double margin = std::min(guide.fabric_of(t).thickness, (slab->high - slab->low) / 2),
                   level = slab->low + (slab->high - slab->low - margin) * reaches[other] / both;
      walls[t].push_back({slab->normal, level + margin});
      walls[other].push_back({-slab->normal, -level});
    });
  }
  return walls;
}

}  // namespace

void keep_clear(const Comm& comm, const Guide& guide, const GuideFrame& frame, double clearance,
                DensePart& part) {
  Holders holders(guide.mesh);
  std::vector<double> reaches(guide.triangle_count());
  const auto base_of = [&](std::size_t v) {
    return blend(guide.mesh.triangles, frame.x, part.places[v]);
  };
  for (std::size_t v = 0; v < part.points.size(); ++v) {
    part.points[v] = stop_short_of(frame.body, base_of(v), part.points[v], clearance);
    for (const std::int32_t t : holders.of(part.places[v]))
      reaches[t] = std::max(reaches[t], norm(part.points[v] - base_of(v)));
  }
  comm.max_each(reaches);
  const std::vector<std::vector<Wall>> walls = build_walls(guide, frame, reaches);

  for (std::size_t v = 0; v < part.points.size(); ++v) {
    Vec3& point = part.points[v];
    const std::vector<std::int32_t>& triangles = holders.of(part.places[v]);
    const auto for_each_passed = [&](auto&& visit) {
      bool is_any = false;
      for (const std::int32_t t : triangles) {
        for (const auto& [normal, level] : walls[t]) {
          if (const double depth = level - dot(normal, point); depth > 0) {
            visit(normal, depth);
            is_any = true;
          }
        }
      }
      return is_any;
    };
    const Vec3 base = base_of(v);
    const Corners own = corners_of(guide.mesh.triangles, frame.x, part.places[v].triangle);
    const auto go_back = [&](const Vec3& normal, double depth) {
      if (depth > 1e-12)
        point += depth / std::max(depth, dot(normal, base - point)) * (base - point);
    };
    // A wrinkle that is pressed flat must lose its sideways shift too, or it would fold over. At a
    // wall to the side it may slide, which keeps its height. Only going back is sure to be enough.
    bool has_passed = true;
    for (int pass = 0; pass < projection_passes && has_passed; ++pass)
      has_passed = for_each_passed([&](const Vec3& normal, double depth) {
        if (faces(normal, own)) return go_back(normal, depth);
        point += depth * normal;
      });
    if (has_passed) for_each_passed(go_back);
  }
}

}  // namespace weft
