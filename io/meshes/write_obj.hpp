#pragma once

#include <filesystem>

#include "framework/geometry/mesh.hpp"

namespace weft {

/// Points, triangles and any texture coordinates, with every bit kept. Throws `RunError`.
void write_obj(const std::filesystem::path& path, const Mesh& mesh);

}  // namespace weft
