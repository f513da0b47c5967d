#include <fmt/core.h>

#include <map>
#include <optional>
#include <utility>

#include "io/files.hpp"
#include "io/meshes/scanner.hpp"

namespace weft {
namespace {

struct Type {
  std::size_t bytes;
  double (*load)(std::string_view, std::endian);
};

template <class Number>
constexpr Type type_of{sizeof(Number), [](std::string_view bytes, std::endian order) -> double {
                         return load_binary<Number>(bytes, order);
                       }};

enum class Role : std::uint8_t { x, y, z, u, v, corners, texture, other };

struct Property {
  Role role = Role::other;
  Type type{};
  std::optional<Type> count_type;  // of a list
};

struct ElementType {
  std::string name;
  std::int64_t count = 0;
  std::vector<Property> properties;

  bool has(Role role) const {
    return std::ranges::find(properties, role, &Property::role) != properties.end();
  }
};

struct Header {
  /// None for text.
  std::optional<std::endian> order;
  std::vector<ElementType> elements;
};

Type read_type(const Scanner& scanner, const std::string& name) {
  static const std::map<std::string, Type> types{
      {"char", type_of<std::int8_t>},     {"int8", type_of<std::int8_t>},
      {"uchar", type_of<std::uint8_t>},   {"uint8", type_of<std::uint8_t>},
      {"short", type_of<std::int16_t>},   {"int16", type_of<std::int16_t>},
      {"ushort", type_of<std::uint16_t>}, {"uint16", type_of<std::uint16_t>},
      {"int", type_of<std::int32_t>},     {"int32", type_of<std::int32_t>},
      {"uint", type_of<std::uint32_t>},   {"uint32", type_of<std::uint32_t>},
      {"float", type_of<float>},          {"float32", type_of<float>},
      {"double", type_of<double>},        {"float64", type_of<double>}};
  if (!types.contains(name))
    scanner.fail("'" + printable(name) + "' is no PLY type; use one such as float or int");
  return types.at(name);
}

Property read_property(Scanner& scanner) {
  static const std::map<std::string, Role> scalars{
      {"x", Role::x},         {"y", Role::y}, {"z", Role::z}, {"u", Role::u},        {"s", Role::u},
      {"texture_u", Role::u}, {"v", Role::v}, {"t", Role::v}, {"texture_v", Role::v}};
  static const std::map<std::string, Role> lists{{"vertex_indices", Role::corners},
                                                 {"vertex_index", Role::corners},
                                                 {"texcoord", Role::texture}};
  Property property;
  std::string type = lower_case(scanner.word());
  if (type == "list") {
    property.count_type = read_type(scanner, lower_case(scanner.word()));
    type = lower_case(scanner.word());
  }
  property.type = read_type(scanner, type);
  const auto& roles = property.count_type ? lists : scalars;
  if (const auto found = roles.find(lower_case(scanner.word())); found != roles.end())
    property.role = found->second;
  return property;
}

std::optional<std::endian> read_format(Scanner& scanner) {
  const std::string format = lower_case(scanner.word());
  if (format == "binary_little_endian") return std::endian::little;
  if (format == "binary_big_endian") return std::endian::big;
  if (format != "ascii")
    scanner.fail("unknown format; use ascii, binary_little_endian or binary_big_endian");
  return std::nullopt;
}

Header read_header(Scanner& scanner) {
  if (lower_case(scanner.any_word()) != "ply")
    scanner.fail("this does not begin with 'ply'; check the file's format and extension");
  Header header;
  for (std::string keyword; keyword != "end_header"; scanner.next_line()) {
    if (scanner.at_end()) scanner.fail("the header has no 'end_header'; export the file again");
    keyword = lower_case(scanner.word());
    if (keyword == "format") header.order = read_format(scanner);
    if (keyword == "element")
      header.elements.push_back(
          {lower_case(scanner.word()), scanner.parse<std::int64_t>(scanner.word()), {}});
    if (keyword == "property" && !header.elements.empty())
      header.elements.back().properties.push_back(read_property(scanner));
  }
  return header;
}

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
    for (std::int64_t k = 0; k < element.count; ++k) {
      for (const Property& property : element.properties) read(property);
      if (element.name == "face") add_face();
      if (element.name != "vertex") continue;
      builder_.add_point({scalars_[0], scalars_[1], scalars_[2]}, line());
      if (textured) vertex_uv_.push_back({scalars_[3], scalars_[4]});
    }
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
}

}  // namespace weft
