#include "io/meshes/stl.hpp"

#include <map>

#include "io/files.hpp"

namespace weft {
namespace {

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
  for (; !facets.empty(); facets.remove_prefix(stl::facet_bytes)) {
    const auto corner = [&](int k) {
      const auto [x, y, z] = stl::corner(facets, k);
      return welder.number({x, y, z}, 0);
    };
    builder.add_polygon(std::array{corner(0), corner(1), corner(2)}, {}, 0);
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
  if (stl::binary_facet_count(bytes, bytes.size()) > 0)
    return read_binary(std::string_view(bytes).substr(stl::header_bytes), builder);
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
