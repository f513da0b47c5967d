#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/model/system_rows.hpp"

namespace weft {

/// Finds the vertices of yielding bodies that a linear solve has to include. A dent dies away
/// within a few edges of the cloth that makes it, and the rest of the body only follows its
/// animation.
class DentRows {
 public:
  explicit DentRows(const Model& model);

  /// Begins a step, in which moves shorter than `precision`, in metres, do not matter.
  void begin_step(double precision);
  /// Collective. Holds every row of a body that has not been near a contact or a residual in this
  /// step. A row that is held keeps the move that it was given as a guess.
  void hold_far_rows(SystemRows& rows, std::span<const Vec3> residual);

 private:
  void spread();

  const Model& model_;
  double precision_ = 0;
  std::vector<std::array<LocalIndex, 3>> triangles_;
  /// For each local vertex, how many more rings the solve reaches from it, plus 1; or 0 if it is
  /// held.
  std::vector<std::uint8_t> reach_, is_flesh_;
};

}  // namespace weft
