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
    /// Nothing if they do not correspond there.
    std::optional<Place> operator()(const Place& place);

   private:
    const Shape &from_, &to_;
    bool is_same_;
    std::int32_t hint_ = 0;
  };

  MeshSearch search;
  /// Each is empty if the frame has no rest shape.
  std::vector<Vec3> rest;
  std::vector<std::int32_t> objects;
  /// Of each triangle: its unit normal and its area.
  std::vector<Vec3> faces;
  std::vector<double> areas;
  double area = 0;
  /// Of each vertex.
  std::vector<Vec3> normals;

 private:
  /// It is made when it is first needed.
  mutable std::unique_ptr<RestSearch> rest_search_;
};

/// Of each triangle, the larger size of its principal curvatures, in 1/m, from how the vertex
/// normals turn across it.
std::vector<double> curvatures_of(const Shape& shape);

/// Of a linear function with these values at a triangle's corners; zero if that has no area.
Vec3 gradient_on(const std::array<Vec3, 3>& corners, const Vec3& values);

/// Between two lines, so from 0 to 90.
double degrees_between(const Vec3& a, const Vec3& b);

}  // namespace weft
