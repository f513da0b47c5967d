#pragma once

#include <filesystem>

#include "framework/geometry/mesh.hpp"

namespace weft {

/// Triangle t has the material "look" followed by `numbers[t]`, from a library beside the file.
struct ObjMaterials {
  std::string library;
  std::vector<int> numbers;
};

/// Writes points, triangles and any texture coordinates, with no rounding. Throws `RunError`.
void write_obj(const std::filesystem::path& path, const Mesh& mesh,
               const ObjMaterials& materials = {});

}  // namespace weft
