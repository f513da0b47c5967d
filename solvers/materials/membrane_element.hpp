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

/// The derivatives of an isotropic energy by a triangle's corners, from its eigensystem in closed
/// form (Smith, de Goes and Kim 2019).
class MembraneElement {
 public:
  /// Negative eigenvalues, which compression brings, are multiplied by `negative_curvature`.
  MembraneElement(const RestFrame& frame, const Deformation& f, const Vec2& stretch,
                  const StretchResponse& response, double negative_curvature)
      : response_(response) {
    const Vec2 d = f.principal_direction();
    const auto turned = [&](const Vec2& g) {
      return Vec2{g.x * d.x + g.y * d.y, g.y * d.x - g.x * d.y};
    };
    shape_[1] = turned(frame.second);
    shape_[2] = turned(frame.third);
    shape_[0] = {-shape_[1].x - shape_[2].x, -shape_[1].y - shape_[2].y};

    constexpr double collapsed = 1e-9;
    const double s1 = std::max(stretch.x, collapsed), s2 = std::max(stretch.y, collapsed);
    first_ = stretch.x > collapsed ? (d.x * f.u + d.y * f.v) / s1 : Vec3{1, 0, 0};
    second_ = stretch.y > collapsed ? (d.x * f.v - d.y * f.u) / s2 : perpendicular(first_);
    normal_ = cross(first_, second_);

    const auto kept = [&](double eigenvalue) {
      return eigenvalue < 0 ? negative_curvature * eigenvalue : eigenvalue;
    };
    lift_ = {kept(response.slope.x / s1), kept(response.slope.y / s2)};
    twist_ = kept((response.slope.x + response.slope.y) / (s1 + s2));
  }

  Vec3 gradient(int corner) const {
    return response_.slope.x * shape_[corner].x * first_ +
           response_.slope.y * shape_[corner].y * second_;
  }

  Mat3 hessian(int i, int j) const {
    const Vec2 &a = shape_[i], &b = shape_[j];
    const double xx = a.x * b.x, xy = a.x * b.y, yx = a.y * b.x, yy = a.y * b.y;
    const double sum = (response_.shear + twist_) / 2, difference = (response_.shear - twist_) / 2;
    const double h11 = response_.curvature11 * xx + sum * yy,
                 h12 = response_.curvature12 * xy + difference * yx;
    const double h22 = response_.curvature22 * yy + sum * xx,
                 h21 = response_.curvature12 * yx + difference * xy;
    return outer(first_, h11 * first_ + h12 * second_) +
           outer(second_, h21 * first_ + h22 * second_) +
           outer(normal_, (lift_.x * xx + lift_.y * yy) * normal_);
  }

 private:
  StretchResponse response_;
  /// The shape functions' gradients, along the principal directions.
  std::array<Vec2, 3> shape_;
  Vec3 first_, second_, normal_;
  /// The eigenvalues for lifting out of the plane along each direction, and for turning in it.
  Vec2 lift_;
  double twist_;
};

}  // namespace weft
