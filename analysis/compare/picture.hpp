#pragma once

#include "analysis/compare/shape.hpp"
#include "framework/core/image.hpp"

namespace weft {

/// Draws shapes side by side, from one viewpoint and at one scale. It needs no display or OpenGL,
/// which the nodes of a cluster lack.
class Camera {
 public:
  /// Frames a mesh. The angles are in degrees, as for `weft render`.
  Camera(const Mesh& subject, double azimuth, double elevation);

  /// With `shares` from 0 to 1 at its vertices, the cloth runs from white to red.
  Image draw(const Shape& cloth, const Mesh& body, std::span<const double> shares = {}) const;

  /// Returns the normal that each pixel shows, or zero where it shows no cloth.
  std::vector<Vec3> normal_map(const Shape& cloth) const;

 private:
  /// Returns a triangle's corners in samples.
  std::array<Vec3, 3> seen(const Mesh& mesh, std::int64_t triangle) const;

  /// The camera's axes, as rows: right, down, and towards the viewer.
  Mat3 axes_;
  Vec3 centre_;
  double pixels_per_metre_ = 1;
  int width_ = 0, height_ = 0;
};

}  // namespace weft
