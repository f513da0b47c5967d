#pragma once

#include <memory>
#include <span>
#include <vector>

#include "framework/geometry/mesh.hpp"

namespace weft {

/// A surface whose vertices move as a given function of time, such as an animated character. Every
/// rank has all of it, so no function may communicate, and each must give the same result on every
/// rank. Positions are in metres, before the obstacle's placement.
class DeformingMesh {
 public:
  virtual ~DeformingMesh() = default;

  /// Returns the triangles, with the vertices in a reference pose.
  virtual const Mesh& mesh() const = 0;

  /// Returns the vertices at a time. Times come in any order. The list lasts until the next call.
  virtual const std::vector<Vec3>& points(double time) const = 0;

  /// Like `points`, for some vertices only.
  virtual const std::vector<Vec3>& some_points(double time,
                                               std::span<const VertexId> vertices) const = 0;

  /// Returns the numbers that a checkpoint must store for `DeformingSource::restored`.
  virtual std::vector<double> stored() const = 0;
};

/// A scene's description of a `DeformingMesh`, whose files have not been opened yet.
class DeformingSource {
 public:
  virtual ~DeformingSource() = default;

  /// Reads the files and makes the mesh. Every rank calls it, and it may throw `InputError`.
  virtual std::shared_ptr<const DeformingMesh> make() const = 0;

  /// Returns a source that needs no file, from what `DeformingMesh::stored` gave. It returns null
  /// if those numbers are damaged.
  virtual std::shared_ptr<const DeformingSource> restored(std::span<const double> stored) const = 0;
};

}  // namespace weft
