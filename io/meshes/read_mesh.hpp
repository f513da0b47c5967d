#pragma once

#include <filesystem>

#include "framework/geometry/mesh.hpp"
#include "framework/mesh/mesh_share.hpp"

namespace weft {

/// What a mesh must satisfy beyond finite coordinates and indices in range.
enum class MeshUse {
  /// Any triangles: an obstacle, or a frame to analyse.
  surface,
  /// Like `surface`, and each line (a, b) becomes a triangle (a, b, b), and each vertex a of
  /// nothing
  /// else a triangle (a, a, a).
  wires,
  /// No degenerate or repeated triangle.
  cloth,
};

/// Reads OBJ, PLY, STL or a VTK format, by extension, in double precision and file order.
/// Polygons become triangles. Throws `InputError`, naming the file and the line or element.
/// Each of `groups` must name an OBJ group, object or material, or a point array, in any letter
/// case.
Mesh read_mesh(const std::filesystem::path& path, MeshUse use,
               const std::vector<std::string>& groups = {});

/// The same checks on a mesh that came in no file. `name` is for messages.
Mesh checked_mesh(const Mesh& mesh, const std::string& name, MeshUse use);

/// Collective. Reads a cloth's mesh and distributes it. Each rank reads and checks its own part of
/// a binary STL, or of a binary PLY whose faces are alike. The first rank reads any other file, and
/// any from which groups are wanted.
MeshShare read_shared_mesh(const Comm& comm, const std::filesystem::path& path,
                           const std::vector<std::string>& groups = {});

}  // namespace weft
