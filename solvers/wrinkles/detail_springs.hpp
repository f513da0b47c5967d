#pragma once

#include "framework/algebra/linearization.hpp"
#include "framework/core/lanes.hpp"
#include "solvers/wrinkles/local_averages.hpp"
#include "solvers/wrinkles/patch_averages.hpp"

namespace weft {

/// The Hessian of springs on the averages over patches, in two parts. The first is a spring on each
/// dense vertex, which a matrix can hold. The second is a wide term, which takes out again the part
/// of those springs that resists the detail within the patches.
///
/// A linear solver applies the second in each iteration. So it works in single precision, and on a
/// fine mesh both parts use a sample of the vertices, which bear the mass of the others.
class DetailSprings {
 public:
  /// What decides whether an owned dense vertex is in the sample.
  struct DenseVertex {
    VertexId id;
    /// Of its fabric, in kg/m^2 and metres.
    double area_density, bending_length;
  };

  /// The stiffness is per unit of mass. The averages and the patches must outlive this object.
  DetailSprings(Comm comm, const LocalAverages& averages, const PatchAverages& patches,
                double stiffness, std::span<const DenseVertex> dense);

  /// Adds both parts, for the vertices in the active set. They are good until the next call.
  void add_to(Linearization& sum);

 private:
  struct Row {
    /// The weights of the coarse corners, times the stiffness of the vertex; and that stiffness.
    Float4 weights;
    std::array<std::int32_t, 3> corners;
    LocalIndex vertex;
  };

  void subtract_springs(std::span<const Vec3> move, std::span<Vec3> result);

  Comm comm_;
  const LocalAverages& averages_;
  const PatchAverages& patches_;
  double stiffness_;
  std::vector<Row> sample_;
  /// The rows of the sample that are active, and their vertices.
  std::vector<Row> rows_;
  std::vector<LocalIndex> vertices_;
  /// Work space, by coarse vertex.
  std::vector<Float4> coarse_;
};

}  // namespace weft
