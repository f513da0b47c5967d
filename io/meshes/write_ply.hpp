#pragma once

#include <filesystem>

#include "framework/geometry/mesh.hpp"

namespace weft {

/// Binary, with double coordinates. Throws `RunError`.
void write_ply(const std::filesystem::path& path, const Mesh& mesh);

}  // namespace weft
