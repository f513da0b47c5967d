#include "analysis/bench/exact_collision.hpp"

#include <gmpxx.h>

#include <bit>
#include <deque>

namespace weft {
namespace {

constexpr int most_intervals = 300;

using Point = Vector3<mpq_class>;
using Points = std::array<Point, 4>;

Point exact(const Vec3& v) { return {v.x, v.y, v.z}; }
Vec3 rounded(const Point& p) { return {p.x.get_d(), p.y.get_d(), p.z.get_d()}; }
int sign(const mpq_class& x) { return sgn(x); }

/// Four vertices at both ends of some time.
struct Interval {
  PairKind kind;
  Points from, to;

  Points middle() const {
    Points x;
    for (int k = 0; k < 4; ++k)
      x[k] = {(from[k].x + to[k].x) / 2, (from[k].y + to[k].y) / 2, (from[k].z + to[k].z) / 2};
    return x;
  }

  /// By one plane, throughout.
  bool is_parted() const {
    const Points x = middle();
    // Relative to one vertex, so that rounding keeps small gaps.
    const Vec3 guess =
        closest(kind, {Vec3{}, rounded(x[1] - x[0]), rounded(x[2] - x[0]), rounded(x[3] - x[0])})
            .separation;
    const Point normal = normal_at(x);
    return (is_finite(guess) && is_parted_along(exact(guess))) || is_parted_along(normal) ||
           is_parted_along(-normal) || keeps_its_side();
  }

  /// The four are coplanar at some time, and seen along one direction they overlap at all times.
  bool crosses() const {
    if (sign(volume(from)) * sign(volume(to)) > 0) return false;
    return overlaps_along(normal_at(middle()));
  }

  bool touches_at_an_end() const { return touches(from) || touches(to); }

 private:
  int first_count() const { return kind == PairKind::edge_edge ? 2 : 1; }

  Point normal_at(const Points& x) const {
    return kind == PairKind::edge_edge ? cross(x[1] - x[0], x[3] - x[2])
                                       : cross(x[2] - x[1], x[3] - x[1]);
  }

  static mpq_class volume(const Points& x) {
    return dot(cross(x[1] - x[0], x[2] - x[0]), x[3] - x[0]);
  }

  bool is_parted_along(const Point& direction) const {
    for (const Points* x : {&from, &to}) {
      for (int i = 0; i < first_count(); ++i) {
        for (int j = first_count(); j < 4; ++j) {
          if (sign(dot((*x)[i] - (*x)[j], direction)) <= 0) return false;
        }
      }
    }
    return true;
  }

  /// The volume is a cubic, and all its Bernstein coefficients have one sign.
  bool keeps_its_side() const {
    std::array<mpq_class, 4> sums;
    for (unsigned late = 0; late < 8; ++late) {
      const auto side = [&](int k) {
        return (late >> k & 1) != 0 ? to[k + 1] - to[0] : from[k + 1] - from[0];
      };
      sums[std::popcount(late)] += dot(cross(side(0), side(1)), side(2));
    }
    return sign(sums[0]) != 0 && std::ranges::all_of(sums, [&](const mpq_class& sum) {
             return sign(sum) == sign(sums[0]);
           });
  }

  /// The signs that the area of three vertices, seen along a direction, may take: bits for
  /// negative, zero and positive. It is a quadratic, within the hull of its Bernstein coefficients.
  unsigned area_signs(int a, int b, int c, const Point& direction) const {
    const Point u0 = from[b] - from[a], v0 = from[c] - from[a], u1 = to[b] - to[a],
                v1 = to[c] - to[a];
    unsigned signs = 0;
    for (const Point& area : {cross(u0, v0), cross(u0, v1) + cross(u1, v0), cross(u1, v1)})
      signs |= 1U << (1 + sign(dot(area, direction)));
    return signs;
  }

  /// With `direction` on the side that makes the areas positive.
  bool overlaps_along(const Point& direction) const {
    using Corners = std::array<int, 3>;
    const auto is_never_negative = [&](const Corners& t) {
      return (area_signs(t[0], t[1], t[2], direction) & 1U) == 0;
    };
    const bool is_proper = sign(dot(normal_at(from), direction)) > 0 &&
                           sign(dot(normal_at(to), direction)) > 0 &&
                           sign(dot(normal_at(middle()), direction) * 4 -
                                dot(normal_at(from) + normal_at(to), direction)) > 0;
    if (!is_proper) return false;
    if (kind == PairKind::edge_edge)
      return std::ranges::all_of(
          std::array<Corners, 4>{{{0, 1, 3}, {1, 0, 2}, {2, 3, 0}, {3, 2, 1}}}, is_never_negative);
    return std::ranges::all_of(std::array<Corners, 3>{{{1, 2, 0}, {2, 3, 0}, {3, 1, 0}}},
                               is_never_negative);
  }

  static bool is_on_segment(const Point& p, const Point& a, const Point& b) {
    return cross(a - p, b - p) == Point{} && sign(dot(a - p, b - p)) <= 0;
  }

  bool touches(const Points& x) const {
    if (sign(volume(x)) != 0) return false;
    if (Interval{kind, x, x}.overlaps_along(normal_at(x))) return true;
    if (kind != PairKind::edge_edge)
      return is_on_segment(x[0], x[1], x[2]) || is_on_segment(x[0], x[2], x[3]) ||
             is_on_segment(x[0], x[3], x[1]);
    return is_on_segment(x[0], x[2], x[3]) || is_on_segment(x[1], x[2], x[3]) ||
           is_on_segment(x[2], x[0], x[1]) || is_on_segment(x[3], x[0], x[1]);
  }
};

}  // namespace

std::optional<bool> collides_exactly(PairKind kind, const PairPoints& start,
                                     const PairPoints& end) {
  std::deque<Interval> left{{kind, {}, {}}};
  std::ranges::transform(start, left.front().from.begin(), exact);
  std::ranges::transform(end, left.front().to.begin(), exact);
  for (int count = 0; !left.empty(); ++count, left.pop_front()) {
    if (count == most_intervals) return std::nullopt;
    const Interval& interval = left.front();
    if (interval.is_parted()) continue;
    if (interval.crosses() || interval.touches_at_an_end()) return true;
    const Points middle = interval.middle();
    left.push_back({kind, interval.from, middle});
    left.push_back({kind, middle, interval.to});
  }
  return false;
}

}  // namespace weft
