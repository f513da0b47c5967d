#pragma once

#include <vector>

#include "objects/appearance/hair_shadow.hpp"

namespace weft {

struct Lens {
  Vec3 eye;
  /// The camera's axes: right, up, and back towards the eye.
  Mat3 axes;
  /// In pixels: the picture's size, and the distance at which a metre covers one.
  int width = 0, height = 0;
  double focal_length = 0;
};

/// The lights for skin and hair, which go with the camera.
struct Studio {
  struct Light {
    Vec3 direction;
    double strength;
    std::vector<HairShadow> shadows = {};

    double at(const Vec3& point) const {
      double share = strength;
      for (const HairShadow& shadow : shadows) share *= shadow.light_at(point);
      return share;
    }
  };
  static constexpr double ambient = 0.07;

  explicit Studio(const Lens& view)
      : camera(view),
        lights{{normalized(Vec3{0.5, 0.65, 0.6}) * view.axes, 0.85},
               {normalized(Vec3{-0.5, -0.1, 0.85}) * view.axes, 0.27},
               {normalized(Vec3{-0.75, 0.4, -0.5}) * view.axes, 0.3}} {}

  Lens camera;
  std::vector<Light> lights;
};

}  // namespace weft
