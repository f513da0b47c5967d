#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/model/scene.hpp"

namespace weft {

// The keys `mesh`, `units` and `up` of a table. The file is not opened yet. In place of a file, the
// value may have a `std::shared_ptr<const Mesh>` attached.

MeshSource read_surface_source(const Setting& table, const std::filesystem::path& folder,
                               bool with_wires = false);
/// Reads the keys of a cloth's mesh, including `weld`, `rest` and `stitches`. The files are opened
/// later. `groups` are those that the cloth's selections name.
SharedMeshSource read_cloth_source(const Setting& table, const std::filesystem::path& folder,
                                   const Words& groups);
/// Whether a cloth's table gives it a rest shape other than its mesh.
bool has_own_rest(const Setting& table);

/// Refuses the keys of a mesh in a table that has no `mesh`, where they would be ignored.
void refuse_mesh_keys(const Setting& table);

/// Warns of an object from a file that is far larger or smaller than cloth and bodies are. The box
/// is in metres, and so is the `unit` that the file was read in.
void doubt_units(const std::string& place, const Box& box, double unit);

}  // namespace weft
