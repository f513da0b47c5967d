#include "framework/contact/sewn_places.hpp"

#include <algorithm>

namespace weft {

SewnPlaces::SewnPlaces(const Model& model)
    : ids_(members_of(model.stitching.lasting)), places_(ids_.size()) {
  if (ids_.empty()) return;
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    if (const std::int32_t k = find(model.mesh.vertices[v].id); k >= 0)
      places_[k] = model.mesh.vertices[v].rest;
  }
  model.comm.sum_each(places_);
  // A stitch may end on a vertex that is itself sewn to another layer.
  constexpr int most_layers = 8;
  for (int pass = 0; pass < most_layers; ++pass) {
    for (const auto [vertex, a, b, share] : model.stitching.lasting)
      places_[find(vertex)] = (1 - share) * places_[find(a)] + share * places_[find(b)];
  }
}

std::int32_t SewnPlaces::find(VertexId id) const {
  const auto found = std::ranges::lower_bound(ids_, id);
  return found != ids_.end() && *found == id ? static_cast<std::int32_t>(found - ids_.begin())
                                             : inside;
}

std::vector<std::int32_t> SewnPlaces::numbers(const Model& model) const {
  std::vector<std::int32_t> numbers(model.first_obstacle_vertex(), inside);
  if (ids_.empty()) return numbers;
  for (const Triangle& triangle : model.mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      if (triangle.neighbours[k] == no_index)
        numbers[triangle.vertices[k]] = numbers[triangle.vertices[(k + 1) % 3]] = on_rim;
    }
  }
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v)
    numbers[v] = std::max(numbers[v], find(model.mesh.vertices[v].id));
  model.mesh.halo.update(numbers);
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<std::int32_t> before = numbers;
    for (const Triangle& triangle : model.mesh.triangles) {
      for (int k = 0; k < 3; ++k) {
        const LocalIndex a = triangle.vertices[k], b = triangle.vertices[(k + 1) % 3];
        if (triangle.neighbours[k] != no_index || std::max(before[a], before[b]) < between)
          continue;
        for (const LocalIndex v : {a, b}) numbers[v] = std::max(numbers[v], between);
      }
    }
    model.mesh.halo.update(numbers);
  }
  return numbers;
}

}  // namespace weft
