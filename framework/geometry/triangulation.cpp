#include "framework/geometry/triangulation.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <unordered_set>

#include "framework/core/noise.hpp"
#include "framework/geometry/predicates.hpp"

namespace weft {

int plane_turn(const Vec3& a, const Vec3& b, const Vec3& c) {
  return orientation(a, b, c, {a.x, a.y, a.z + 1});
}

Triangulation::Triangulation(const Box& extent) : sides_{{0}, {1}, {2}}, is_inside_{false} {
  const double size = 10 * norm(extent.size());
  for (const Vec3& corner : {Vec3{-size, -size, 0}, {size, -size, 0}, {0, size, 0}})
    points_.push_back(extent.centre() + corner);
}

/// A walk that takes the sides in a fixed order can circle for ever where there are walls.
std::int32_t Triangulation::locate(const Vec3& p) {
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    const auto first = static_cast<int>(1.5 * (1 + noise(0, ++walked_)));
    for (int k = 0; k < 3 && !has_moved; ++k) {
      const std::int32_t side = 3 * last_ + (first + k) % 3;
      has_moved =
          sides_[side].twin != none && plane_turn(points_[from(side)], points_[to(side)], p) < 0;
      if (has_moved) last_ = sides_[side].twin / 3;
    }
  }
  return last_;
}

void Triangulation::insert(const Vec3& p) {
  const std::int32_t t = locate(p), point = static_cast<std::int32_t>(points_.size());
  const std::array old{sides_[3 * t], sides_[3 * t + 1], sides_[3 * t + 2]};
  const std::array firsts{3 * t, 3 * triangle_count(), 3 * triangle_count() + 3};
  points_.push_back(p);
  sides_.resize(sides_.size() + 6);
  is_inside_.resize(is_inside_.size() + 2, is_inside_[t]);
  for (int k = 0; k < 3; ++k) {
    put(firsts[k], old[k]);
    sides_[firsts[k] + 1] = {old[(k + 1) % 3].from, firsts[(k + 1) % 3] + 2};
    sides_[firsts[k] + 2] = {point, firsts[(k + 2) % 3] + 1};
  }
  legalise({firsts.begin(), firsts.end()});
}

/// Turns about the later point, which is no corner of the outer triangle.
std::int32_t Triangulation::side_between(std::int32_t p, std::int32_t q) {
  const auto [other, hub] = std::minmax(p, q);
  const std::int32_t t = locate(points_[hub]);
  std::int32_t first = 3 * t;
  while (first < 3 * t + 2 && from(first) != hub) ++first;
  for (std::int32_t side = first; from(side) == hub;) {
    if (to(side) == other) return hub == p ? side : sides_[side].twin;
    side = next(sides_[side].twin);
    if (side == first) break;
  }
  return none;
}

/// Flips the edges that cross it until none does (Sloan 1993).
void Triangulation::build_wall(std::int32_t a, std::int32_t b, std::int32_t number) {
  const auto crosses = [&](std::int32_t p, std::int32_t q) {
    const auto parts = [&](std::int32_t i, std::int32_t j, std::int32_t k, std::int32_t l) {
      return plane_turn(points_[i], points_[j], points_[k]) *
                 plane_turn(points_[i], points_[j], points_[l]) <
             0;
    };
    return parts(a, b, p, q) && parts(p, q, a, b);
  };
  std::deque<std::pair<std::int32_t, std::int32_t>> in_the_way;
  const bool is_there = side_between(a, b) != none;
  for (std::int32_t side = 0; side < std::ssize(sides_) && !is_there; ++side) {
    if (from(side) < to(side) && crosses(from(side), to(side)))
      in_the_way.emplace_back(from(side), to(side));
  }
  for (std::size_t tries = 100 * in_the_way.size() * in_the_way.size();
       tries > 0 && !in_the_way.empty(); --tries) {
    auto [p, q] = in_the_way.front();
    in_the_way.pop_front();
    if (const std::int32_t side = side_between(p, q); can_flip(side)) {
      p = tip(side);
      q = tip(sides_[side].twin);
      flip(side);
    }
    if (crosses(p, q)) in_the_way.emplace_back(p, q);
  }
  const std::int32_t side = side_between(a, b);
  if (side == none) throw std::invalid_argument("the polygons to fill touch or cross");
  sides_[side].wall = sides_[sides_[side].twin].wall = number;
}

