#include <fmt/format.h>

#include <map>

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

/// Each corner is v, v/vt, v//vn or v/vt/vn. With `is_by_vertex`, a corner without vt has the
/// coordinates of its vertex's own number.
void read_face(Scanner& scanner, VertexId point_count, const std::vector<Vec2>& texture,
               bool is_by_vertex, Face& face) {
  face.vertices.clear();
  face.uv.clear();
  for (std::string_view corner = scanner.word(); !corner.empty(); corner = scanner.word()) {
    const std::size_t slash = std::min(corner.find('/'), corner.size());
    face.vertices.push_back(resolve(scanner, corner.substr(0, slash), point_count));
    corner.remove_prefix(std::min(slash + 1, corner.size()));
    const std::string_view second = corner.substr(0, corner.find('/'));
    if (second.empty() && is_by_vertex && face.vertices.back() < std::ssize(texture))
      face.uv.push_back(texture[face.vertices.back()]);
    if (second.empty() || texture.empty()) continue;
    const VertexId index = resolve(scanner, second, std::ssize(texture));
    if (index >= std::ssize(texture))
      scanner.fail(fmt::format("there is no texture coordinate {}; correct the face", index + 1));
    face.uv.push_back(texture[index]);
  }
  if (face.uv.size() != face.vertices.size()) face.uv.clear();
}

/// The rest of a line is one name that may have spaces in it, or in a `g` statement, several names.
std::uint32_t read_groups(Scanner& scanner, bool are_several, MeshBuilder& builder) {
  std::uint32_t bits = 0;
  std::string whole;
  for (std::string_view word = scanner.word(); !word.empty(); word = scanner.word()) {
    (whole += whole.empty() ? "" : " ") += word;
    if (are_several) bits |= builder.group_bit(word);
  }
  return bits | builder.group_bit(whole);
}

}  // namespace

void read_obj(std::string bytes, MeshBuilder& builder) {
  const std::string text = decode_text(std::move(bytes));
  builder.count_from(1);
  // The second has ARCSim's material coordinates, which take the place of a texture.
  std::vector<Vec2> texture, material;
  std::map<std::string, std::uint32_t> groups{{"g", 0}, {"o", 0}, {"usemtl", 0}};
  Face face;
  for (Scanner scanner(text, builder); !scanner.at_end(); scanner.next_line()) {
    const std::string keyword = lower_case(scanner.word());
    const std::int64_t line = scanner.line();
    if (keyword == "v") {
      builder.add_point(scanner.point(), line);
    } else if (keyword == "vt" || keyword == "ms") {
      const auto u = scanner.parse<double>(scanner.word());
      const std::string_view v = scanner.word();
      (keyword == "ms" ? material : texture)
          .push_back({u, v.empty() ? 0 : scanner.parse<double>(v)});
    } else if (keyword == "f") {
      read_face(scanner, builder.point_count(), material.empty() ? texture : material,
                std::ssize(material) == builder.point_count(), face);
      builder.add_polygon(face.vertices, face.uv, line);
    } else if (groups.contains(keyword)) {
      groups[keyword] = read_groups(scanner, keyword == "g", builder);
      builder.set_face_groups(groups["g"] | groups["o"] | groups["usemtl"]);
    } else if (keyword == "l" && builder.wants_lines()) {
      read_face(scanner, builder.point_count(), {}, false, face);
      builder.add_line(face.vertices, line);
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
