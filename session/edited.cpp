#include "session/edited.hpp"

#include <numeric>

#include "framework/interfaces/untangler.hpp"
#include "framework/model/routes.hpp"

namespace weft {
namespace {

using Domain = State::Domain;

SharedMeshSource source_of(MeshShare share) {
  return
      [held = std::make_shared<const MeshShare>(std::move(share))](const Comm&) { return *held; };
}

/// Returns the selections of a cloth's pins, then of its loads, and then of its regions.
template <class Cloth>
auto selections_of(Cloth& cloth) {
  std::vector<decltype(&cloth.pins.front().selection)> all;
  all.reserve(cloth.pins.size() + cloth.loads.size() + cloth.regions.size());
  for (auto& pin : cloth.pins) all.push_back(&pin.selection);
  for (auto& load : cloth.loads) all.push_back(&load.selection);
  for (auto& region : cloth.regions) all.push_back(&region.selection);
  return all;
}

bool needs_no_list(const Selection& selection) {
  return selection.is_all() || std::holds_alternative<Group>(selection.region);
}

/// Returns the new numbers in each of those selections. A new vertex is selected if the old ones
/// that were have over half of its weight. A selection of all or of a group gets no list.
std::vector<std::vector<VertexId>> carry_selections(const Model& model, const MeshEdit& edit,
                                                    const MeshTransfer& transfer) {
  const Object& object = model.objects[edit.object];
  const VertexId first = Blocks(model.comm, model.mesh_vertex_count + edit.vertices.new_count -
                                                edit.vertices.old_count)
                             .begin() -
                         object.first_vertex;
  std::vector<std::vector<VertexId>> lists;
  for (const Selection* given : selections_of(model.scene.cloths[object.spec])) {
    std::vector<VertexId>& list = lists.emplace_back();
    if (needs_no_list(*given)) continue;
    const Selection selection = with_originals(model, object, *given);
    const std::vector<double> held = vertex_route(model, Held::own).collect([&](LocalIndex v) {
      const Vertex& vertex = model.mesh.vertices[v];
      return vertex.object == edit.object &&
                     selection.holds(vertex.id - object.first_vertex, vertex.rest)
                 ? 1.0
                 : 0.0;
    });
    for (VertexId number = first; const double share : transfer.carry(held, 1)) {
      if (share > 0.5) list.push_back(number);
      ++number;
    }
    list = all_gather(model.comm, std::move(list));
  }
  return lists;
}

/// The resolved scene follows, so that a checkpoint takes the mesh for one from a file.
void put_in(const MeshEdit& edit, const std::vector<std::vector<VertexId>>& selected, int spec,
            Scene& scene) {
  ClothSpec& cloth = scene.cloths[spec];
  cloth.shape = source_of(edit.mesh);
  cloth.refine = 0;
  const Setting table = Setting(scene.resolved).tables("cloth")[spec];
  if (table.value().remove("grid") || table.value().remove("revolve"))
    table.value().set("mesh", to_value("(edited)"));

  std::vector<Setting> tables = table.tables("pin");
  for (const char* key : {"load", "region"})
    std::ranges::copy(table.tables(key), std::back_inserter(tables));
  for (std::size_t k = 0; Selection * selection : selections_of(cloth)) {
    const std::vector<VertexId>& numbers = selected[k];
    Value& keys = tables[k++].value();
    if (needs_no_list(*selection)) continue;
    if (numbers.empty())
      throw Refusal(selection->place + ": this would be left with no vertex; spare one of them");
    selection->region = numbers;
    keys.remove("box");
    keys.remove("ball");
    Value& list = keys.set("vertices", to_value(Words{}));
    for (const VertexId v : numbers) list.items.push_back(to_value(v));
  }
}

/// With where each vertex started, in place of how far its start was moved.
SortedState carried_state(const Model& model, State state, const MeshEdit& edit,
                          const MeshTransfer& vertices) {
  std::erase_if(state.fields, [](const auto& entry) {
    return entry.second.domain == Domain::pair ||
           (entry.second.domain == Domain::run && entry.first != State::pin_time_field) ||
           entry.first == Simulation::repair_field;
  });
  const std::span<Vec3> starts = state.vectors(model, Simulation::shift_field);
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) starts[v] = model.start(v);

