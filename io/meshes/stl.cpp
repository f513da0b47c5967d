#include <map>

#include "io/files.hpp"
#include "io/meshes/scanner.hpp"

namespace weft {
namespace {

constexpr std::size_t header_bytes = 84, facet_bytes = 50;

/// STL repeats a vertex in each of its triangles. Equal points become one, numbered as first met.
class Welder {
 public:
  explicit Welder(MeshBuilder& builder) : builder_(builder) {}

  VertexId number(const Vec3& p, std::int64_t line) {
    if (!is_finite(p)) builder_.add_point(p, line);  // which refuses it
    const auto [entry, added] = numbers_.try_emplace({p.x, p.y, p.z}, builder_.point_count());
    if (added) builder_.add_point(p, line);
    return entry->second;
  }

 private:
  MeshBuilder& builder_;
  std::map<std::array<double, 3>, VertexId> numbers_;
};

void read_binary(std::string_view facets, MeshBuilder& builder) {
  Welder welder(builder);
  for (; !facets.empty(); facets.remove_prefix(facet_bytes)) {
    const auto number = [&](std::size_t k) {
      return load_binary<float>(facets.substr(4 * k), std::endian::little);
    };
    const auto corner = [&](std::size_t k) {
      return welder.number({number(k), number(k + 1), number(k + 2)}, 0);
    };
    builder.add_polygon(std::array{corner(3), corner(6), corner(9)}, {}, 0);
  }
}

void read_text(Scanner& scanner, MeshBuilder& builder) {
  Welder welder(builder);
  std::vector<VertexId> corners;
  for (; !scanner.at_end(); scanner.next_line()) {
    const std::string keyword = lower_case(scanner.word());
    if (keyword == "vertex") corners.push_back(welder.number(scanner.point(), scanner.line()));
    if (keyword != "endloop") continue;
    builder.add_polygon(corners, {}, scanner.line());
    corners.clear();
  }
  if (!corners.empty()) scanner.fail("the file ends inside a facet; export it again");
}

}  // namespace

void read_stl(std::string bytes, MeshBuilder& builder) {
  // A binary file's header may begin with "solid" too, so its length decides.
  if (bytes.size() >= header_bytes) {
    const std::size_t count =
        load_binary<std::uint32_t>(std::string_view(bytes).substr(80), std::endian::little);
    if (bytes.size() == header_bytes + count * facet_bytes) {
      read_binary(std::string_view(bytes).substr(header_bytes), builder);
      return;
    }
  }
  const std::string text = decode_text(std::move(bytes));
  Scanner scanner(text, builder);
  if (lower_case(scanner.any_word()) != "solid" || text.find('\0') != std::string::npos) {
    builder.fail(0,
                 "this is not text STL, and its length does not match the facet count of a binary "
                 "one; export it again");
  }
  scanner.next_line();
  read_text(scanner, builder);
}

}  // namespace weft
