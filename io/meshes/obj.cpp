#include <fmt/format.h>

#include "io/files.hpp"
#include "io/meshes/scanner.hpp"

namespace weft {
namespace {

/// From 1, or backwards from -1.
VertexId resolve(const Scanner& scanner, std::string_view text, VertexId count) {
  const auto number = scanner.parse<VertexId>(text);
  if (number == 0 || number < -count) {
    scanner.fail(fmt::format("there is no element {}; count from 1, or back from -1", number));
  }
  return number > 0 ? number - 1 : count + number;
}

struct Face {
  std::vector<VertexId> vertices;
  std::vector<Vec2> uv;
};

/// Each corner is v, v/vt, v//vn or v/vt/vn.
void read_face(Scanner& scanner, VertexId point_count, const std::vector<Vec2>& texture,
               Face& face) {
  face.vertices.clear();
  face.uv.clear();
  for (std::string_view corner = scanner.word(); !corner.empty(); corner = scanner.word()) {
    const std::size_t slash = std::min(corner.find('/'), corner.size());
    face.vertices.push_back(resolve(scanner, corner.substr(0, slash), point_count));
    corner.remove_prefix(std::min(slash + 1, corner.size()));
    const std::string_view second = corner.substr(0, corner.find('/'));
    if (second.empty() || texture.empty()) continue;
    const VertexId index = resolve(scanner, second, std::ssize(texture));
    if (index >= std::ssize(texture))
      scanner.fail(fmt::format("there is no texture coordinate {}; correct the face", index + 1));
    face.uv.push_back(texture[index]);
  }
  if (face.uv.size() != face.vertices.size()) face.uv.clear();
}

}  // namespace

void read_obj(std::string bytes, MeshBuilder& builder) {
  const std::string text = decode_text(std::move(bytes));
  builder.count_from(1);
  std::vector<Vec2> texture;
  Face face;
  for (Scanner scanner(text, builder); !scanner.at_end(); scanner.next_line()) {
    const std::string keyword = lower_case(scanner.word());
    const std::int64_t line = scanner.line();
    if (keyword == "v") {
      builder.add_point(scanner.point(), line);
    } else if (keyword == "vt") {
      const auto u = scanner.parse<double>(scanner.word());
      const std::string_view v = scanner.word();
      texture.push_back({u, v.empty() ? 0 : scanner.parse<double>(v)});
    } else if (keyword == "f") {
      read_face(scanner, builder.point_count(), texture, face);
      builder.add_polygon(face.vertices, face.uv, line);
    } else if (keyword == "vn" || keyword == "vp" || keyword == "l" || keyword == "p") {
      while (!scanner.word().empty()) continue;  // it may go on over several lines
    } else if (!std::ranges::all_of(keyword, [](char c) {
                 return c == '_' || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
               })) {
      // Skipping it might drop a vertex, and shift all the later ones.
      scanner.fail("found '" + printable(keyword) +
                   "', which is no OBJ statement; remove it, and use plain spaces");
    }
  }
}

}  // namespace weft
