#pragma once

#include <array>
#include <cstdint>

#include "framework/core/lanes.hpp"

namespace weft {

/// SSOR's over-relaxation. Rows are scaled so that this is their diagonal.
inline constexpr float relaxation = 1.1F;

/// A block of a scaled matrix, in single precision, with its column. Its rows are loaded four
/// floats at a time, with the fourth ignored.
struct PackedBlock {
  /// Added to the column, since that fourth must not be a slow denormal.
  static constexpr std::uint32_t tag = 1U << 30;

  std::array<float, 9> entries;
  std::uint32_t tagged_column;

  std::size_t column() const { return std::size_t{tagged_column} - tag; }
  Float4 row(int k) const { return load<Float4>(reinterpret_cast<const float*>(this) + 3 * k); }

  /// The rows of a matrix, each with a fourth entry of no meaning.
  using WideRows = std::array<Double4, 3>;

  static WideRows wide_rows(const Mat3& m) {
    const auto* const numbers = reinterpret_cast<const double*>(&m);
    const auto last = load<Double4>(numbers + 5);
    return {load<Double4>(numbers), load<Double4>(numbers + 3),
            __builtin_shufflevector(last, last, 1, 2, 3, 3)};
  }

  /// Becomes transpose(left) block right, where the two scales are from `row_scale`.
  void set(const Mat3& left, const Mat3& block, const Mat3& right, LocalIndex in_column) {
    const WideRows b = wide_rows(right);
    const auto times = [&](const Vec3& r) { return r.x * b[0] + r.y * b[1] + r.z * b[2]; };
    set(left, {times(block[0]), times(block[1]), times(block[2])}, in_column);
  }
  /// The same for a multiple of the identity.
  void set(const Mat3& left, double scalar, const Mat3& right, LocalIndex in_column) {
    const WideRows b = wide_rows(right);
    set(left, {scalar * b[0], scalar * b[1], scalar * b[2]}, in_column);
  }
  void set(const Mat3& left, const WideRows& right, LocalIndex in_column) {
    const WideRows scaled{left[0].x * right[0], left[0].y * right[0] + left[1].y * right[1],
                          left[0].z * right[0] + left[1].z * right[1] + left[2].z * right[2]};
    for (int k = 0; k < 3; ++k)
      store(reinterpret_cast<float*>(this) + 3 * k, __builtin_convertvector(scaled[k], Float4));
    tagged_column = in_column + tag;
  }
};

/// The inverse of L^T, where L L^T is a diagonal block over the relaxation. It is not finite unless
/// the block is positive definite.
template <class T>
inline Matrix3<T> row_scale(const Matrix3<T>& diagonal) {
  using std::sqrt;
  const Matrix3<T> a = T(1.0 / relaxation) * diagonal;
  const T i0 = 1 / sqrt(a[0].x), l10 = a[0].y * i0, l20 = a[0].z * i0;
  const T i1 = 1 / sqrt(a[1].y - l10 * l10), l21 = (a[1].z - l20 * l10) * i1;
  const T i2 = 1 / sqrt(a[2].z - l20 * l20 - l21 * l21), m10 = -l10 * i0 * i1;
  return {{{{i0, m10, -(l20 * i0 + l21 * m10) * i2}, {0, i1, -l21 * i1 * i2}, {0, 0, i2}}}};
}

inline Float4 to_floats(const Vec3& v) {
  return Float4{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}

/// The sum of the lanes of each.
inline Float4 lane_sums(Float4 a, Float4 b, Float4 c, Float4 d = Float4{}) {
  const Float4 ab =
      __builtin_shufflevector(a, b, 0, 4, 1, 5) + __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Float4 cd =
      __builtin_shufflevector(c, d, 0, 4, 1, 5) + __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return __builtin_shufflevector(ab, cd, 0, 1, 4, 5) + __builtin_shufflevector(ab, cd, 2, 3, 6, 7);
}

}  // namespace weft
