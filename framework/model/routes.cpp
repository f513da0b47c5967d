#include "framework/model/routes.hpp"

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
  const std::vector<Triangle>& triangles = model.mesh.triangles;
  const TriangleId count =
      held == Held::cloth ? model.cloth_triangle_count : model.mesh_triangle_count;
  std::vector<LocalIndex> indices;
  for (LocalIndex t = 0; t < std::ssize(triangles); ++t) {
    if (triangles[t].id < count && (held == Held::all || model.mesh.counts(triangles[t])))
      indices.push_back(t);
  }
  return {model.comm, count, indices, [&](LocalIndex t) { return triangles[t].id; }};
}

MeshShare own_share(const Model& model) {
  Object all;
  all.vertex_count = model.mesh_vertex_count;
  all.triangle_count = model.mesh_triangle_count;
  return own_share(model, all);
}

MeshShare own_share(const Model& model, const Object& object) {
  const LocalMesh& mesh = model.mesh;
  MeshShare share{object.vertex_count, object.triangle_count, {}, {}};
  for (Vertex vertex : std::span(mesh.vertices).first(mesh.owned_count)) {
    vertex.id -= object.first_vertex;
    if (vertex.id >= 0 && vertex.id < share.vertex_count) share.vertices.push_back(vertex);
  }
  for (const Triangle& triangle : mesh.triangles) {
    const TriangleId id = triangle.id - object.first_triangle;
    if (id < 0 || id >= share.triangle_count || !mesh.counts(triangle)) continue;
    const auto corner = [&](int k) {
      return mesh.vertices[triangle.vertices[k]].id - object.first_vertex;
    };
    share.triangles.push_back(
        {id, {corner(0), corner(1), corner(2)}, triangle.rest, triangle.uv, triangle.panel});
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
