#include "framework/geometry/predicates.hpp"

#include <gmp.h>

#include <climits>
#include <limits>
#include <optional>

namespace weft {
namespace {

// No term of either determinant passes through more than eight roundings, of half an epsilon
// each, and fused multiply-adds only remove some. This allows for ten.
constexpr double relative_error = 5 * std::numeric_limits<double>::epsilon();
// Far more than a product loses by underflow.
constexpr double underflow_error = std::numeric_limits<double>::min();
constexpr int mantissa_bits = std::numeric_limits<double>::digits;

/// Determinants in integers of any size. Keeps its memory between calls.
class ExactArithmetic {
 public:
  ExactArithmetic() {
    for (mpz_t& entry : entries_) mpz_init(entry);
    mpz_inits(origin_, minor_, sum_, nullptr);
  }
  ~ExactArithmetic() {
    for (mpz_t& entry : entries_) mpz_clear(entry);
    mpz_clears(origin_, minor_, sum_, nullptr);
  }
  ExactArithmetic(const ExactArithmetic&) = delete;
  ExactArithmetic& operator=(const ExactArithmetic&) = delete;

  int area_sign(const Vec2& a, const Vec2& b, const Vec2& c) {
    load_row(0, std::array{a.x, b.x, c.x});
    load_row(1, std::array{a.y, b.y, c.y});
    find_minor(0, 1);
    return mpz_sgn(minor_);
  }

  int volume_sign(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
    for (int i = 0; i < 3; ++i) load_row(i, std::array{a[i], b[i], c[i], d[i]});
    mpz_set_ui(sum_, 0);
    for (int j = 0; j < 3; ++j) {
      find_minor((j + 1) % 3, (j + 2) % 3);
      mpz_addmul(sum_, minor_, entry(2, j));
    }
    return mpz_sgn(sum_);
  }

 private:
  mpz_ptr entry(int row, int column) { return entries_[3 * row + column]; }

  /// The differences from the first value, times a power of two that makes every value whole.
  template <std::size_t Count>
  void load_row(int row, std::array<double, Count> values) {
    std::array<int, Count> exponents{};
    int lowest = INT_MAX;
    for (std::size_t k = 0; k < Count; ++k) {
      values[k] = std::ldexp(std::frexp(values[k], &exponents[k]), mantissa_bits);
      lowest = std::min(lowest, exponents[k]);
    }
    for (std::size_t k = 0; k < Count; ++k) {
      const mpz_ptr target = k == 0 ? origin_ : entry(row, static_cast<int>(k) - 1);
      mpz_set_d(target, values[k]);
      mpz_mul_2exp(target, target, exponents[k] - lowest);
      if (k > 0) mpz_sub(target, target, origin_);
    }
  }

  /// Of the first two rows, in columns i and j.
  void find_minor(int i, int j) {
    mpz_mul(minor_, entry(0, i), entry(1, j));
    mpz_submul(minor_, entry(0, j), entry(1, i));
  }

