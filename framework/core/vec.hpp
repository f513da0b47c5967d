#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace weft {

/// A point or a direction. Plain data, so that arrays of it go to MPI and HDF5 as they are.
struct Vec3 {
  double x = 0, y = 0, z = 0;

  double& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  double operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  Vec3& operator+=(const Vec3& b) { return *this = {x + b.x, y + b.y, z + b.z}; }
  Vec3& operator-=(const Vec3& b) { return *this = {x - b.x, y - b.y, z - b.z}; }
  bool operator==(const Vec3&) const = default;
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(double s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
inline Vec3 operator/(const Vec3& a, double s) { return (1 / s) * a; }
inline double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double squared_norm(const Vec3& a) { return dot(a, a); }
inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalized(const Vec3& a) { return a / norm(a); }
inline Vec3 min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
inline bool is_finite(const Vec3& a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// Some unit vector at right angles to `a`, which is not zero.
inline Vec3 perpendicular(const Vec3& a) {
  return normalized(std::abs(a.x) > std::abs(a.z) ? Vec3{-a.y, a.x, 0} : Vec3{0, -a.z, a.y});
}

/// Texture or material coordinates.
struct Vec2 {
  double x = 0, y = 0;
  bool operator==(const Vec2&) const = default;
};

/// A 3 x 3 matrix, by rows.
struct Mat3 {
  std::array<Vec3, 3> rows{};

  static Mat3 identity(double s = 1) { return {{{{s, 0, 0}, {0, s, 0}, {0, 0, s}}}}; }
  Vec3& operator[](int row) { return rows[row]; }
  const Vec3& operator[](int row) const { return rows[row]; }
  Mat3& operator+=(const Mat3& b) {
    for (int i = 0; i < 3; ++i) rows[i] += b[i];
    return *this;
  }
  Mat3& operator-=(const Mat3& b) {
    for (int i = 0; i < 3; ++i) rows[i] -= b[i];
    return *this;
  }
};

inline Mat3 operator+(Mat3 a, const Mat3& b) { return a += b; }
inline Mat3 operator-(Mat3 a, const Mat3& b) { return a -= b; }
inline Mat3 operator*(double s, const Mat3& a) { return {{s * a[0], s * a[1], s * a[2]}}; }
inline Vec3 operator*(const Mat3& a, const Vec3& v) {
  return {dot(a[0], v), dot(a[1], v), dot(a[2], v)};
}
/// transpose(a) * v.
inline Vec3 operator*(const Vec3& v, const Mat3& a) { return v.x * a[0] + v.y * a[1] + v.z * a[2]; }
inline Mat3 operator*(const Mat3& a, const Mat3& b) { return {{a[0] * b, a[1] * b, a[2] * b}}; }
inline Mat3 outer(const Vec3& a, const Vec3& b) { return {{a.x * b, a.y * b, a.z * b}}; }
inline Mat3 transpose(const Mat3& a) {
  return {{{{a[0].x, a[1].x, a[2].x}, {a[0].y, a[1].y, a[2].y}, {a[0].z, a[1].z, a[2].z}}}};
}
inline double determinant(const Mat3& a) { return dot(a[0], cross(a[1], a[2])); }
inline Mat3 inverse(const Mat3& a) {
  const Mat3 cofactors{{cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1])}};
  return (1 / dot(a[0], cofactors[0])) * transpose(cofactors);
}

}  // namespace weft