  SortedState sorted = sort_state(model, state);
  const Object& object = model.objects[edit.object];
  const MeshTransfer triangles(model.comm, edit.triangles, object.first_element,
                               model.mesh_element_count);
  const MeshTransfer without_sides(model.comm, {edit.triangles.old_count, edit.triangles.new_count},
                                   object.first_element, model.mesh_element_count);
  for (auto& [name, field] : sorted.fields) {
    if (field.domain == Domain::run) continue;
    field.block = (field.domain == Domain::vertex ? vertices : triangles)
                      .carry(field.block, field.components);
    if (field.domain != Domain::vertex) continue;
    field.sides.resize(Blocks(model.comm, model.mesh_element_count).size() * 3 * field.components);
    field.sides =
        (edit.keeps_sides ? triangles : without_sides).carry(field.sides, 3 * field.components);
  }
  if (const auto released = sorted.fields.find(State::released_field);
      released != sorted.fields.end()) {
    for (double& share : released->second.block) share = share > 0.5 ? 1 : 0;
  }
  return sorted;
}

void place_vertices(const Model& model, const MeshEdit& edit, State& state) {
  const std::span<Vec3> starts = state.vectors(model, Simulation::shift_field);
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
    const Vertex& vertex = model.mesh.vertices[v];
    const Vec3 placed = model.object_of(v).placement(vertex.rest);
    if (vertex.object == edit.object && !vertex.is_extra()) {
      if (edit.is_as_worn) state.x[v] = placed;
      if (const auto given = edit.placed.find(vertex.id - model.object_of(v).first_vertex);
          given != edit.placed.end()) {
        state.x[v] = given->second.x;

        starts[v] = given->second.start;
      }
    }
    starts[v] = vertex.is_extra() ? Vec3{} : starts[v] - placed;
  }
}

}  // namespace

Scene with_meshes_of(const Model& model, Scene scene) {
  for (const Object& object : model.objects) {
    if (object.has_matter()) {
      scene.others[object.spec].stored = source_of(unpinned_share(model, object));
    } else if (object.deforming) {
      scene.obstacles[object.spec].shape =
          scene.obstacles[object.spec].deforming()->restored(object.deforming->stored());
    } else if (object.is_obstacle()) {
      if (object.shape == Object::Shape::triangles)
        scene.obstacles[object.spec].shape = [mesh = model.rest_mesh(object)] { return mesh; };
    } else if (ClothSpec& cloth = scene.cloths[object.spec]; cloth.adapt) {
      cloth.adapted.push_back(source_of(unpinned_share(model, object)));
      if (std::holds_alternative<Grid>(cloth.shape)) continue;
      cloth.shape = source_of(model.coarsest_meshes.at(object.spec));
      cloth.refine = 0;
    } else if (!std::holds_alternative<Grid>(scene.cloths[object.spec].shape)) {
      MeshShare mesh = unpinned_share(model, object);
      mesh.stitching.since = model.stitching.since;
      for (const auto& [a, b, row] : model.stitching.stitches) {
        if (a >= object.first_vertex && a < object.first_vertex + object.vertex_count)
          mesh.stitching.stitches.push_back(
              {a - object.first_vertex, b - object.first_vertex, row});
      }
      scene.cloths[object.spec].shape = source_of(std::move(mesh));
      scene.cloths[object.spec].refine = 0;
    }
  }
  return scene;
}

Edited edited(const Simulation& simulation, MeshEdit edit) {
  const Model& model = simulation.model();
  const Object& object = model.objects[edit.object];
  if (model.scene.cloths[object.spec].adapt)
    throw Refusal("a cloth that adapts cannot be cut, refined or sewn anew; remove its key adapt");
  const MeshTransfer vertices(model.comm, edit.vertices, object.first_vertex,
                              model.mesh_vertex_count);
  Scene scene = with_meshes_of(model, model.scene);
  if (edit.resolved) scene.resolved = *edit.resolved;
  edit.mesh.stitching.since = simulation.state().time;
  put_in(edit, carry_selections(model, edit, vertices), object.spec, scene);

  auto next = std::make_unique<Simulation>(model.comm, std::move(scene));
  const SortedState carried = carried_state(model, simulation.state(), edit, vertices);
  next->recall_pins(carried);
  State state = unsort_state(next->model(), carried);
  place_vertices(next->model(), edit, state);
  next->restore(sort_state(next->model(), state), simulation.steps_taken());

  if (next->response().needs_clean_start() && next->find_fault()) {
    next->separate(*make_plugin<Untangler>("push"));
    if (next->find_fault())
      throw Refusal(
          "this would leave the cloth intersecting; make the change where it is not pressed, or at "
          "another time");
  }
  return {std::move(next), vertices.main_sources()};
}

}  // namespace weft
