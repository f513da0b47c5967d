#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"

namespace weft {

/// An element as up to three strains of up to six vertices. Its gradient at vertex k is `stress`
/// times `slopes[k]`.
struct Constraint {
  int size = 0;
  /// They may repeat, or be `no_index`.
  std::array<LocalIndex, 6> vertices{};
  /// By vertex, with a row for each strain.
  std::array<Mat3, 6> slopes;
  /// The energy's first and second derivatives by the strains.
  Vec3 stress;
  Mat3 stiffness;
};

/// What an `Energy` may be as well, for position-based integrators. One that is not acts there as
/// an explicit force.
class ConstraintForm {
 public:
  virtual ~ConstraintForm() = default;

  /// Appends every element that touches an owned vertex, in order of permanent id.
  virtual void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) = 0;
};

}  // namespace weft
