#include "framework/editing/selected.hpp"

#include "framework/parallel/exchange.hpp"

namespace weft {

std::vector<std::vector<VertexId>> carry_selections(const Model& model, const MeshEdit& edit) {
  const Object& object = model.objects[edit.object];
  std::vector<std::vector<VertexId>> lists;
  for (const Selection* selection : selections_of(model.scene.cloths[object.spec])) {
    std::vector<VertexId>& list = lists.emplace_back();
    if (selection->is_all()) continue;
    std::vector<VertexId> old;
    for (const Vertex& vertex : std::span(model.mesh.vertices).first(model.owned_count())) {
      if (vertex.object == edit.object && !vertex.is_edge() &&
          selection->holds(vertex.id - object.first_vertex, vertex.rest))
        old.push_back(vertex.id - object.first_vertex);
    }
    old = pool(model.comm, std::move(old));
    std::ranges::sort(old);
    for (const VertexId v : old) {
      if (edit.vertices.after(v) >= 0) list.push_back(edit.vertices.after(v));
    }
    for (VertexId v = edit.vertices.kept_count(); v < edit.vertices.count(); ++v) {
      if (std::ranges::binary_search(old, edit.vertices.source(v))) list.push_back(v);
    }
  }
  return lists;
}

}  // namespace weft
