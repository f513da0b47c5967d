#pragma once

#include <string>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// The local vertices and triangles that a selection holds, in any copy of its cloth.
class Selected {
 public:
  /// Collective. `cloth` is a number among the scene's cloths.
  Selected(const Model& model, int cloth, const Selection& selection);

  bool operator()(LocalIndex v) const { return holds_[v] != 0; }
  /// A triangle is selected if all its corners are.
  bool has(const Triangle& triangle) const;
  /// Collective. Refuses the selection unless some rank has `found` a `what` for it.
  void require(bool found, const std::string& what) const {
    require_selected(model_.comm, selection_, vertex_count_, found, what, extent_);
  }

 private:
  const Model& model_;
  Selection selection_;
  std::vector<std::uint8_t> holds_;
  VertexId vertex_count_ = 0;
  Box extent_;
};

/// Collective. Sets `Triangle::regions`. Regions apply to a garment, and not to the pattern that is
/// to become one.
void mark_regions(Model& model);
/// Collective. Returns the same bits for each vertex of the local mesh.
std::vector<std::uint32_t> vertex_regions(const Model& model);
/// Collective. Refuses a region that selects nothing to which its properties could apply.
void require_regions(const Model& model);

}  // namespace weft
