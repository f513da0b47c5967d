#pragma once

#include "framework/geometry/mesh_search.hpp"
#include "io/series/series.hpp"

namespace weft {

/// A frame, made ready for measuring. Its triangles are wound alike.
class Shape {
 public:
  explicit Shape(const SeriesFrame& frame);

  const Mesh& mesh() const { return search.mesh(); }
  /// Where a place of another shape is on this one: at the same point of the rest shape, or else,
  /// if the two have one mesh, in the same triangle.
  class Locator {
   public:
    Locator(const Shape& from, const Shape& to);
    /// Returns the corresponding place, or nothing if there is none.
    std::optional<Place> operator()(const Place& place);

   private:
    const Shape &from_, &to_;
    bool is_same_;
    std::int32_t hint_ = 0;
  };

  /// See `Adjacency::twins`. It must be declared before `search`, whose initialiser fills it.
  std::vector<std::int32_t> twins;
  MeshSearch search;
  /// The rest positions. They are empty if the frame has no rest shape.
  std::vector<Vec3> rest;
  std::vector<std::int32_t> objects;
  /// Each triangle's unit normal and area.
  std::vector<Vec3> faces;
  std::vector<double> areas;
  double area = 0;
  /// Each vertex's normal.
  std::vector<Vec3> normals;

 private:
  /// It is made when it is first needed.
  mutable std::unique_ptr<RestSearch> rest_search_;
};

/// Returns the gradient of a linear function on a triangle, or zero if the triangle has no area.
Vec3 gradient_on(const std::array<Vec3, 3>& corners, const Vec3& values);

/// Returns the angle between two undirected lines, from 0 to 90 degrees.
double degrees_between(const Vec3& a, const Vec3& b);

}  // namespace weft
