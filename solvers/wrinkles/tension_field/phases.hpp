#pragma once

#include "solvers/wrinkles/tension_field/waves.hpp"

namespace weft {

/// The phase of the wrinkles at each vertex of the guide, as a complex number of length 1. It is
/// the field that best turns by the wave vector along each edge (Knöppel, Crane, Pinkall and
/// Schröder 2015), and stays near that of the frame before.
class Phases {
 public:
  explicit Phases(const Guide& guide);

  /// Goes on to the next frame. It then changes the wave vectors, so that they agree with the
  /// phases.
  void update(std::span<const Vec3> x, std::span<Wave> waves);

  std::complex<double> operator[](VertexId v) const { return phases_[v]; }

 private:
  void fit_vectors(std::span<const Vec3> x, std::span<Wave> waves) const;
  void keep_signs(std::span<const Vec3> x, std::span<Wave> waves);

  std::vector<std::array<VertexId, 2>> edges_;
  std::vector<std::complex<double>> phases_;
  /// From the last frame: how much each vertex had a wrinkle, from 0 to 1, and for each edge, how
  /// far the wave at either end turned along it.
  std::vector<double> presence_;
  std::vector<std::array<double, 2>> turns_;
};

}  // namespace weft
