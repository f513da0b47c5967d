#include "framework/model/remeshing.hpp"

#include <algorithm>

#include "framework/model/pair_rows.hpp"
#include "framework/model/routes.hpp"

namespace weft {
namespace {

/// The ids that a model's vertices have after a remeshing. Every function is collective.
class Successors {
 public:
  Successors(const Model& model, const MeshMap& map)
      : comm_(model.comm), map_(map), blocks_(comm_, map.old_count), block_(blocks_.size(), -1) {
    Mail<MeshMap::Term> mail;
    for (const MeshMap::Term& term : map.terms) {
      if (term.weight == 1) mail[blocks_.home(term.from)].push_back(term);
    }
    for (const auto [to, from, weight] : deliver(comm_, std::move(mail)))
      block_[from - blocks_.begin()] = to;
  }

  /// A vertex that is gone gets -1.
  std::vector<VertexId> of(const std::vector<VertexId>& ids) const {
    return ask(
        comm_, ids, [&](VertexId v) { return v < map_.old_count ? blocks_.home(v) : comm_.rank(); },
        [&](VertexId v) {
          return v < map_.old_count ? block_[v - blocks_.begin()]
                                    : v + map_.new_count - map_.old_count;
        });
  }

  /// Replaces the ids that `for_each(visit)` passes to `visit`.
  template <class ForEach>
  void rename(ForEach&& for_each) const {
    std::vector<VertexId> ids;
    for_each([&](const auto& id) { ids.push_back(static_cast<VertexId>(id)); });
    ids = of(ids);
    auto next = ids.begin();
    for_each([&]<class Id>(Id& id) { id = static_cast<Id>(*next++); });
  }

 private:
  Comm comm_;
  const MeshMap& map_;
  Blocks blocks_;
  std::vector<VertexId> block_;
};

void carry_pair_rows(const Successors& successors, SortedState::Field& field) {
  constexpr int ids = pair_key_size - 1;
  std::vector<double>& rows = field.block;
  successors.rename([&](auto&& visit) {
    for (auto row = rows.begin(); row != rows.end(); row += field.components)
      std::for_each(row, row + ids, visit);
  });
  std::vector<double> kept;
  for (auto row = rows.begin(); row != rows.end(); row += field.components) {
    if (*std::min_element(row, row + ids) >= 0)
      kept.insert(kept.end(), row, row + field.components);
  }
  rows = std::move(kept);
}

void carry_fields(const Model& model, const Remeshing& change, const Successors& successors,
                  SortedState& state) {
  const MeshTransfer vertices(model.comm, change.vertices, 0, model.mesh_vertex_count),
      triangles(model.comm, change.triangles, 0, model.mesh_element_count),
      sides(model.comm, change.sides, 0, model.mesh_element_count, 3);
  for (auto& [name, field] : state.fields) {
    if (field.domain == State::Domain::pair) carry_pair_rows(successors, field);
    if (field.domain == State::Domain::triangle)
      field.block = field.components == 3 ? sides.carry(field.block, 1)
                                          : triangles.carry(field.block, field.components);
    if (field.domain != State::Domain::vertex) continue;
    field.block = vertices.carry(field.block, field.components);
    if (model.comm.any(!field.sides.empty()))
      field.sides = sides.carry(field.sides, field.components);
  }
}

/// Renames the vertices that the model's stitches, drags and aliases refer to.
void rename_references(const Successors& successors, VertexId new_count, Model& model) {
  std::vector<Alias> aliases = model.aliases.held();
  std::vector<std::pair<VertexId, Drag>> drags(model.drags.begin(), model.drags.end());
  successors.rename([&](auto&& visit) {
    for (EdgeStitch& stitch : model.stitching.lasting) {
      for (VertexId* id : {&stitch.vertex, &stitch.a, &stitch.b}) visit(*id);
    }
    for (Alias& alias : aliases) {
      visit(alias.vertex);
      visit(alias.original);
    }
    for (auto& drag : drags) visit(drag.first);
  });
  model.aliases = Aliases(model.comm, new_count, aliases);
  model.drags = {drags.begin(), drags.end()};
}

/// Returns the whole new mesh, with its vertices in `Blocks`.
MeshShare with_other_objects(const Model& model, MeshShare cloth) {
  const VertexId more_vertices = cloth.vertex_count - model.cloth_vertex_count;
  const TriangleId more_triangles = cloth.triangle_count - model.cloth_triangle_count;
  MeshShare all = own_share(model);
  std::erase_if(all.vertices, [&](const Vertex& v) { return v.id < model.cloth_vertex_count; });
  std::erase_if(all.triangles, [&](const auto& t) { return t.id < model.cloth_triangle_count; });
  const auto shift = [&](auto& cells) {
    for (auto& cell : cells) {
      cell.id += more_triangles;
      for (VertexId& id : cell.vertices) id += more_vertices;
    }
  };
  shift(all.triangles);
  shift(all.segments);
  for (Vertex& vertex : all.vertices) vertex.id += more_vertices;
  all.vertex_count += more_vertices;
  all.triangle_count += more_triangles;
  all.triangles.insert(all.triangles.begin(), cloth.triangles.begin(), cloth.triangles.end());

  const Blocks blocks(model.comm, all.vertex_count);
  Mail<Vertex> mail;
  for (const std::vector<Vertex>* list : {&cloth.vertices, &all.vertices}) {
    for (const Vertex& vertex : *list) mail[blocks.home(vertex.id)].push_back(vertex);
  }
  all.vertices = deliver(model.comm, std::move(mail));
  std::ranges::sort(all.vertices, {}, &Vertex::id);
  return all;
}

void renumber_objects(const Remeshing& change, Model& model) {
  VertexId more_vertices = 0;
  TriangleId more_triangles = 0;
  for (std::size_t k = 0; k < model.objects.size(); ++k) {
    Object& object = model.objects[k];
    object.first_vertex += more_vertices;
    object.first_element += more_triangles;
    if (!object.is_cloth()) continue;
    const auto [vertices, triangles] = change.counts[k];
    more_vertices += vertices - std::exchange(object.vertex_count, vertices);
    more_triangles += triangles - std::exchange(object.element_count, triangles);
  }
  for (VertexId* count :
       {&model.cloth_vertex_count, &model.simulated_vertex_count, &model.mesh_vertex_count})
    *count += more_vertices;
  for (TriangleId* count :
       {&model.cloth_triangle_count, &model.simulated_element_count, &model.mesh_element_count})
    *count += more_triangles;
  for (Vertex& vertex : std::span(model.mesh.vertices).subspan(model.first_obstacle_vertex()))
    vertex.id += more_vertices;
}

}  // namespace

void remesh(Model& model, SortedState& state, Remeshing change, const std::string& work) {
  const Successors successors(model, change.vertices);
  carry_fields(model, change, successors, state);
  const std::size_t count = change.cloth.triangles.size();
  MeshShare all = with_other_objects(model, std::move(change.cloth));
  rename_references(successors, all.vertex_count, model);
  renumber_objects(change, model);

  const IdRoute route(model.comm, model.mesh_element_count, first_indices(count),
                      [&](LocalIndex t) { return all.triangles[t].id; });
  for (const auto& [name, values] : change.triangle_fields)
    state.fields[name] = {State::Domain::triangle, 1, route.collect<double>(values, 1), {}, {}};
  deal_anew(model, std::move(all), as_vectors(state.fields.at("position").block),
            state.fields.at(work).block);
}

}  // namespace weft
