#include "io/meshes/write_obj.hpp"

#include <fmt/format.h>

#include "io/files.hpp"

namespace weft {

void write_obj(const std::filesystem::path& path, const Mesh& mesh, const ObjMaterials& materials) {
  const auto& [library, numbers] = materials;
  std::string text = numbers.empty() ? "" : "mtllib " + library + "\n";
  for (const Vec3& p : mesh.points) text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
  for (const auto& corners : mesh.uv) {
    for (const Vec2& p : corners) text += fmt::format("vt {} {}\n", p.x, p.y);
  }
  for (std::size_t t = 0; const auto& [a, b, c] : mesh.triangles) {
    if (!numbers.empty() && (t == 0 || numbers[t / 3] != numbers[t / 3 - 1]))
      text += fmt::format("usemtl look{}\n", numbers[t / 3]);
    text += mesh.uv.empty()
                ? fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1)
                : fmt::format("f {}/{} {}/{} {}/{}\n", a + 1, t + 1, b + 1, t + 2, c + 1, t + 3);
    t += 3;
  }
  write_file(path, text);
}

}  // namespace weft
