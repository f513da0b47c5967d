#include "framework/model/selected.hpp"

#include <algorithm>
#include <variant>

#include "framework/model/routes.hpp"

namespace weft {
namespace {

/// Collective. Calls `visit(region, its bit, what it selects)` for each region that applies.
template <class Visit>
void for_each_region(const Model& model, Visit visit) {
  for (int cloth = 0; cloth < std::ssize(model.scene.cloths); ++cloth) {
    const ClothSpec& spec = model.scene.cloths[cloth];
    for (std::size_t k = 0; k < spec.regions.size() && !spec.pattern; ++k)
      visit(spec.regions[k], 1U << k, Selected(model, cloth, spec.regions[k].selection));
  }
}

}  // namespace

Selected::Selected(const Model& model, int cloth, const Selection& selection)
    : model_(model), selection_(selection), holds_(model.first_obstacle_vertex()) {
  const auto first = std::ranges::find_if(model.objects, [&](const Object& object) {
    return object.is_cloth() && object.spec == cloth;
  });
  if (first == model.objects.end()) return;
  vertex_count_ = first->vertex_count;
  selection_ = with_originals(model, *first, selection);
  for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v) {
    const Vertex& vertex = model.mesh.vertices[v];
    if (!model.belongs_to(v, cloth) || vertex.is_extra()) continue;
    holds_[v] = selection_.holds(vertex.id - model.object_of(v).first_vertex, vertex.rest) ? 1 : 0;
    extent_.add(vertex.rest);
  }
  const Group* const group = std::get_if<Group>(&selection.region);
  if (group == nullptr) return;
  for (const Triangle& triangle : model.mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      if ((triangle.groups[k] & group->bits) != 0 && model.belongs_to(triangle.vertices[k], cloth))
        holds_[triangle.vertices[k]] = 1;
    }
  }
  model.mesh.halo.update(holds_);
}

bool Selected::has(const Triangle& triangle) const {
  // A triangle between two of a group's own may have all its vertices from them.
  const Group* const group = std::get_if<Group>(&selection_.region);
  return std::ranges::all_of(triangle.vertices, std::cref(*this)) &&
         (group == nullptr ||
          (triangle.groups[0] & triangle.groups[1] & triangle.groups[2] & group->bits) != 0);
}

void mark_regions(Model& model) {
  for_each_region(model, [&](const RegionSpec&, std::uint32_t bit, const Selected& selected) {
    for (Triangle& triangle : model.mesh.triangles)
      triangle.regions |= selected.has(triangle) ? bit : 0;
  });
}

std::vector<std::uint32_t> vertex_regions(const Model& model) {
  std::vector<std::uint32_t> masks(model.first_obstacle_vertex());
  for_each_region(model, [&](const RegionSpec&, std::uint32_t bit, const Selected& selected) {
    for (LocalIndex v = 0; v < std::ssize(masks); ++v) masks[v] |= selected(v) ? bit : 0;
  });
  return masks;
}

void require_regions(const Model& model) {
  for_each_region(model, [&](const RegionSpec& region, std::uint32_t, const Selected& selected) {
    if (region.fabric || region.shrink)
      return selected.require(
          std::ranges::any_of(model.mesh.triangles,
                              [&](const Triangle& t) { return selected.has(t); }),
          "triangle");
    bool found = false;
    for (LocalIndex v = 0; v < model.owned_count(); ++v) found |= selected(v);
    selected.require(found, "vertex");
  });
}

}  // namespace weft
