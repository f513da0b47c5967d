#pragma once

#include <span>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// Returns the ids of the mass points of all free bodies.
std::vector<VertexId> mass_point_ids(const Model& model);
/// Sets `Model::free_bodies`, once the mass points are in the local mesh.
void find_free_bodies(Model& model);

/// Returns the rigid map, within the body's freedom, from its mesh before placement to where its
/// mass points most nearly are in `x`.
Transform pose_of(const Model& model, const FreeBody& body, std::span<const Vec3> x);
/// Moves all local vertices of each free body to that pose.
void make_rigid(const Model& model, std::span<Vec3> x);

}  // namespace weft
