#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "framework/geometry/box.hpp"

namespace weft {

/// A constrained Delaunay triangulation of points in the plane z = 0. Side 3 t + k runs from corner
/// k of triangle t to the next. The first three points are far outside.
class Triangulation {
 public:
  static constexpr std::int32_t none = -1, first_point = 3;

  explicit Triangulation(const Box& extent);

  /// Returns the triangle that holds a point, which must lie within the extent.
  std::int32_t locate(const Vec3& p);
  /// Adds a point, which must differ from all others and lie on no wall.
  void insert(const Vec3& p);
  /// Adds a wall, which is a constrained edge and is never flipped. It may cross no point or wall.
  void build_wall(std::int32_t a, std::int32_t b, std::int32_t number);
  /// Restores the Delaunay property and marks the inside triangles. Call it after the last wall.
  /// Walls with numbers from `first_inner` on have the same region on both sides.
  void enclose(std::int32_t first_inner = INT32_MAX);
  /// Says whether `holds` is true for each side around the cavity that inserting `p` would open.
  /// The search begins at triangle `t`.
  bool all_around(std::int32_t t, const Vec3& p,
                  const std::function<bool(std::int32_t)>& holds) const;

  const std::vector<Vec3>& points() const { return points_; }
  std::int32_t triangle_count() const { return static_cast<std::int32_t>(is_inside_.size()); }
  bool is_inside(std::int32_t t) const { return is_inside_[t]; }
  std::int32_t from(std::int32_t side) const { return sides_[side].from; }
  std::int32_t to(std::int32_t side) const { return sides_[next(side)].from; }
  /// Returns the number of the wall on a side, or `none`.
  std::int32_t wall(std::int32_t side) const { return sides_[side].wall; }
  static std::int32_t next(std::int32_t side) { return side - side % 3 + (side + 1) % 3; }

 private:
  struct Side {
    std::int32_t from, twin = none, wall = none;
  };

  std::int32_t tip(std::int32_t side) const { return to(next(side)); }
  bool encircles(std::int32_t t, const Vec3& p) const;
  std::int32_t side_between(std::int32_t p, std::int32_t q);
  bool can_flip(std::int32_t side) const;
  void put(std::int32_t side, const Side& value);
  void flip(std::int32_t side);
  void legalise(std::vector<std::int32_t> doubtful);

  std::vector<Vec3> points_;
  std::vector<Side> sides_;
  std::vector<bool> is_inside_;
  std::int32_t last_ = 0;
  std::int64_t walked_ = 0;
};

/// Returns exactly 1 if three points of the plane z = 0 run anticlockwise, -1 if clockwise, or 0.
int plane_turn(const Vec3& a, const Vec3& b, const Vec3& c);

}  // namespace weft
