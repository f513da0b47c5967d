#pragma once

#include <span>

#include "framework/model/model.hpp"

namespace weft {

/// An obstacle's surface before placement. A round shape becomes an inscribed mesh, and a plane a
/// square around a box.
Mesh display_mesh(const Model& model, const Object& obstacle, const Box& around);

/// The vertices of that surface, where the scene wants them at a time.
std::vector<Vec3> wanted_points(const Model& model, const Object& obstacle, const Mesh& displayed,
                                double time);

/// Collective. On every rank, the values at all vertices of an obstacle that yields.
std::vector<Vec3> whole_field(const Model& model, const Object& obstacle,
                              std::span<const Vec3> values);

/// Collective. All obstacles as one mesh, as they are in a state.
Mesh obstacles_now(const Model& model, double time, std::span<const Vec3> x, const Box& around);

}  // namespace weft
