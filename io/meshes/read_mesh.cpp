#include "io/meshes/read_mesh.hpp"

#include <map>

#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/meshes/mesh_builder.hpp"

namespace weft {

Mesh read_mesh(const std::filesystem::path& path, MeshUse use) {
  constexpr std::uintmax_t most_bytes = std::uintmax_t{8} << 30;
  static const std::map<std::string, void (*)(std::string, MeshBuilder&)> readers{
      {".obj", read_obj}, {".ply", read_ply}, {".stl", read_stl},
      {".vtk", read_vtk}, {".vtp", read_vtk}, {".vtu", read_vtk}};
  MeshBuilder builder(path.string());
  const auto reader = readers.find(lower_case(path.extension().string()));
  if (reader == readers.end())
    builder.fail(0, "unknown mesh format; use .obj, .ply, .stl, .vtk, .vtp or .vtu");
  reader->second(read_file(path, most_bytes), builder);
  return builder.finish(use);
}

}  // namespace weft
