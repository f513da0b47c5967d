#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <type_traits>

namespace weft {

// Each of these is made of doubles, or of `Lanes` to work on several elements at once.

template <class T>
struct Vector3 {
  T x = 0, y = 0, z = 0;

  T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  Vector3& operator+=(const Vector3& b) { return *this = *this + b; }
  Vector3& operator-=(const Vector3& b) { return *this = *this - b; }
  bool operator==(const Vector3&) const = default;

  friend Vector3 operator+(const Vector3& a, const Vector3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Vector3 operator-(const Vector3& a, const Vector3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend Vector3 operator-(const Vector3& a) { return {-a.x, -a.y, -a.z}; }
  friend Vector3 operator*(T s, const Vector3& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Vector3 operator/(const Vector3& a, T s) { return (1 / s) * a; }
};

template <class T>
struct Vector2 {
  T x = 0, y = 0;
  bool operator==(const Vector2&) const = default;
};

/// A 3 x 3 matrix, stored by rows.
template <class T>
struct Matrix3 {
  std::array<Vector3<T>, 3> rows{};

  static Matrix3 identity(T s = 1) { return {{{{s, 0, 0}, {0, s, 0}, {0, 0, s}}}}; }
  Vector3<T>& operator[](int row) { return rows[row]; }
  const Vector3<T>& operator[](int row) const { return rows[row]; }
  Matrix3& operator+=(const Matrix3& b) { return *this = *this + b; }
  Matrix3& operator-=(const Matrix3& b) { return *this = *this - b; }

  friend Matrix3 operator+(const Matrix3& a, const Matrix3& b) {
    return {{a[0] + b[0], a[1] + b[1], a[2] + b[2]}};
  }
  friend Matrix3 operator-(const Matrix3& a, const Matrix3& b) {
    return {{a[0] - b[0], a[1] - b[1], a[2] - b[2]}};
  }
  friend Matrix3 operator*(T s, const Matrix3& a) { return {{s * a[0], s * a[1], s * a[2]}}; }
  friend Vector3<T> operator*(const Matrix3& a, const Vector3<T>& v) {
    return {dot(a[0], v), dot(a[1], v), dot(a[2], v)};
  }
  /// Returns transpose(a) * v.
  friend Vector3<T> operator*(const Vector3<T>& v, const Matrix3& a) {
    return v.x * a[0] + v.y * a[1] + v.z * a[2];
  }
  friend Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
    return {{a[0] * b, a[1] * b, a[2] * b}};
  }
};

/// A point or a direction. Plain data, so that arrays of it go to MPI and HDF5 as they are.
using Vec3 = Vector3<double>;
/// Texture or material coordinates.
using Vec2 = Vector2<double>;
using Mat3 = Matrix3<double>;

inline std::span<const double> as_numbers(std::span<const Vec3> vectors) {
  return {reinterpret_cast<const double*>(vectors.data()), 3 * vectors.size()};
}

/// Views a list of numbers as vectors of three.
inline std::span<Vec3> as_vectors(std::span<double> numbers) {
  return {reinterpret_cast<Vec3*>(numbers.data()), numbers.size() / 3};
}

using std::sqrt;

/// The conditional operator as a function, so that one template serves scalars and `Lanes`.
inline double choose(bool first, double a, double b) { return first ? a : b; }
template <class Mask, class T>
inline Vector3<T> choose(const Mask& first, const Vector3<T>& a, const Vector3<T>& b) {
  return {choose(first, a.x, b.x), choose(first, a.y, b.y), choose(first, a.z, b.z)};
}

template <class T = double>
inline T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T = double>
inline Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T = double>
inline T squared_norm(const Vector3<T>& a) {
  return dot(a, a);
}
template <class T = double>
inline T norm(const Vector3<T>& a) {
  return sqrt(dot(a, a));
}
template <class T = double>
inline Vector3<T> normalized(const Vector3<T>& a) {
  return a / norm(a);
}
inline Vec3 min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
inline bool is_finite(const Vec3& a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// Returns a unit vector at right angles to `a`, which must not be zero.
template <class T = double>
inline Vector3<T> perpendicular(const Vector3<T>& a) {
  return normalized(
      choose(a.x * a.x > a.z * a.z, Vector3<T>{-a.y, a.x, 0}, Vector3<T>{0, -a.z, a.y}));
}

template <class T = double>
inline Matrix3<T> outer(const Vector3<T>& a, const Vector3<T>& b) {
  return {{a.x * b, a.y * b, a.z * b}};
}
template <class T = double>
inline Matrix3<T> transpose(const Matrix3<T>& a) {
  return {{{{a[0].x, a[1].x, a[2].x}, {a[0].y, a[1].y, a[2].y}, {a[0].z, a[1].z, a[2].z}}}};
}
inline double determinant(const Mat3& a) { return dot(a[0], cross(a[1], a[2])); }
template <class T = double>
inline Matrix3<T> inverse(const Matrix3<T>& a) {
  const Matrix3<T> cofactors{{cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1])}};
  return (1 / dot(a[0], cofactors[0])) * transpose(cofactors);
}

}  // namespace weft
