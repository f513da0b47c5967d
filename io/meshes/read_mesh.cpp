#include "io/meshes/read_mesh.hpp"

#include <map>

#include "framework/core/text.hpp"
#include "framework/model/capacity.hpp"
#include "io/files.hpp"
#include "io/meshes/face_blocks.hpp"
#include "io/meshes/mesh_builder.hpp"

namespace weft {

Mesh read_mesh(const std::filesystem::path& path, MeshUse use,
               const std::vector<std::string>& groups) {
  constexpr std::uintmax_t most_bytes = std::uintmax_t{8} << 30;
  static const std::map<std::string, void (*)(std::string, MeshBuilder&)> readers{
      {".obj", read_obj}, {".ply", read_ply}, {".stl", read_stl},
      {".vtk", read_vtk}, {".vtp", read_vtk}, {".vtu", read_vtk}};
  MeshBuilder builder(path.string(), use, groups);
  const auto reader = readers.find(lower_case(path.extension().string()));
  if (reader == readers.end())
    builder.fail(0, "unknown mesh format; use .obj, .ply, .stl, .vtk, .vtp or .vtu");
  reader->second(read_file(path, most_bytes), builder);
  return builder.finish();
}

Mesh checked_mesh(const Mesh& mesh, const std::string& name, MeshUse use) {
  MeshBuilder builder(name, use);
  for (const Vec3& point : mesh.points) builder.add_point(point, 0);
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t)
    builder.add_polygon(mesh.triangles[t], mesh.uv.empty() ? std::span<const Vec2>() : mesh.uv[t],
                        0);
  return builder.finish();
}

MeshShare read_shared_mesh(const Comm& comm, const std::filesystem::path& path,
                           const std::vector<std::string>& groups) {
  const std::string extension = lower_case(path.extension().string());
  std::optional<FaceBlocks> blocks;
  if ((extension == ".ply" || extension == ".stl") && groups.empty()) {
    // No usual file takes more than this for a vertex and its two triangles.
    constexpr double most_bytes_per_vertex = 600;
    std::error_code error;
    const auto size = static_cast<double>(file_size(path, error));
    require_capacity(comm, comm.max(error ? 0 : size / most_bytes_per_vertex), path.string());
    blocks = (extension == ".ply" ? read_ply_blocks : read_stl_blocks)(comm, path);
  }
  return blocks ? share_faces(comm, path.string(), *blocks)
                : share_mesh(comm, [&] { return read_mesh(path, MeshUse::cloth, groups); });
}

}  // namespace weft
