#pragma once

#include "framework/core/schema.hpp"
#include "framework/interfaces/augmenter.hpp"

namespace weft {

/// A frame of the guide as a curved surface through its vertices (Boubekeur and Alexa 2008).
class GuideSurface {
 public:
  static constexpr double usual_rounding = 0.5;

  template <class Options>
  static void declare(Schema<Options>& schema) {
    schema.add("rounding", &Options::rounding, between(0, 1), "",
               "How far the coarse triangles bulge: 0 leaves them flat, and 0.5 fits a sphere.");
  }

  GuideSurface(const Guide& guide, std::span<const Vec3> x, double rounding)
      : triangles_(guide.mesh.triangles),
        x_(x),
        normals_(vertex_normals(triangles_, x)),
        rounding_(rounding) {}

  std::span<const Vec3> x() const { return x_; }
  std::span<const Vec3> normals() const { return normals_; }
  Vec3 flat_point(const Place& place) const { return blend(triangles_, x_, place); }
  Vec3 point(const Place& place) const {
    const Vec3 flat = flat_point(place);
    Vec3 bulge;
    for (int k = 0; k < 3; ++k) {
      const VertexId v = triangles_[place.triangle][k];
      bulge += place.weights[k] * dot(x_[v] - flat, normals_[v]) * normals_[v];
    }
    return flat + rounding_ * bulge;
  }
  Vec3 normal(const Place& place) const { return unit_or_zero(blend(triangles_, normals_, place)); }

 private:
  Triangles triangles_;
  std::span<const Vec3> x_;
  std::vector<Vec3> normals_;
  double rounding_;
};

}  // namespace weft
