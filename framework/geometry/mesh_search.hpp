#pragma once

#include "framework/geometry/box_tree.hpp"
#include "framework/geometry/place.hpp"

namespace weft {

/// Exact closest points on a mesh.
class MeshSearch {
 public:
  struct Found {
    Place place;
    double distance = HUGE_VAL;
  };

  explicit MeshSearch(Mesh mesh);

  /// The distance is infinite if there is nothing within reach. A `hint` is a triangle that is
  /// likely to be near.
  Found closest(const Vec3& point, double reach = HUGE_VAL, std::int32_t hint = 0) const;
  const Mesh& mesh() const { return mesh_; }
  const BoxTree& tree() const { return tree_; }

 private:
  Mesh mesh_;
  BoxTree tree_;
};

/// Finds the points of a mesh by where they are at rest. Objects may overlap there.
class RestSearch {
 public:
  /// `objects` has a number for each vertex, or is empty if all are 0.
  RestSearch(const Mesh& rest, std::span<const std::int32_t> objects);

  /// The distance is infinite if the mesh has no such object.
  MeshSearch::Found find(const Vec3& rest, std::int32_t object, std::int32_t hint = 0) const;
  /// A point that is further than this from the mesh is of another shape.
  double tolerance() const { return size_ / 30; }

 private:
  double size_;
  MeshSearch search_;
};

Box extent_of(const Mesh& mesh);

}  // namespace weft
