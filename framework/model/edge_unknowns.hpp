#pragma once

#include <functional>

#include "framework/model/local_mesh.hpp"

namespace weft {

/// Collective. Gives an unknown to each edge between two triangles that are both `wanted`, and to
/// each such segment, and renumbers the ghosts to make room. It belongs to the owner of the edge's
/// lower id, and its own id comes from the lower triangle's.
void add_edge_unknowns(const Comm& comm, LocalMesh& mesh,
                       const std::function<bool(const Triangle&)>& wanted);

}  // namespace weft
