#include "objects/cloth/mesh_edit.hpp"

#include <numeric>

#include "framework/garments/mesher.hpp"
#include "framework/model/capacity.hpp"
#include "framework/model/routes.hpp"
#include "framework/parallel/exchange.hpp"
#include "objects/cloth/worn.hpp"

namespace weft {
namespace {

/// Collective. Those whose triangles are all lost, and their aliases.
std::vector<VertexId> stranded_vertices(const Model& model, const MeshEdit& edit,
                                        std::span<const TriangleId> lost) {
  const Object& object = model.objects[edit.object];
  std::vector<bool> loses(model.vertex_count()), keeps(model.vertex_count());
  for (const Triangle& triangle : model.mesh.triangles) {
    if (&model.object_of(triangle.vertices[0]) != &object) continue;
    for (const LocalIndex v : triangle.vertices)
      (number_without(lost, triangle.id - object.first_element) < 0 ? loses : keeps)[v] = true;
  }
  std::vector<VertexId> stranded;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (loses[v] && !keeps[v]) stranded.push_back(model.mesh.vertices[v].id - object.first_vertex);
  }
  stranded = all_gather(model.comm, std::move(stranded));
  std::ranges::sort(stranded);
  std::vector<VertexId> aliases;
  for (const auto [vertex, original] : edit.mesh.aliases) {
    if (std::ranges::binary_search(stranded, original)) aliases.push_back(vertex);
  }
  std::ranges::copy(all_gather(model.comm, std::move(aliases)), std::back_inserter(stranded));
  std::ranges::sort(stranded);
  return stranded;
}

}  // namespace

MeshEdit no_edit(const Model& model, int object) {
  const Object& cloth = model.objects[object];
  return {object, unpinned_share(model, cloth), map_without(model.comm, cloth.vertex_count, {}),
          map_without(model.comm, cloth.element_count, {})};
}

MeshEdit remove_triangles(const Model& model, int object, std::vector<TriangleId> triangles) {
  MeshEdit edit = no_edit(model, object);
  std::ranges::sort(triangles);
  triangles.erase(std::ranges::unique(triangles).begin(), triangles.end());
  if (std::ssize(triangles) == edit.triangles.old_count)
    throw Refusal("this would remove the whole cloth; leave it some triangles");
  const std::vector<VertexId> stranded = stranded_vertices(model, edit, triangles);
  edit.vertices = map_without(model.comm, edit.vertices.old_count, stranded);
  edit.triangles = map_without(model.comm, edit.triangles.old_count, triangles);

  MeshShare& mesh = edit.mesh;
  for (Vertex& vertex : mesh.vertices) vertex.id = number_without(stranded, vertex.id);
  for (TriangleRecord& triangle : mesh.triangles) {
    triangle.id = number_without(triangles, triangle.id);
    for (VertexId& v : triangle.vertices) v = number_without(stranded, v);
  }
  for (Alias& alias : mesh.aliases)
    alias = {number_without(stranded, alias.vertex), number_without(stranded, alias.original)};
  for (EdgeStitch& stitch : mesh.stitching.lasting) {
    for (VertexId* v : {&stitch.vertex, &stitch.a, &stitch.b}) *v = number_without(stranded, *v);
  }
  std::erase_if(mesh.stitching.lasting,
                [](const EdgeStitch& s) { return std::min({s.vertex, s.a, s.b}) < 0; });
  std::erase_if(mesh.aliases, [](const Alias& alias) { return alias.vertex < 0; });
  std::erase_if(mesh.vertices, [](const Vertex& vertex) { return vertex.id < 0; });
  std::erase_if(mesh.triangles, [](const TriangleRecord& triangle) { return triangle.id < 0; });
  mesh.vertex_count = edit.vertices.new_count;
  mesh.triangle_count = edit.triangles.new_count;
  return edit;
}

MeshEdit refine_object(const Model& model, int object) {
  const Object& cloth = model.objects[object];
  const ClothSpec& spec = model.scene.cloths[cloth.spec];
  if (std::ranges::any_of(model.scene.cloths, [&](const ClothSpec& each) {
        return (&each == &spec || each.host == cloth.spec) &&
               (each.fabric.yield_curvature > 0 || each.fabric.bending_friction > 0);
      }))
    throw Refusal(
        "creases belong to the present edges; give this cloth 'refine' from the start, or a fabric "
        "that does not crease");
  require_capacity(model.comm,
                   static_cast<double>(model.mesh_vertex_count + 3 * cloth.vertex_count),
                   spec.place);
  MeshEdit edit = no_edit(model, object);
  const std::vector<TriangleRecord> parents = edit.mesh.triangles;
  edit.mesh = refine_garment(model.comm, std::move(edit.mesh));
  edit.vertices.new_count = edit.mesh.vertex_count;
  edit.triangles = {cloth.element_count, edit.mesh.triangle_count};
  edit.keeps_sides = false;
  for (auto child = edit.mesh.triangles.begin(); const TriangleRecord& parent : parents) {
    for (int k = 0; k < 4; ++k) edit.triangles.terms.push_back({child[k].id, parent.id});
    // The last child has the middles of the three sides for its corners.
    for (int k = 0; k < 3; ++k) {
      for (const int end : {k, (k + 1) % 3})
        edit.vertices.terms.push_back({child[3].vertices[k], parent.vertices[end], 0.5});
    }
    child += 4;
  }
  return edit;
}

MeshEdit weld_stitches(const Model& model, const State& state, int object) {
  const Object& cloth = model.objects[object];
  MeshEdit edit = no_edit(model, object);
  edit.mesh = worn_share(model, cloth, state.x);
  // Contact judges by the mesh which parts of a cloth are neighbours, and a seam makes new ones.
  edit.is_as_worn = true;
  const Transform back = inverse(cloth.placement);
  for (Vertex& vertex : edit.mesh.vertices) vertex.rest = back(vertex.rest);
  const Joins joins(model.stitching.stitches);
  std::vector<VertexId> lost;
  for (const auto& [id, group] : joins.members()) {
    if (id != group) lost.push_back(id - cloth.first_vertex);
  }
  edit.vertices = map_without(model.comm, cloth.vertex_count, lost);
  return edit;
}

MeshEdit remesh(const Model& model, const State& state, int object, const SewingPattern& pattern) {
  const Object& cloth = model.objects[object];
  MeshShare whole = whole_pattern(model.comm, pattern);
  MeshEdit edit{object, {}, {cloth.vertex_count}, {cloth.element_count}, false};
  const Transform back = inverse(cloth.placement);
  for (const auto& [vertex, corners, weights, position] :
       locate_on(model.comm, worn_share(model, cloth, state.x), whole)) {
    whole.vertices[vertex].rest = back(position);
    for (int k = 0; k < 3; ++k) edit.vertices.terms.push_back({vertex, corners[k], weights[k]});
  }
  whole.stitching.tacks.clear();
  edit.mesh = deal_out(model.comm, std::move(whole));
  edit.vertices.new_count = edit.mesh.vertex_count;
  edit.triangles.new_count = edit.mesh.triangle_count;
  return edit;
}

}  // namespace weft
