#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"

namespace weft {

// What can be wrong with a mesh, in the same words whether one rank finds it or several. Vertices
// are given by the file's own numbers.

inline bool is_usable(const Vec3& point) { return norm(point) < 1e12; }

/// Exporters write "nan" for a face that was never unwrapped.
inline Vec2 usable_uv(const Vec2& uv) { return is_usable({uv.x, uv.y, 0}) ? uv : Vec2{}; }

/// Whether a triangle is too thin to have a normal.
inline bool is_degenerate(const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 u = b - a, v = c - a;
  return norm(cross(u, v)) <=
         1e-8 * std::max({squared_norm(u), squared_norm(v), squared_norm(u - v)});
}

inline std::string unusable_point(VertexId vertex, const Vec3& point) {
  return fmt::format("vertex {} has a coordinate that is {}; repair it, or export the mesh again",
                     vertex, is_finite(point) ? "over 1e12" : "not finite");
}

inline std::string missing_vertex(VertexId vertex, VertexId count) {
  return fmt::format("there is no vertex {}, since the file has {}; correct the face", vertex,
                     count);
}

inline std::string degenerate_triangle(VertexId a, VertexId b, VertexId c) {
  return fmt::format(
      "the triangle of vertices {}, {} and {} is degenerate, with no area; remove it, or merge its "
      "vertices",
      a, b, c);
}

inline std::string repeated_triangle(const std::string& first_place) {
  return fmt::format("this repeats a triangle of {}; remove one of them", first_place);
}

}  // namespace weft
