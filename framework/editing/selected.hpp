#pragma once

#include "framework/editing/mesh_edit.hpp"

namespace weft {

/// Of a cloth's pins, and then of its loads.
template <class Cloth>
auto selections_of(Cloth& cloth) {
  std::vector<decltype(&cloth.pins.front().selection)> all;
  all.reserve(cloth.pins.size() + cloth.loads.size());
  for (auto& pin : cloth.pins) all.push_back(&pin.selection);
  for (auto& load : cloth.loads) all.push_back(&load.selection);
  return all;
}

/// Collective. `MeshEdit::selected`, for an edit whose new vertices are selected as their sources
/// are. A selection of all gets no list.
std::vector<std::vector<VertexId>> carry_selections(const Model& model, const MeshEdit& edit);

}  // namespace weft
