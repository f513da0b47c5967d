#pragma once

#include "framework/geometry/strain.hpp"

namespace weft {

/// An isotropic energy per rest area, and its derivatives by the principal stretches s1 and s2.
struct StretchResponse {
  double value = 0;
  Vec2 slope;
  double curvature11 = 0, curvature12 = 0, curvature22 = 0;
  /// (slope.x - slope.y) / (s1 - s2), which has a limit where they are equal.
  double shear = 0;
};

/// Linear plane stress in the strains s - 1, with Lame's constants times the thickness. Unlike
/// St Venant-Kirchhoff's, its resistance keeps rising in compression.
inline StretchResponse corotated(const Vec2& stretch, double mu, double lambda) {
  const double e1 = stretch.x - 1, e2 = stretch.y - 1, trace = e1 + e2;
  return {mu * (e1 * e1 + e2 * e2) + lambda / 2 * trace * trace,
          {2 * mu * e1 + lambda * trace, 2 * mu * e2 + lambda * trace},
          2 * mu + lambda,
          lambda,
          2 * mu + lambda,
          2 * mu};
}

/// A deformed triangle seen along its principal stretches.
struct PrincipalFrame {
  static constexpr double collapsed = 1e-9;

  /// Kept above `collapsed`.
  Vec2 stretch;
  /// Of the larger stretch, in the rest frame.
  Vec2 direction;
  /// The shape functions' gradients, along the principal directions.
  std::array<Vec2, 3> shape;
  /// Those directions now, and the normal.
  Vec3 first, second, normal;

  PrincipalFrame(const RestFrame& frame, const Deformation& f, const Vec2& stretches)
      : stretch{std::max(stretches.x, collapsed), std::max(stretches.y, collapsed)},
        direction(f.principal_direction()),
        shape(frame.gradients(direction)),
        first(stretches.x > collapsed ? (direction.x * f.u + direction.y * f.v) / stretch.x
                                      : Vec3{1, 0, 0}),
        second(stretches.y > collapsed ? (direction.x * f.v - direction.y * f.u) / stretch.y
                                       : perpendicular(first)),
        normal(cross(first, second)) {}
};

/// A symmetric matrix (xx, yy, xy) with its negative eigenvalues multiplied by `kept`.
inline Vec3 softened(const Vec3& m, double kept) {
  const double mean = (m.x + m.y) / 2, half = (m.x - m.y) / 2,
               spread = std::sqrt(half * half + m.z * m.z);
  const double low = std::min(0.0, mean - spread), high = std::min(0.0, mean + spread);
  const double slope = spread > 0 ? (high - low) / (2 * spread) : 0, middle = (low + high) / 2;
  return m - (1 - kept) * Vec3{middle + slope * half, middle - slope * half, slope * m.z};
}

/// The part of the principal strains (first, second, engineering shear) that is of second order in
/// the move from the deformation `before`.
inline Vec3 overshoot(const PrincipalFrame& frame, const Deformation& now,
                      const Deformation& before) {
  const Vec2& d = frame.direction;
  const Vec3 du = now.u - before.u, dv = now.v - before.v, first = d.x * du + d.y * dv,
             second = d.x * dv - d.y * du;
  return {dot(first, first) / 2, dot(second, second) / 2, dot(first, second)};
}

/// The derivatives of an isotropic energy by a triangle's corners, from its eigensystem in closed
/// form (Smith, de Goes and Kim 2019).
class MembraneElement {
 public:
  /// Negative eigenvalues, which compression brings, are multiplied by `negative_curvature`. Those
  /// that come from stress are taken without the strain `excess`.
  MembraneElement(const PrincipalFrame& frame, const StretchResponse& response,
                  double negative_curvature, const Vec3& excess = {})
      : frame_(frame), response_(response) {
    const auto [s1, s2] = frame.stretch;
    const double first =
        response.slope.x - response.curvature11 * excess.x - response.curvature12 * excess.y;
    const double second =
        response.slope.y - response.curvature12 * excess.x - response.curvature22 * excess.y;
    lift_ = softened({first / s1, second / s2, -response.shear * excess.z / 2}, negative_curvature);
    twist_ = (first + second) / (s1 + s2);
    if (twist_ < 0) twist_ *= negative_curvature;
  }

  Vec3 gradient(int corner) const {
    const Vec2& shape = frame_.shape[corner];
    return response_.slope.x * shape.x * frame_.first + response_.slope.y * shape.y * frame_.second;
  }

  Mat3 hessian(int i, int j) const {
    const Vec2 &a = frame_.shape[i], &b = frame_.shape[j];
    const Vec3 &first = frame_.first, &second = frame_.second, &normal = frame_.normal;
    const double xx = a.x * b.x, xy = a.x * b.y, yx = a.y * b.x, yy = a.y * b.y;
    const double sum = (response_.shear + twist_) / 2, difference = (response_.shear - twist_) / 2;
    const double h11 = response_.curvature11 * xx + sum * yy,
                 h12 = response_.curvature12 * xy + difference * yx;
    const double h22 = response_.curvature22 * yy + sum * xx,
                 h21 = response_.curvature12 * yx + difference * xy;
    return outer(first, h11 * first + h12 * second) + outer(second, h21 * first + h22 * second) +
           outer(normal, (lift_.x * xx + lift_.y * yy + lift_.z * (xy + yx)) * normal);
  }

 private:
  PrincipalFrame frame_;
  StretchResponse response_;
  /// The stiffness against lifting out of the plane, as (xx, yy, xy), and against turning in it.
  Vec3 lift_;
  double twist_;
};

}  // namespace weft
