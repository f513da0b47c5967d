#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

#include "io/files.hpp"
#include "io/meshes/ply_header.hpp"

namespace weft {
namespace {

using namespace ply;

/// The numbers after the header, as text or binary.
class Body {
 public:
  Body(Scanner& scanner, std::optional<std::endian> order, MeshBuilder& builder)
      : scanner_(scanner), order_(order), bytes_(scanner.rest()), builder_(builder) {}

  void read(const ElementType& element) {
    if (element.properties.empty()) return;
    if (element.count < 0 || std::cmp_greater(element.count, bytes_.size())) ends_early();
    if (element.name == "vertex" &&
        !(element.has(Role::x) && element.has(Role::y) && element.has(Role::z))) {
      builder_.fail(0, "the vertices lack x, y or z; export the file again");
    }
    const bool textured = element.has(Role::u) && element.has(Role::v);
    std::vector<std::uint32_t> bits;
    bits.reserve(element.properties.size());
    for (const Property& property : element.properties)
      bits.push_back(element.name == "vertex" && property.role == Role::other &&
                             !property.count_type
                         ? builder_.group_bit(property.name)
                         : 0);
    for (std::int64_t k = 0; k < element.count; ++k) {
      std::vector<VertexId> ends;
      for (std::size_t p = 0; p < bits.size(); ++p) {
        const Property& property = element.properties[p];
        if (element.name == "edge" && !property.count_type &&
            (property.name == "vertex1" || property.name == "vertex2")) {
          ends.push_back(whole_number(property.type));
          continue;
        }
        read(property);
        if (scalars_[static_cast<int>(Role::other)] != 0)
          builder_.add_to_groups(builder_.point_count(), bits[p]);
      }
      if (builder_.wants_lines()) builder_.add_line(ends, line());
      if (!order_ && !scanner_.word().empty())
        scanner_.fail("this line has more numbers than the header gives to a " +
                      printable(element.name) + "; correct the header's counts and properties");
      if (element.name == "face") add_face();
      if (element.name != "vertex") continue;
      builder_.add_point({scalars_[0], scalars_[1], scalars_[2]}, line());
      if (textured) vertex_uv_.push_back({scalars_[3], scalars_[4]});
    }
  }

  /// A line end after binary data does no harm.
  void require_end() {
    if (order_ ? bytes_.find_first_not_of(std::string_view("\r\n\0", 3)) != std::string_view::npos
               : !scanner_.any_word().empty())
      builder_.fail(line(),
                    "the file holds more than its header says; correct the header's counts");
  }

 private:
  std::int64_t line() const { return order_ ? 0 : scanner_.line(); }
  [[noreturn]] void ends_early() const {
    builder_.fail(0, "the file holds less than its header says; copy or export it again");
  }

  double number(const Type& type) {
    if (!order_) {
      const std::string_view word = scanner_.any_word();
      if (word.empty()) ends_early();
      return scanner_.parse<double>(word);
    }
    if (bytes_.size() < type.bytes) ends_early();
    const double value = type.load(bytes_, *order_);
    bytes_.remove_prefix(type.bytes);
    return value;
  }
  std::int64_t whole_number(const Type& type) {
    const double value = number(type);
    if (value != std::floor(value) || std::abs(value) > 1e15)
      builder_.fail(line(), fmt::format("found {}; give a whole number", value));
    return static_cast<std::int64_t>(value);
  }

  void read(const Property& property) {
    if (!property.count_type) {
      scalars_[static_cast<int>(property.role)] = number(property.type);
      return;
    }
    const std::int64_t count = whole_number(*property.count_type);
    if (property.role == Role::corners) corners_.clear();
    if (property.role == Role::texture) texture_.clear();
    for (std::int64_t k = 0; k < count; ++k) {
      if (property.role == Role::corners) {
        corners_.push_back(whole_number(property.type));
      } else if (const double value = number(property.type); property.role == Role::texture) {
        texture_.push_back(value);
      }
    }
  }

  void add_face() {
    uv_.clear();
    for (std::size_t k = 0; k < corners_.size(); ++k) {
      if (texture_.size() == 2 * corners_.size()) {
        uv_.push_back({texture_[2 * k], texture_[2 * k + 1]});
      } else if (corners_[k] >= 0 && corners_[k] < std::ssize(vertex_uv_)) {
        uv_.push_back(vertex_uv_[corners_[k]]);
      }
    }
    if (uv_.size() != corners_.size()) uv_.clear();
    builder_.add_polygon(corners_, uv_, line());
  }

  Scanner& scanner_;
  std::optional<std::endian> order_;
  std::string_view bytes_;
  MeshBuilder& builder_;
  std::array<double, 8> scalars_{};  // by role
  std::vector<VertexId> corners_;
  std::vector<double> texture_;
  std::vector<Vec2> vertex_uv_, uv_;
};

}  // namespace

void read_ply(std::string bytes, MeshBuilder& builder) {
  const std::string text = decode_text(std::move(bytes));
  Scanner scanner(text, builder);
  const Header header = read_header(scanner);
  Body body(scanner, header.order, builder);
  for (const ElementType& element : header.elements) body.read(element);
  body.require_end();
}

}  // namespace weft