void Triangulation::enclose(std::int32_t first_inner) {
  std::vector<std::int32_t> all(sides_.size());
  for (std::int32_t side = 0; side < std::ssize(all); ++side) all[side] = side;
  legalise(std::move(all));
  std::vector<bool> is_met(is_inside_.size(), false);
  std::vector waiting{
      static_cast<std::int32_t>(std::ranges::find(sides_, 0, &Side::from) - sides_.begin()) / 3};
  for (is_met[waiting[0]] = true; !waiting.empty();) {
    const std::int32_t t = waiting.back();
    waiting.pop_back();
    for (std::int32_t side = 3 * t; side < 3 * t + 3; ++side) {
      const std::int32_t twin = sides_[side].twin;
      if (twin == none || is_met[twin / 3]) continue;
      is_met[twin / 3] = true;
      is_inside_[twin / 3] = is_inside_[t] != (wall(side) != none && wall(side) < first_inner);
      waiting.push_back(twin / 3);
    }
  }
}

bool Triangulation::all_around(std::int32_t t, const Vec3& p,
                               const std::function<bool(std::int32_t)>& holds) const {
  std::vector<std::int32_t> members{t};
  std::unordered_set<std::int32_t> met{t};
  for (std::size_t k = 0; k < members.size(); ++k) {
    for (std::int32_t side = 3 * members[k]; side < 3 * members[k] + 3; ++side) {
      const std::int32_t twin = sides_[side].twin;
      if (twin == none || wall(side) != none || !encircles(twin / 3, p)) {
        if (!holds(side)) return false;
      } else if (met.insert(twin / 3).second) {
        members.push_back(twin / 3);
      }
    }
  }
  return true;
}

/// By a margin, so that rounding cannot flip an edge back and forth.
bool Triangulation::encircles(std::int32_t t, const Vec3& p) const {
  double sum = 0, size = 0;
  for (std::int32_t side = 3 * t; side < 3 * t + 3; ++side) {
    const Vec3 a = points_[from(side)] - p, b = points_[to(side)] - p;
    const double lift = squared_norm(points_[tip(side)] - p);
    sum += lift * cross(a, b).z;
    size += lift * (std::abs(a.x * b.y) + std::abs(a.y * b.x));
  }
  return sum > 1e-13 * size;
}

bool Triangulation::can_flip(std::int32_t side) const {
  if (sides_[side].twin == none || wall(side) != none) return false;
  const Vec3 &near = points_[tip(side)], &far = points_[tip(sides_[side].twin)];
  return plane_turn(near, points_[from(side)], far) > 0 &&
         plane_turn(far, points_[to(side)], near) > 0;
}

void Triangulation::put(std::int32_t side, const Side& value) {
  sides_[side] = value;
  if (value.twin != none) sides_[value.twin].twin = side;
}

void Triangulation::flip(std::int32_t side) {
  const std::int32_t twin = sides_[side].twin;
  const Side a = sides_[next(side)], b = sides_[next(next(side))], c = sides_[next(twin)],
             d = sides_[next(next(twin))];
  sides_[side] = {d.from, twin};
  sides_[twin] = {b.from, side};
  put(next(side), b);
  put(next(next(side)), c);
  put(next(twin), d);
  put(next(next(twin)), a);
}

void Triangulation::legalise(std::vector<std::int32_t> doubtful) {
  while (!doubtful.empty()) {
    const std::int32_t side = doubtful.back(), twin = sides_[side].twin;
    doubtful.pop_back();
    if (twin == none) continue;
    // A point on an edge leaves a flat triangle, which must go even within the margin.
    const bool is_bad = encircles(side / 3, points_[tip(twin)]) ||
                        plane_turn(points_[from(side)], points_[to(side)], points_[tip(side)]) == 0;
    if (!is_bad || !can_flip(side)) continue;
    flip(side);
    doubtful.insert(doubtful.end(), {next(side), next(next(side)), next(twin), next(next(twin))});
  }
}

}  // namespace weft
