#pragma once

#include <string>

#include "framework/mesh/mesh_share.hpp"

namespace weft {

// Each of these is collective, and replaces the rest shapes of a cloth's triangles. The vertices
// stay where they are. A rest shape that does not fit is refused, with the name of its file.

/// Makes flat panels of the texture coordinates.
void rest_from_texture(const Comm& comm, const std::string& file, MeshShare& mesh);

/// Takes the rest shapes from a mesh with the same triangles in the same order, which may be cut
/// into panels. If the cloth has no texture coordinates, it gets that mesh's.
void rest_from_mesh(const Comm& comm, const std::string& file, const MeshShare& rest,
                    MeshShare& mesh);

/// Returns the area of all triangles at rest. Its bits are the same on any number of ranks.
double rest_area(const Comm& comm, const MeshShare& mesh);

}  // namespace weft
