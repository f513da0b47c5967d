#include "io/meshes/ply_header.hpp"

#include <map>

namespace weft::ply {
namespace {

template <class Number>
constexpr Type type_of{sizeof(Number), [](std::string_view bytes, std::endian order) -> double {
                         return load_binary<Number>(bytes, order);
                       }};

Type read_type(const Scanner& scanner, const std::string& name) {
  static const std::map<std::string, Type> types{
      {"char", type_of<std::int8_t>},     {"int8", type_of<std::int8_t>},
      {"uchar", type_of<std::uint8_t>},   {"uint8", type_of<std::uint8_t>},
      {"short", type_of<std::int16_t>},   {"int16", type_of<std::int16_t>},
      {"ushort", type_of<std::uint16_t>}, {"uint16", type_of<std::uint16_t>},
      {"int", type_of<std::int32_t>},     {"int32", type_of<std::int32_t>},
      {"uint", type_of<std::uint32_t>},   {"uint32", type_of<std::uint32_t>},
      {"int64", type_of<std::int64_t>},   {"uint64", type_of<std::uint64_t>},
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
  property.name = lower_case(scanner.word());
  if (const auto found = roles.find(property.name); found != roles.end())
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

}  // namespace

Header read_header(Scanner& scanner) {
  if (lower_case(scanner.any_word()) != "ply")
    scanner.fail("this does not begin with 'ply'; check the file's format and extension");
  Header header;
  for (std::string keyword; keyword != "end_header"; scanner.next_line()) {
    if (scanner.at_end()) scanner.fail("the header has no 'end_header'; export the file again");
    keyword = lower_case(scanner.word());
    if (keyword != "property" && keyword.starts_with("property"))
      scanner.fail("found '" + printable(keyword) + "'; put a plain space after 'property'");
    if (keyword == "format") header.order = read_format(scanner);
    if (keyword == "element")
      header.elements.push_back(
          {lower_case(scanner.word()), scanner.parse<std::int64_t>(scanner.word()), {}});
    if (keyword == "property" && !header.elements.empty())
      header.elements.back().properties.push_back(read_property(scanner));
  }
  return header;
}

}  // namespace weft::ply
