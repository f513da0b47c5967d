#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <span>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"

namespace weft {

// Numbers that the compiler handles at once.
using Float4 = float __attribute__((vector_size(16)));
using Float8 = float __attribute__((vector_size(32)));
using Double4 = double __attribute__((vector_size(32)));
using Mask8 = std::int32_t __attribute__((vector_size(32)));

inline Float8 min(Float8 a, Float8 b) { return a < b ? a : b; }

/// Bit k is set if lane k is true.
inline unsigned lane_bits(Mask8 mask) {
#ifdef __AVX__
  return __builtin_ia32_movmskps256(__builtin_bit_cast(Float8, mask));
#else
  unsigned bits = 0;
  for (int k = 0; k < 8; ++k) bits |= (mask[k] != 0 ? 1U : 0U) << k;
  return bits;
#endif
}

/// Calls `visit(k)` for each bit k that is set.
template <class Visit>
void for_each_bit(unsigned bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Transposes the two 4 x 4 matrices that four vectors hold side by side.
[[gnu::always_inline]] inline std::array<Float8, 4> transposed(Float8 a, Float8 b, Float8 c,
                                                               Float8 d) {
  const auto low = [](Float8 u, Float8 v) {
    return __builtin_shufflevector(u, v, 0, 8, 1, 9, 4, 12, 5, 13);
  };
  const auto high = [](Float8 u, Float8 v) {
    return __builtin_shufflevector(u, v, 2, 10, 3, 11, 6, 14, 7, 15);
  };
  const Float8 ac = low(a, c), bd = low(b, d), late_ac = high(a, c), late_bd = high(b, d);
  return {low(ac, bd), high(ac, bd), low(late_ac, late_bd), high(late_ac, late_bd)};
}

/// Reads a vector from memory that need not be aligned.
template <class Vector>
inline Vector load(const void* from) {
  Vector value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
template <class Vector>
inline void store(void* to, const Vector& value) {
  std::memcpy(to, &value, sizeof value);
}

/// A SIMD vector with one number for each of several elements, and the arithmetic of a scalar. All
/// lanes run the same instructions, so an element's result does not depend on its place in a batch.
template <class Scalar, class Raw>
struct LanesOf {
  static constexpr int width = sizeof(Raw) / sizeof(Scalar);
  using Mask = decltype(Raw{} < Raw{});
  Raw raw;

  LanesOf() = default;
  LanesOf(Scalar each) : raw(each - Raw{}) {}
  explicit LanesOf(Raw lanes) : raw(lanes) {}

  Scalar operator[](int lane) const { return raw[lane]; }
  LanesOf& operator+=(LanesOf b) { return *this = *this + b; }
  friend LanesOf operator+(LanesOf a, LanesOf b) { return LanesOf(a.raw + b.raw); }
  friend LanesOf operator-(LanesOf a, LanesOf b) { return LanesOf(a.raw - b.raw); }
  friend LanesOf operator-(LanesOf a) { return LanesOf(-a.raw); }
  friend LanesOf operator*(LanesOf a, LanesOf b) { return LanesOf(a.raw * b.raw); }
  friend LanesOf operator/(LanesOf a, LanesOf b) { return LanesOf(a.raw / b.raw); }
  friend Mask operator<(LanesOf a, LanesOf b) { return a.raw < b.raw; }
  friend Mask operator>(LanesOf a, LanesOf b) { return a.raw > b.raw; }
  friend LanesOf choose(Mask first, LanesOf a, LanesOf b) { return LanesOf(first ? a.raw : b.raw); }
  friend LanesOf min(LanesOf a, LanesOf b) { return choose(a < b, a, b); }
  friend LanesOf max(LanesOf a, LanesOf b) { return choose(a > b, a, b); }
  friend LanesOf sqrt(LanesOf a) {
#ifdef __AVX__
    if constexpr (width == 4) return LanesOf(__builtin_ia32_sqrtpd256(a.raw));
    if constexpr (width == 8) return LanesOf(__builtin_ia32_sqrtps256(a.raw));
#endif
    for (int k = 0; k < width; ++k) a.raw[k] = std::sqrt(a.raw[k]);
    return a;
  }
};

using Lanes = LanesOf<double, Double4>;
using Vec2Lanes = Vector2<Lanes>;
using Vec3Lanes = Vector3<Lanes>;
using Mat3Lanes = Matrix3<Lanes>;
using IndexLanes = std::array<LocalIndex, Lanes::width>;

inline double total(Lanes a) { return (a[0] + a[1]) + (a[2] + a[3]); }
inline bool any(Lanes::Mask mask) { return lane_bits(__builtin_bit_cast(Mask8, mask)) != 0; }

inline Vec3 in_lane(const Vec3Lanes& v, int lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }
inline Mat3Lanes in_every_lane(const Mat3& m) {
  const auto row = [&](int k) { return Vec3Lanes{m[k].x, m[k].y, m[k].z}; };
  return {{row(0), row(1), row(2)}};
}

inline Lanes gather(std::span<const double> values, const IndexLanes& at) {
  return Lanes(Double4{values[at[0]], values[at[1]], values[at[2]], values[at[3]]});
}
inline Vec3Lanes gather(std::span<const Vec3> values, const IndexLanes& at) {
  const Vec3 &a = values[at[0]], &b = values[at[1]], &c = values[at[2]], &d = values[at[3]];
  return {Lanes(Double4{a.x, b.x, c.x, d.x}), Lanes(Double4{a.y, b.y, c.y, d.y}),
          Lanes(Double4{a.z, b.z, c.z, d.z})};
}

/// The natural logarithm in each lane, of a number between 1/4 and 4. It is right to about 1e-15.
inline Lanes log_near_one(Lanes a) {
  // That is 4 artanh(t), where t is at most 1/3 in size, so 16 terms suffice.
  const Lanes root = sqrt(a), t = (root - 1) / (root + 1), t2 = t * t, t4 = t2 * t2;
  Lanes even = 0, odd = 0;
#pragma GCC unroll 8
  for (int k = 7; k >= 0; --k) {
    even = even * t4 + 4.0 / (4 * k + 1);
    odd = odd * t4 + 4.0 / (4 * k + 3);
  }
  return t * (even + t2 * odd);
}

/// The angle of (x, y) in each lane, to a few units in the last place. It is 0 at the origin.
inline Lanes atan2(Lanes y, Lanes x) {
  using std::numbers::pi;
  const Lanes across = max(y, -y), along = max(x, -x);
  const Lanes low = min(across, along), high = max(max(across, along), 1e-300);
  // Measured from the nearest axis or diagonal, the tangent is under 0.415, so 22 terms suffice.
  const Lanes::Mask diagonal = low > (std::numbers::sqrt2 - 1) * high;
  const Lanes t = choose(diagonal, low - high, low) / choose(diagonal, low + high, high);
  const Lanes t2 = t * t, t4 = t2 * t2;
  Lanes even = 0, odd = 0;
#pragma GCC unroll 11
  for (int k = 10; k >= 0; --k) {
    even = even * t4 + 1.0 / (4 * k + 1);
    odd = odd * t4 + 1.0 / (4 * k + 3);
  }
  Lanes angle = t * (even - t2 * odd) + choose(diagonal, pi / 4, Lanes(0));
  angle = choose(across > along, pi / 2 - angle, angle);
  angle = choose(x < 0, pi - angle, angle);
  return choose(y < 0, -angle, angle);
}

}  // namespace weft
