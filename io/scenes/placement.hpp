#pragma once

#include <filesystem>

#include "framework/model/scene.hpp"
#include "io/meshes/read_mesh.hpp"

namespace weft {

/// The key `units` of a table, in metres.
double read_unit(const Setting& table);

/// With the key `up`: from a file's coordinates to weft's.
Mat3 read_axes(const Setting& table, const char* usual_up);

/// The keys `rotate` and `translate` of a table.
Transform read_placement(const Setting& table);

/// The key `motion` of a table. Without it, nothing moves.
Motion read_motion(const Setting& table);

/// The keys `mesh`, `units` and `up` of a table. The file is not opened yet.
MeshSource read_surface_source(const Setting& table, const std::filesystem::path& folder);
SharedMeshSource read_cloth_source(const Setting& table, const std::filesystem::path& folder);

/// For a table without a `mesh`, where `units` and `up` would be silently ignored.
void refuse_mesh_keys(const Setting& table);

}  // namespace weft
