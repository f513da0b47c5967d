#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// Steps the turning of free bodies by their angular momenta. A scheme that is applied to their
/// mass points alone would cut the corners of the circles that those go round, and so slow every
/// spin.
class BodySpin {
 public:
  /// Positions and velocities of the local vertices.
  struct Past {
    std::span<const Vec3> x, v;
  };
  /// A step is y = (1 + b) y_now - b y_before + h y'. Drag divides the velocities by `slowing`.
  struct Scheme {
    double b, h, slowing;
  };

  /// Changes the mass points in `goal` to where each body would turn without a torque.
  BodySpin(const Model& model, const Scheme& scheme, const Past& now, const Past& before,
           std::span<Vec3> goal);

  /// Gives all vertices of each body the velocities of its rigid motion, once the step has ended
  /// at `x`. The mass points must have the right mean velocity already.
  void finish(std::span<const Vec3> x, std::span<Vec3> v) const;

 private:
  using Points = std::array<Vec3, 4>;
  struct Prediction {
    /// The angular momentum for each kilogram of a mass point.
    Vec3 momentum;
    Points goal;
  };

  const Model& model_;
  double h_;
  std::vector<Prediction> predictions_;
};

}  // namespace weft
