#pragma once

#include "framework/geometry/mesh.hpp"

namespace weft {

/// Smooth, overlapping patches that cover a coarse mesh, with weights that add up to 1 at each
/// vertex. A wave that is shorter than two of their spacings can have an average of 0 over them
/// all.
class PatchAverages {
 public:
  /// The patches' centres lie about `spacing` apart, in metres along the mesh. Vertices have
  /// `masses`, and one with none is in no patch.
  PatchAverages(const Mesh& mesh, std::span<const double> masses, double spacing);

  const std::vector<double>& masses() const { return masses_; }

  /// Returns each patch's average of values at the vertices, weighted by mass.
  std::vector<Vec3> of(std::span<const Vec3> values) const;
  /// Returns, at each vertex, the blend of the values of its patches.
  std::vector<Vec3> spread(std::span<const Vec3> averages) const;

 private:
  struct Member {
    std::int32_t patch;
    VertexId vertex;
    /// Of the patch at the vertex, and of the vertex in the patch's average.
    double weight, share = 0;
  };

  std::size_t vertex_count_;
  std::vector<Member> members_;
  std::vector<double> masses_;
};

}  // namespace weft
