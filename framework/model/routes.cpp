#include "framework/model/routes.hpp"

#include <unordered_map>

namespace weft {

IdRoute vertex_route(const Model& model, Held held) {
  const std::vector<Vertex>& vertices = model.mesh.vertices;
  const LocalIndex end = held == Held::all ? model.first_obstacle_vertex() : model.owned_count();
  const VertexId count = held == Held::cloth ? model.cloth_vertex_count : model.mesh_vertex_count;
  std::vector<LocalIndex> indices;
  for (LocalIndex v = 0; v < end; ++v) {
    if (vertices[v].id < count) indices.push_back(v);
  }
  return {model.comm, count, indices, [&](LocalIndex v) { return vertices[v].id; }};
}

IdRoute triangle_route(const Model& model, Held held) {
  const TriangleId count =
      held == Held::cloth ? model.cloth_triangle_count : model.mesh_element_count;
  std::vector<LocalIndex> indices;
  std::vector<TriangleId> ids;
  model.mesh.for_each_cell([&](const auto& cell) {
    if (cell.id < count && (held == Held::all || model.mesh.counts(cell)))
      indices.push_back(static_cast<LocalIndex>(ids.size()));
    ids.push_back(cell.id);
  });
  return {model.comm, count, indices, [&](LocalIndex row) { return ids[row]; }};
}

std::vector<Vertex> own_vertices(const Model& model, const Object& object) {
  std::vector<Vertex> vertices;
  for (Vertex vertex : std::span(model.mesh.vertices).first(model.owned_vertex_count())) {
    vertex.id -= object.first_vertex;
    if (vertex.id >= 0 && vertex.id < object.vertex_count) vertices.push_back(vertex);
  }
  return vertices;
}

Selection with_originals(const Model& model, const Object& object, const Selection& selection) {
  return with_originals(model.comm, selection, own_vertices(model, object), model.aliases,
                        object.first_vertex);
}

std::vector<LocalStitch> local_stitches(const Model& model) {
  std::unordered_map<VertexId, LocalIndex> index;
  for (const VertexId id : members_of(model.stitching.lasting)) index[id] = no_index;
  for (LocalIndex v = 0; v < model.first_obstacle_vertex() && !index.empty(); ++v) {
    if (const auto found = index.find(model.mesh.vertices[v].id); found != index.end())
      found->second = v;
  }
  std::vector<LocalStitch> stitches;
  for (const auto [vertex, a, b, share] : model.stitching.lasting) {
    if (const std::array vertices{index[vertex], index[a], index[b]}; model.mesh.touches(vertices))
      stitches.push_back({vertices, share});
  }
  return stitches;
}

MeshShare own_share(const Model& model) {
  Object all;
  all.vertex_count = model.mesh_vertex_count;
  all.element_count = model.mesh_element_count;
  return own_share(model, all);
}

MeshShare own_share(const Model& model, const Object& object) {
  const LocalMesh& mesh = model.mesh;
  MeshShare share{object.vertex_count, 0, {}, {}};
  if (object.shape == Object::Shape::triangles) share.triangle_count = object.element_count;
  if (object.shape == Object::Shape::segments) share.segment_count = object.element_count;
  share.vertices = own_vertices(model, object);
  const auto is_own = [&](const auto& cell) {
    return cell.id >= object.first_element &&
           cell.id < object.first_element + object.element_count && mesh.counts(cell);
  };
  const auto number = [&](LocalIndex v) { return mesh.vertices[v].id - object.first_vertex; };
  for (const Triangle& t : mesh.triangles) {
    const auto [a, b, c] = t.vertices;
    if (is_own(t))
      share.triangles.push_back({t.id - object.first_element,
                                 {number(a), number(b), number(c)},
                                 t.rest,
                                 t.uv,
                                 t.panel,
                                 t.groups});
  }
  for (const Segment& s : mesh.segments) {
    const auto [a, b] = s.vertices;
    if (is_own(s))
      share.segments.push_back(
          {s.id - object.first_element, {number(a), number(b)}, s.rest, s.director_tip, s.part});
  }
  for (const auto [vertex, a, b, along] : model.stitching.lasting) {
    if (const VertexId first = object.first_vertex;
        vertex >= first && vertex < first + object.vertex_count)
      share.stitching.lasting.push_back({vertex - first, a - first, b - first, along});
  }
  for (const auto [vertex, original] : model.aliases.held()) {
    if (const VertexId id = vertex - object.first_vertex; id >= 0 && id < share.vertex_count)
      share.aliases.push_back({id, original - object.first_vertex});
  }
  return share;
}

MeshShare unpinned_share(const Model& model, const Object& object) {
  MeshShare share = own_share(model, object);
  for (Vertex& vertex : share.vertices) vertex.motion = -1;
  return share;
}

}  // namespace weft
