#pragma once

#include "solvers/wrinkles/guide_surface.hpp"
#include "solvers/wrinkles/tension_field/phases.hpp"

namespace weft {

/// A wave at each vertex of the guide, with a phase that carries over from frame to frame.
class WaveField {
 public:
  /// The guide must outlive it.
  explicit WaveField(const Guide& guide) : triangles_(guide.mesh.triangles), phases_(guide) {}

  /// Goes on to the next frame.
  void update(std::span<const Vec3> x, std::vector<Wave> waves);

  /// Returns how far the waves move a place on the surface of that frame. It blends the plane waves
  /// that go out from the corners of the place's triangle.
  Vec3 offset(const GuideSurface& surface, const Place& place) const;

 private:
  Triangles triangles_;
  Phases phases_;
  std::vector<Wave> waves_;
};

}  // namespace weft
