#include "io/meshes/write_obj.hpp"

#include <fmt/core.h>

#include "io/files.hpp"

namespace weft {

void write_obj(const std::filesystem::path& path, const Mesh& mesh) {
  std::string text;
  for (const Vec3& p : mesh.points) text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
  for (const auto& [a, b, c] : mesh.triangles)
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  write_file(path, text);
}

}  // namespace weft
