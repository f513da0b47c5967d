#include "analysis/export/obj_frames.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/files.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/series/looks.hpp"
#include "io/series/run_files.hpp"

namespace weft {

std::map<std::string, std::string> material_files(const SeriesFrame& frame,
                                                  const std::string& library) {
  std::map<std::string, std::string> files;
  if (frame.looks.empty()) return files;
  std::string text;
  for (int number = 0; const auto& [look, triangles] : cloth_patches(frame)) {
    const auto [red, green, blue] = look.colour.value_or(Vec3{1, 1, 1});
    text += fmt::format("newmtl look{}\nKd {:.4g} {:.4g} {:.4g}\nd {:.4g}\nPr {:.4g}\nNs {:.4g}\n",
                        number++, red, green, blue, look.opacity, look.roughness,
                        1000 * std::pow(1 - look.roughness, 2));
    for (const auto& [statement, picture] :
         {std::pair{"map_Kd", look.texture}, {"norm", look.normals}}) {
      if (picture.empty()) continue;
      const std::string bytes = read_file(picture, 1 << 28),
                        name = std::filesystem::path(library).stem().string() + "-" +
                               std::filesystem::path(texture_name(bytes)).filename().string();
      files[name] = bytes;
      text += fmt::format("{} {}\n", statement, name);
    }
  }
  files[library] = text;
  return files;
}

void write_obj_frame(const std::filesystem::path& path, const SeriesFrame& frame,
                     const std::string& library) {
  Mesh mesh = frame.cloth;
  ObjMaterials materials;
  if (!frame.looks.empty()) {
    materials = {library, std::vector<int>(mesh.triangles.size())};
    for (int number = 0; const auto& [look, triangles] : cloth_patches(frame)) {
      for (const std::int32_t t : triangles) {
        materials.numbers[t] = number;
        for (int k = 0; k < 3 && !mesh.uv.empty(); ++k)
          mesh.uv[t][k] = look.in_tiles(mesh.uv[t][k]);
      }
      ++number;
    }
  }
  write_obj(path, mesh, materials);
}

}  // namespace weft
