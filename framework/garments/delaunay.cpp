#include "framework/garments/delaunay.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "framework/geometry/distance.hpp"
#include "framework/geometry/transform.hpp"
#include "framework/geometry/triangulation.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

constexpr double least_degrees = 25.2;
// Of a triangle's circumcircle, over the edge length. An equilateral one has 0.58.
constexpr double largest_radius = 0.8;
constexpr int most_sweeps = 60;
// In a sliver, the circle of every triangle takes in the whole rim.
constexpr int most_blocked_sides = 32;

double angle_at(const Vec3& tip, const Vec3& a, const Vec3& b) {
  return std::atan2(norm(cross(a - tip, b - tip)), dot(a - tip, b - tip));
}

Box extent_of(const std::vector<std::vector<RimPoint>>& rims) {
  Box extent;
  for (const auto& rim : rims) {
    for (const RimPoint& corner : rim) extent.add(corner.point);
  }
  return extent;
}

class Filler {
 public:
  Filler(const std::vector<std::vector<RimPoint>>& rims, double edge,
         const std::vector<bool>& are_lines_closed)
      : edge_(edge),
        extent_(extent_of(rims)),
        mesh_(extent_),
        is_sewn_(Triangulation::first_point, false) {
    for (const auto& rim : rims) {
      for (const auto& [point, is_sewn] : rim) {
        abandon_if_asked();
        mesh_.insert(point);
        is_sewn_.push_back(is_sewn);
      }
    }
    std::int32_t first = 0, first_inner = 0;
    for (std::int64_t line = std::ssize(are_lines_closed) - std::ssize(rims);
         const auto& rim : rims) {
      const auto count = static_cast<std::int32_t>(rim.size()),
                 base = first + Triangulation::first_point;
      for (std::int32_t k = 0; k < count - (line < 0 || are_lines_closed[line] ? 0 : 1); ++k)
        mesh_.build_wall(base + k, base + (k + 1) % count, first + k);
      first += count;
      if (line++ < 0) first_inner = first;
    }
    mesh_.enclose(first_inner);
    find_sharp_corners();
  }

  /// Equilateral triangles, from coarse to fine so that each point changes little.
  void seed() {
    const double height = edge_ * std::sqrt(0.75);
    const auto columns = static_cast<std::uint32_t>(extent_.size().x / edge_) + 1,
               rows = static_cast<std::uint32_t>(extent_.size().y / height) + 1;
    for (std::uint32_t stride = std::bit_ceil(std::max(columns, rows)); stride > 0; stride /= 2) {
      for (std::uint32_t j = stride; j < rows + stride; j += stride) {
        abandon_if_asked();
        for (std::uint32_t k = 1; k <= columns / stride; ++k) {
          const std::uint32_t i = (j / stride % 2 == 0 ? k : columns / stride + 1 - k) * stride;
          if (((i | j) & stride) != 0 && j < rows)
            plant(extent_.low + Vec3{edge_ * (i - 0.5 * (j % 2)), height * j, 0});
        }
      }
    }
  }

