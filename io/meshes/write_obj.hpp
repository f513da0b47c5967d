#pragma once

#include <filesystem>

#include "framework/geometry/mesh.hpp"

namespace weft {

/// Points and triangles, with every bit kept. Throws `RunError`.
void write_obj(const std::filesystem::path& path, const Mesh& mesh);

}  // namespace weft
