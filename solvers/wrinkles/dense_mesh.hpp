#pragma once

#include "framework/core/schema.hpp"
#include "framework/interfaces/augmenter.hpp"
#include "framework/model/routes.hpp"
#include "framework/model/state.hpp"
#include "solvers/wrinkles/charts.hpp"

namespace weft {

/// The guide with each triangle split in four, some times over, and dealt to the ranks as a
/// simulated cloth is. Its ids are those that the scene key `refine` gives.
class DenseMesh {
 public:
  static constexpr int usual_level = 3;

  template <class Options>
  static void declare(Schema<Options>& schema) {
    schema.add("refine", &Options::refine, between(1, 8),
               "Each triangle is split in four this many times.");
  }

  /// Collective. Its fabrics are the guide's, but elastic and isotropic, with a share of their
  /// stiffness against stretching.
  DenseMesh(const Comm& comm, const Guide& guide, int level, double membrane_share = 1);

  const Model& model() const { return model_; }
  /// Returns the place of each local vertex on the guide.
  const std::vector<Place>& places() const { return places_; }
  /// Collective. Returns this rank's share of a frame, given the positions of the owned vertices.
  DensePart part(std::span<const Vec3> x) const;

 private:
  Model model_;
  std::vector<Place> places_;
  IdRoute route_;
  DensePart sorted_;
};

/// By rows, the turn that takes each of the guide's triangles from its rest plane to a frame.
std::vector<Mat3> triangle_frames(const Charts& charts, std::span<const Vec3> x);

}  // namespace weft
