#pragma once

#include "framework/algebra/active_set.hpp"
#include "framework/core/lanes.hpp"
#include "solvers/wrinkles/local_averages.hpp"
#include "solvers/wrinkles/patch_averages.hpp"

namespace weft {

/// The difference between a spring on each dense vertex and springs on the averages over patches,
/// as a matrix. It is the part of the first that resists the detail within the patches. A linear
/// solver applies it in each iteration, so it works in single precision and on the active set only.
class DetailSprings {
 public:
  /// The stiffness is per unit of mass. The averages and the patches must outlive this object.
  DetailSprings(Comm comm, const LocalAverages& averages, const PatchAverages& patches,
                double stiffness)
      : comm_(std::move(comm)), averages_(averages), patches_(patches), stiffness_(stiffness) {}

  /// Keeps only the rows and columns of the active vertices.
  void narrow(const ActiveSet& active);
  /// Collective. Subtracts the matrix times `move` from `result`.
  void subtract_springs(std::span<const Vec3> move, std::span<Vec3> result);

 private:
  struct Row {
    /// The weights of the coarse corners, times the stiffness of the vertex; and that stiffness.
    Float4 weights;
    std::array<std::int32_t, 3> corners;
    LocalIndex vertex;
  };

  Comm comm_;
  const LocalAverages& averages_;
  const PatchAverages& patches_;
  double stiffness_;
  std::vector<Row> rows_;
  /// Work space, by coarse vertex.
  std::vector<Float4> coarse_;
};

}  // namespace weft
