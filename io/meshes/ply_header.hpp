#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "io/meshes/scanner.hpp"

namespace weft::ply {

struct Type {
  std::size_t bytes;
  double (*load)(std::string_view, std::endian);
};

enum class Role : std::uint8_t { x, y, z, u, v, corners, texture, other };

struct Property {
  Role role = Role::other;
  Type type{};
  std::optional<Type> count_type;  // of a list
  std::string name;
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
  /// The byte order of a binary file, or nothing for a text file.
  std::optional<std::endian> order;
  std::vector<ElementType> elements;
};

/// Leaves the scanner at the first byte of the body.
Header read_header(Scanner& scanner);

}  // namespace weft::ply
