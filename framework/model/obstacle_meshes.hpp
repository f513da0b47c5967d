#pragma once

#include <span>

#include "framework/model/model.hpp"

namespace weft {

/// Returns a mesh for drawing an obstacle, before placement. A sphere, a capsule, a line or a lone
/// point becomes an inscribed mesh, and a plane becomes a square that covers the box `around`.
Mesh display_mesh(const Model& model, const Object& obstacle, const Box& around);

/// Returns the vertices of a `display_mesh`, where the obstacle's animation has them at a time.
std::vector<Vec3> wanted_points(const Model& model, const Object& obstacle, const Mesh& displayed,
                                double time);

/// Collective. Returns, on every rank, the values at all vertices of an obstacle that yields.
std::vector<Vec3> whole_field(const Model& model, const Object& obstacle,
                              std::span<const Vec3> values);

/// Collective. Returns the vertices of a `display_mesh`, where the obstacle is in the positions
/// `x`.
std::vector<Vec3> present_points(const Model& model, const Object& obstacle, const Mesh& displayed,
                                 double time, std::span<const Vec3> x);
/// Returns the vertices of a free body's `display_mesh`, from the positions of its mass points. The
/// map is linear, so it also gives their velocities from those of the mass points.
std::vector<Vec3> carried_points(const Model& model, const Object& body, const Mesh& displayed,
                                 std::span<const Vec3> x);
/// Collective. Returns all obstacles as one mesh, at the positions `x`.
Mesh obstacles_now(const Model& model, double time, std::span<const Vec3> x, const Box& around);

}  // namespace weft
