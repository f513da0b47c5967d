#include "io/meshes/write_ply.hpp"

#include <fmt/format.h>

#include <bit>

#include "io/files.hpp"

namespace weft {

void write_ply(const std::filesystem::path& path, const Mesh& mesh) {
  std::string bytes = fmt::format(
      "ply\nformat binary_{}_endian 1.0\nelement vertex {}\nproperty double x\nproperty double "
      "y\nproperty double z\n"
      "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
      std::endian::native == std::endian::little ? "little" : "big", mesh.points.size(),
      mesh.triangles.size());
  bytes.append(reinterpret_cast<const char*>(mesh.points.data()),
               mesh.points.size() * sizeof(Vec3));
  for (const auto& triangle : mesh.triangles) {
    std::array<std::uint32_t, 3> corners{};
    for (int k = 0; k < 3; ++k) corners[k] = static_cast<std::uint32_t>(triangle[k]);
    bytes.append(1, 3).append(reinterpret_cast<const char*>(corners.data()), sizeof corners);
  }
  write_file(path, bytes);
}

}  // namespace weft
