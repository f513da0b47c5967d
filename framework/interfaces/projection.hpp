#pragma once

#include <vector>

#include "framework/core/lanes.hpp"
#include "framework/interfaces/constraints.hpp"

namespace weft {

/// One Jacobi projection of an energy's compliant constraints, as in XPBD. Each vertex's mass is
/// split among its constraints, so they are independent of each other, and of the order of ranks.
class Projection {
 public:
  /// `reach` turns a force over a mass into a move. `mobilities` has, for each local vertex, the
  /// number of its constraints over its mass, or 0 if it is driven. The forces that the constraints
  /// end with are added to `forces`, which has the owned vertices.
  Projection(double reach, std::span<const double> mobilities, std::span<Vec3> forces)
      : reach_(reach), mobilities_(mobilities), forces_(forces) {}

  void project(const Constraint& constraint) {
    const auto& [size, vertices, slopes, stress, stiffness] = constraint;
    Mat3 mobility;
    for (int k = 0; k < size; ++k) {
      if (vertices[k] != no_index)
        mobility += mobilities_[vertices[k]] * (slopes[k] * transpose(slopes[k]));
    }
    const Vec3 left = inverse(Mat3::identity() + reach_ * (stiffness * mobility)) * stress;
    for (int k = 0; k < size; ++k) subtract(vertices[k], left * slopes[k]);
  }

  /// Projects a triangle in each lane. The arguments are as in `Constraint`.
  void project(const std::array<IndexLanes, 3>& corners, const std::array<Mat3Lanes, 3>& slopes,
               const Vec3Lanes& stress, const Mat3Lanes& stiffness) {
    Mat3Lanes mobility{};
    for (int k = 0; k < 3; ++k)
      mobility += gather(mobilities_, corners[k]) * (slopes[k] * transpose(slopes[k]));
    const Vec3Lanes left =
        inverse(in_every_lane(Mat3::identity()) + Lanes(reach_) * (stiffness * mobility)) * stress;
    subtract(corners, std::array{left * slopes[0], left * slopes[1], left * slopes[2]});
  }

  /// Projects a hinge in each lane, whose one strain is its angle.
  void project(const std::array<IndexLanes, 4>& vertices, std::array<Vec3Lanes, 4> slopes,
               Lanes moment, Lanes stiffness) {
    Lanes mobility = 0;
    for (int k = 0; k < 4; ++k)
      mobility += gather(mobilities_, vertices[k]) * squared_norm(slopes[k]);
    const Lanes left = moment / (1 + reach_ * stiffness * mobility);
    for (Vec3Lanes& slope : slopes) slope = left * slope;
    subtract(vertices, slopes);
  }

 private:
  void subtract(LocalIndex vertex, const Vec3& gradient) {
    if (static_cast<std::size_t>(vertex) < forces_.size()) forces_[vertex] -= gradient;
  }
  template <std::size_t Size>
  void subtract(const std::array<IndexLanes, Size>& vertices,
                const std::array<Vec3Lanes, Size>& gradients) {
    for (int lane = 0; lane < Lanes::width; ++lane) {
      for (std::size_t k = 0; k < Size; ++k)
        subtract(vertices[k][lane], in_lane(gradients[k], lane));
    }
  }

  double reach_;
  std::span<const double> mobilities_;
  std::span<Vec3> forces_;
};

/// What an energy with many elements offers in place of a `ConstraintForm`. It projects them four
/// at a time, and stores no list.
class BatchedConstraints {
 public:
  virtual ~BatchedConstraints() = default;

  /// Adds 1 to `counts`, which has the local vertices, at each vertex of each constraint that may
  /// act at `x`. Only the owned vertices' counts need be right.
  virtual void count_constraints(std::span<const Vec3> x, std::span<double> counts) = 0;
  /// Projects the constraints that touch an owned vertex, in an order that no partition changes.
  virtual void project(std::span<const Vec3> x, Projection& projection) = 0;
};

}  // namespace weft