  mpz_t entries_[9];
  mpz_t origin_, minor_, sum_;
};

ExactArithmetic& exact() {
  thread_local ExactArithmetic arithmetic;
  return arithmetic;
}

Vec3 magnitudes(const Vec3& a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }

/// The sign of the volume, if floating point settles it. After an overflow it does not.
std::optional<int> quick_orientation(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  const Vec3 u = b - a, v = c - a, w = d - a;
  const Vec3 s = magnitudes(u), t = magnitudes(v), r = magnitudes(w);
  const Vec3 terms{s.y * t.z + s.z * t.y, s.z * t.x + s.x * t.z, s.x * t.y + s.y * t.x};
  const double error = relative_error * dot(terms, r) + underflow_error * (1 + r.x + r.y + r.z);
  const double volume = dot(cross(u, v), w);
  if (std::abs(volume) > error) return volume > 0 ? 1 : -1;
  // A difference is zero only if it is exactly so: the points share a coordinate.
  const Vec3 spread = s + t + r;
  if (spread.x == 0 || spread.y == 0 || spread.z == 0) return 0;
  return std::nullopt;
}

/// The exact sign of the area (b - a) x (c - a).
int turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  const Vec2 u{b.x - a.x, b.y - a.y}, v{c.x - a.x, c.y - a.y};
  const double left = u.x * v.y, right = u.y * v.x, area = left - right;
  const double error = relative_error * (std::abs(left) + std::abs(right)) + underflow_error;
  if (std::abs(area) > error) return area > 0 ? 1 : -1;
  if ((u.x == 0 || v.y == 0) && (u.y == 0 || v.x == 0)) return 0;
  return exact().area_sign(a, b, c);
}

/// Whether a line through the segment or a side of the triangle separates the two, seen along an
/// axis. If their boxes overlap, that is so whenever their images share no point.
bool apart_seen_along(int axis, const std::array<Vec3, 2>& segment,
                      const std::array<Vec3, 3>& triangle) {
  const auto image = [axis](const Vec3& x) { return Vec2{x[(axis + 1) % 3], x[(axis + 2) % 3]}; };
  const Vec2 p = image(segment[0]), q = image(segment[1]);
  const std::array corners{image(triangle[0]), image(triangle[1]), image(triangle[2])};
  const int inside = turn(corners[0], corners[1], corners[2]);
  for (int k = 0; k < 3; ++k) {
    const Vec2 &from = corners[k], &to = corners[(k + 1) % 3];
    const int side = turn(from, to, p);
    if (side != 0 && side != inside && side == turn(from, to, q)) return true;
  }
  const int side = turn(p, q, corners[0]);
  return side != 0 && side == turn(p, q, corners[1]) && side == turn(p, q, corners[2]);
}

/// Tries the view that faces the triangle first, since it nearly always decides.
bool apart_in_some_view(const std::array<Vec3, 2>& segment, const std::array<Vec3, 3>& triangle) {
  const Vec3 normal = magnitudes(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
  const int facing = normal.x > std::max(normal.y, normal.z) ? 0 : (normal.y > normal.z ? 1 : 2);
  for (int k = 0; k < 3; ++k) {
    if (apart_seen_along((facing + k) % 3, segment, triangle)) return true;
  }
  return false;
}

bool any_below(const Vec3& a, const Vec3& b) { return a.x < b.x || a.y < b.y || a.z < b.z; }

}  // namespace

int orientation(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  if (const std::optional<int> sign = quick_orientation(a, b, c, d)) return *sign;
  return exact().volume_sign(a, b, c, d);
}

bool segment_meets_triangle(const Vec3& p, const Vec3& q, const Vec3& a, const Vec3& b,
                            const Vec3& c) {
  if (any_below(max(p, q), min(a, min(b, c))) || any_below(max(a, max(b, c)), min(p, q))) {
    return false;
  }
  const int quick_p = quick_orientation(a, b, c, p).value_or(0);
  const int quick_q = quick_orientation(a, b, c, q).value_or(0);
  if (quick_p * quick_q > 0) return false;
  // In or near the plane, the views part most pairs without a volume in exact arithmetic.
  if ((quick_p == 0 || quick_q == 0) && apart_in_some_view({p, q}, {a, b, c})) return false;

  const int side_p = quick_p != 0 ? quick_p : orientation(a, b, c, p);
  const int side_q = quick_q != 0 ? quick_q : orientation(a, b, c, q);
  if (side_p * side_q > 0) return false;
  // The line misses if it passes two sides in opposite senses, as it does when it is skew to a
  // collapsed triangle. If it passes none, all five points lie in a plane, which one view showed
  // faithfully.
  const std::array senses{orientation(p, q, a, b), orientation(p, q, b, c),
                          orientation(p, q, c, a)};
  return std::ranges::min(senses) >= 0 || std::ranges::max(senses) <= 0;
}

}  // namespace weft