  void refine() {
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      const std::size_t before = mesh_.points().size();
      crowded_.clear();
      for (std::int32_t t = 0, count = mesh_.triangle_count(); t < count; ++t) {
        if (t % 1024 == 0) abandon_if_asked();
        if (mesh_.is_inside(t) && !split_chord(t)) improve(t);
      }
      if (mesh_.points().size() == before) return;
    }
  }

  PlaneMesh result() const {
    constexpr std::int32_t first = Triangulation::first_point;
    PlaneMesh plane{{mesh_.points().begin() + first, mesh_.points().end()},
                    {},
                    {crowded_.begin(), crowded_.end()}};
    for (std::int32_t t = 0; t < mesh_.triangle_count(); ++t) {
      if (mesh_.is_inside(t))
        plane.triangles.push_back({mesh_.from(3 * t) - first, mesh_.from(3 * t + 1) - first,
                                   mesh_.from(3 * t + 2) - first});
    }
    return plane;
  }

 private:
  Vec3 start(std::int32_t side) const { return mesh_.points()[mesh_.from(side)]; }
  Vec3 end(std::int32_t side) const { return mesh_.points()[mesh_.to(side)]; }
  bool is_wall(std::int32_t side) const { return mesh_.wall(side) != Triangulation::none; }
  bool is_on_rim(std::int32_t point) const { return point < std::ssize(is_sewn_); }

  void find_sharp_corners() {
    std::vector<double> angles(is_sewn_.size());
    for (std::int32_t side = 0; side < 3 * mesh_.triangle_count(); ++side) {
      if (mesh_.is_inside(side / 3))
        angles[mesh_.from(side)] +=
            angle_at(start(side), end(side), end(Triangulation::next(side)));
    }
    for (std::size_t k = Triangulation::first_point; k < angles.size(); ++k) {
      if (angles[k] < radians(least_degrees + 5)) sharp_.push_back(mesh_.points()[k]);
    }
  }

  void plant(const Vec3& p) {
    const std::int32_t t = mesh_.locate(p);
    const auto has_room = [&](std::int32_t side) {
      return norm(start(side) - p) > 0.65 * edge_ &&
             (!is_wall(side) ||
              norm(point_edge(p, start(side), end(side)).separation) > 0.5 * edge_);
    };
    if (mesh_.is_inside(t) && mesh_.all_around(t, p, has_room)) mesh_.insert(p);
  }

  /// Welding could give such an edge four triangles.
  bool split_chord(std::int32_t t) {
    for (std::int32_t side = 3 * t; side < 3 * t + 3; ++side) {
      const std::int32_t a = mesh_.from(side), b = mesh_.to(side);
      if (is_wall(side) || !is_on_rim(a) || !is_on_rim(b) || !is_sewn_[a] || !is_sewn_[b]) continue;
      mesh_.insert(0.5 * (start(side) + end(side)));
      return true;
    }
    return false;
  }

  /// Refining across the wedge of a sharp corner would never end.
  bool is_in_wedge(std::int32_t side) const {
    const double length = norm(end(side) - start(side));
    return std::ranges::any_of(sharp_, [&](const Vec3& corner) {
      return norm(start(side) - corner) < std::max(2 * edge_, 12 * length) && length < edge_ / 2;
    });
  }

  void improve(std::int32_t t) {
    const std::int32_t shortest =
        std::ranges::min({3 * t, 3 * t + 1, 3 * t + 2}, {},
                         [&](std::int32_t side) { return squared_norm(end(side) - start(side)); });
    const std::int32_t second = Triangulation::next(shortest), third = Triangulation::next(second);
    const Vec3 tip = start(third), u = start(shortest) - tip, v = start(second) - tip,
               normal = cross(u, v);
    const Vec3 centre =
        tip + cross(squared_norm(u) * v - squared_norm(v) * u, normal) / (2 * squared_norm(normal));
    const bool is_thin = angle_at({}, u, v) < radians(least_degrees) &&
                         !(is_wall(second) && is_wall(third)) && !is_in_wedge(shortest);
    if (!is_thin && norm(centre - tip) <= largest_radius * edge_) return;
    bool is_blocked = !extent_.contains(centre);
    int seen = 0;
    mesh_.all_around(t, centre, [&](std::int32_t side) {
      if (is_wall(side) && !(cross(end(side) - start(side), centre - start(side)).z > 0 &&
                             angle_at(centre, start(side), end(side)) < radians(120))) {
        crowded_.insert(mesh_.wall(side));
        is_blocked = true;
      }
      return ++seen < most_blocked_sides || !is_blocked;
    });
    if (!is_blocked) mesh_.insert(centre);
  }

  double edge_;
  Box extent_;
  Triangulation mesh_;
  /// For the points of the rims.
  std::vector<bool> is_sewn_;
  std::vector<Vec3> sharp_;
  std::set<std::int32_t> crowded_;
};

}  // namespace

PlaneMesh fill_polygons(const std::vector<std::vector<RimPoint>>& rims, double edge_length,
                        const std::vector<bool>& are_lines_closed) {
  Filler filler(rims, edge_length, are_lines_closed);
  filler.seed();
  filler.refine();
  return filler.result();
}

}  // namespace weft
