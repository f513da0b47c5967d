#pragma once

#include <cmath>
#include <cstdint>

namespace weft {

/// The place of a triangle in the tree of bisections that has made it.
///
/// A triangle of the coarsest mesh is split across its longest side. Turned so that its corners are
/// (p, a, b) with ab that side, it has the halves (m, p, a) and (m, b, p), where m is the middle of
/// ab. Each half is in turn split across the side opposite its first corner. This is newest-vertex
/// bisection, which makes at most four shapes from one triangle, however deep it goes. The two
/// halves have consecutive ids for as long as neither is split.
struct Lineage {
  /// The state keeps the code of each triangle in this field.
  static constexpr const char* field = "adapt.lineage";

  /// The halves of the triangle with the code c have 2c + 1 and 2c + 2.
  std::int64_t code = 0;

  bool is_coarsest() const { return code == 0; }
  bool is_first_half() const { return code % 2 == 1; }
  /// Whether the codes of its halves still fit the digits of a double.
  bool can_split() const { return code < std::int64_t{1} << 50; }
  Lineage half(int which) const { return {2 * code + 1 + which}; }
  Lineage parent() const { return {(code - 1) / 2}; }
};

/// Returns the spacing of a mesh whose triangles have an area: the side of a square of two.
inline double spacing_for(double area) { return std::sqrt(2 * area); }

}  // namespace weft
