#pragma once

#include <span>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// The hinge angles that triangles need, each measured once for both of its triangles. It is always
/// measured from the lower one, so that it has the same bits on every rank.
class SharedHinges {
 public:
  /// A hinge as one of its triangles sees it. At the rim it is number 0, whose bend is always 0.
  struct Use {
    std::int32_t number = 0;
    /// -1 if the lower triangle is wound the other way.
    float sign = 1;
  };

  explicit SharedHinges(const Model& model)
      : model_(model), numbers_(model.mesh.triangles.size()) {}

  /// For the side from corner k of triangle t to the next.
  Use add(LocalIndex t, int k);
  void measure(std::span<const Vec3> x);
  /// The last angle measured, less the rest angle.
  double bend(const Use& use) const { return use.sign * bends_[use.number]; }

 private:
  struct Hinge {
    std::array<LocalIndex, 4> vertices;
    double rest_angle;
  };

  const Model& model_;
  /// By lower triangle and side, or 0.
  std::vector<std::array<std::int32_t, 3>> numbers_;
  std::vector<Hinge> hinges_;
  std::vector<double> bends_;
};

}  // namespace weft
