#pragma once

#include "framework/interfaces/energy.hpp"
#include "framework/interfaces/preconditioner.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/two_mesh/detail_filter.hpp"

namespace weft {

/// A dense mesh that feels its own membrane and bending and nothing else, and whose local averages
/// are held to the coarse mesh. Its functions are collective.
class RelaxedMesh {
 public:
  /// The level and the share are those of `DenseMesh`. The guide must outlive this object.
  RelaxedMesh(const Comm& comm, const Guide& guide, int level, double membrane_share);

  const DenseMesh& dense() const { return dense_; }
  /// Returns the positions of the local vertices.
  const VertexField& x() const { return x_; }

  /// Puts the owned vertices at these offsets from the coarse triangles, less the offsets' local
  /// averages.
  void place(std::span<const Vec3> coarse, VertexField offsets);
  /// Returns the offsets of the owned vertices from the coarse triangles.
  VertexField offsets(std::span<const Vec3> coarse) const;

  /// Lowers the energy by a quasi-Newton method under SSOR, until a dozen
  /// steps gain less than the share `tolerance`.
  void relax(int most_steps, double tolerance);

 private:
  double energy_at(const VertexField& x) const;
  VertexField linearize(Wanted wanted);
  bool prepare();
  double search(double energy, VertexField& move);

  const Guide& guide_;
  DenseMesh dense_;
  std::vector<std::unique_ptr<Energy>> energies_;
  Linearization system_;
  SystemRows rows_;
  std::unique_ptr<Preconditioner> preconditioner_;
  LocalAverages averages_;
  DetailFilter filter_;
  VertexField x_;
};

}  // namespace weft
