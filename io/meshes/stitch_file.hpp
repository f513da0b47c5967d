#pragma once

#include <filesystem>
#include <vector>

#include "framework/mesh/mesh_share.hpp"

namespace weft {

/// Collective. Reads a CSV file of stitches for a mesh, and returns them `tidied` on every rank. It
/// refuses a row that does not fit the mesh, and names its line.
std::vector<EdgeStitch> read_stitches(const Comm& comm, const std::filesystem::path& path,
                                      const MeshShare& mesh);

/// Collective. Gives a mesh that has been welded the stitches that were read for it before.
void renumber_stitches(const Comm& comm, std::vector<EdgeStitch> stitches, VertexId old_count,
                       MeshShare& welded);

}  // namespace weft
