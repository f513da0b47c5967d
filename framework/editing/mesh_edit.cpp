#include "framework/editing/mesh_edit.hpp"

#include <numeric>

#include "framework/editing/selected.hpp"
#include "framework/garments/mesher.hpp"
#include "framework/garments/worn.hpp"
#include "framework/model/routes.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

Renumbering all_new(std::int64_t old_count, std::int64_t count) {
  Renumbering numbers{old_count, std::vector<std::int64_t>(old_count),
                      std::vector<std::int64_t>(count, -1)};
  std::iota(numbers.lost.begin(), numbers.lost.end(), 0);
  return numbers;
}

/// Collective. Those whose triangles are all lost, and their aliases.
std::vector<VertexId> stranded_vertices(const Model& model, const MeshEdit& edit) {
  const Object& object = model.objects[edit.object];
  std::vector<bool> loses(model.vertex_count()), keeps(model.vertex_count());
  for (const Triangle& triangle : model.mesh.triangles) {
    if (&model.object_of(triangle.vertices[0]) != &object) continue;
    for (const LocalIndex v : triangle.vertices)
      (edit.triangles.after(triangle.id - object.first_triangle) < 0 ? loses : keeps)[v] = true;
  }
  std::vector<VertexId> stranded;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (loses[v] && !keeps[v]) stranded.push_back(model.mesh.vertices[v].id - object.first_vertex);
  }
  stranded = pool(model.comm, std::move(stranded));
  std::ranges::sort(stranded);
  std::vector<VertexId> aliases;
  for (const auto [vertex, original] : edit.mesh.aliases) {
    if (std::ranges::binary_search(stranded, original)) aliases.push_back(vertex);
  }
  std::ranges::copy(pool(model.comm, std::move(aliases)), std::back_inserter(stranded));
  std::ranges::sort(stranded);
  return stranded;
}

}  // namespace

MeshEdit no_edit(const Model& model, int object) {
  const Object& cloth = model.objects[object];
  MeshEdit edit{object, unpinned_share(model, cloth), {cloth.vertex_count}, {cloth.triangle_count}};
  edit.selected = carry_selections(model, edit);
  return edit;
}

MeshEdit remove_triangles(const Model& model, int object, std::vector<TriangleId> triangles) {
  MeshEdit edit = no_edit(model, object);
  std::ranges::sort(triangles);
  triangles.erase(std::ranges::unique(triangles).begin(), triangles.end());
  if (std::ssize(triangles) == edit.triangles.old_count)
    throw Refusal("this would remove the whole cloth; leave it some triangles");
  edit.triangles.lost = std::move(triangles);
  edit.vertices.lost = stranded_vertices(model, edit);

  MeshShare& mesh = edit.mesh;
  for (Vertex& vertex : mesh.vertices) vertex.id = edit.vertices.after(vertex.id);
  for (TriangleRecord& triangle : mesh.triangles) {
    triangle.id = edit.triangles.after(triangle.id);
    for (VertexId& v : triangle.vertices) v = edit.vertices.after(v);
  }
  for (Alias& alias : mesh.aliases)
    alias = {edit.vertices.after(alias.vertex), edit.vertices.after(alias.original)};
  std::erase_if(mesh.aliases, [](const Alias& alias) { return alias.vertex < 0; });
  std::erase_if(mesh.vertices, [](const Vertex& vertex) { return vertex.id < 0; });
  std::erase_if(mesh.triangles, [](const TriangleRecord& triangle) { return triangle.id < 0; });
  mesh.vertex_count = edit.vertices.count();
  mesh.triangle_count = edit.triangles.count();
  edit.selected = carry_selections(model, edit);
  return edit;
}

MeshEdit weld_stitches(const Model& model, const State& state, int object) {
  const Object& cloth = model.objects[object];
  MeshEdit edit{
      object, worn_share(model, cloth, state.x), {cloth.vertex_count}, {cloth.triangle_count}};
  // Contact judges by the mesh which parts of a cloth are neighbours, and a seam makes new ones.
  edit.is_as_worn = true;
  const Transform back = inverse(cloth.placement);
  for (Vertex& vertex : edit.mesh.vertices) vertex.rest = back(vertex.rest);
  const Joins joins(model.seams.stitches);
  for (const auto& [id, group] : joins.members()) {
    if (id != group) edit.vertices.lost.push_back(id - cloth.first_vertex);
  }
  edit.selected = carry_selections(model, edit);
  return edit;
}

MeshEdit remesh(const Model& model, const State& state, int object, const SewingPattern& pattern) {
  const Object& cloth = model.objects[object];
  MeshShare whole = whole_pattern(model.comm, pattern);
  const auto interpolate = [&](const auto& value_at) {
    VertexField old(model.owned_count());
    for (LocalIndex v = 0; v < model.owned_count(); ++v) old[v] = value_at(v);
    start_on(model.comm, worn_share(model, cloth, old), whole);
    std::vector<Vec3> values(whole.vertices.size());
    std::ranges::transform(whole.vertices, values.begin(), &Vertex::rest);
    model.comm.broadcast(values);
    return values;
  };

  MeshEdit edit;
  edit.object = object;
  for (const Selection* selection : selections_of(model.scene.cloths[cloth.spec])) {
    const std::vector<Vec3> shares = interpolate([&](LocalIndex v) {
      const Vertex& vertex = model.mesh.vertices[v];
      return Vec3{selection->holds(vertex.id - cloth.first_vertex, vertex.rest) ? 1.0 : 0.0, 0, 0};
    });
    std::vector<VertexId>& list = edit.selected.emplace_back();
    for (VertexId v = 0; v < std::ssize(shares); ++v) {
      if (shares[v].x > 0.5) list.push_back(v);
    }
  }
  const std::vector<Vec3> x = interpolate([&](LocalIndex v) { return state.x[v]; }),
                          velocity = interpolate([&](LocalIndex v) { return state.v[v]; }),
                          start = interpolate([&](LocalIndex v) { return model.start(v); });
  for (VertexId v = 0; v < std::ssize(x); ++v) edit.placed[v] = {x[v], start[v], velocity[v]};
  if (const auto released = state.fields.find(State::released_field);
      released != state.fields.end()) {
    const std::vector<Vec3> shares =
        interpolate([&](LocalIndex v) { return Vec3{released->second.values[v], 0, 0}; });
    for (auto& [v, placed] : edit.placed) placed.is_released = shares[v].x > 0.5;
  }
  const Transform back = inverse(cloth.placement);
  for (Vertex& vertex : whole.vertices) vertex.rest = back(x[vertex.id]);
  whole.seams.tacks.clear();
  edit.mesh = deal_out(model.comm, std::move(whole));
  edit.vertices = all_new(cloth.vertex_count, edit.mesh.vertex_count);
  edit.triangles = all_new(cloth.triangle_count, edit.mesh.triangle_count);
  return edit;
}

}  // namespace weft
