#include "framework/driver/edited.hpp"

#include <numeric>

#include "framework/bodies/figure.hpp"
#include "framework/editing/selected.hpp"
#include "framework/interfaces/untangler.hpp"
#include "framework/model/routes.hpp"

namespace weft {
namespace {

using Domain = State::Domain;

SharedMeshSource source_of(MeshShare share) {
  return
      [held = std::make_shared<const MeshShare>(std::move(share))](const Comm&) { return *held; };
}

/// The model's scene, with the meshes that the model has in place of their sources.
Scene scene_as_built(const Model& model) {
  Scene scene = model.scene;
  for (const Object& object : model.objects) {
    if (object.is_hair()) {
      scene.hairs[object.spec].grown = source_of(unpinned_share(model, object));
    } else if (object.figure) {
      std::get<FigureSpec>(scene.obstacles[object.spec].shape).read =
          [animation = std::make_shared<const Animation>(object.figure->animation())] {
            return *animation;
          };
    } else if (object.kind == Object::Kind::mesh) {
      scene.obstacles[object.spec].shape = [mesh = model.rest_mesh(object)] { return mesh; };
    } else if (!object.is_obstacle() &&
               !std::holds_alternative<Grid>(scene.cloths[object.spec].shape)) {
      scene.cloths[object.spec].shape = source_of(unpinned_share(model, object));
      scene.cloths[object.spec].refine = 0;
    }
  }
  return scene;
}

/// The resolved scene follows, so that a checkpoint takes the mesh for one from a file.
void put_in(const MeshEdit& edit, int spec, Scene& scene) {
  ClothSpec& cloth = scene.cloths[spec];
  cloth.shape = source_of(edit.mesh);
  cloth.refine = 0;
  const Setting table = Setting(scene.resolved).tables("cloth")[spec];
  if (table.value().remove("grid") || table.value().remove("revolve"))
    table.value().set("mesh", to_value("(edited)"));

  std::vector<Setting> tables = table.tables("pin");
  std::ranges::copy(table.tables("load"), std::back_inserter(tables));
  for (std::size_t k = 0; Selection * selection : selections_of(cloth)) {
    const std::vector<VertexId>& numbers = edit.selected[k];
    Value& keys = tables[k++].value();
    if (selection->is_all()) continue;
    if (numbers.empty())
      throw Refusal(selection->place + ": this would be left with no vertex; spare one of them");
    selection->region = numbers;
    keys.remove("box");
    keys.remove("ball");
    Value& list = keys.set("vertices", to_value(Words{}));
    for (const VertexId v : numbers) list.items.push_back(to_value(v));
  }
}

/// Collective. From this rank's block of an array by old ids, its block by new ones.
class Carrier {
 public:
  Carrier(const Comm& comm, std::int64_t old_count, std::int64_t first, const Renumbering& numbers)
      : blocks_(comm, old_count + numbers.count() - numbers.old_count),
        route_(comm, old_count, rows_with_a_source(first, numbers), [&](LocalIndex row) {
          return numbers.source_in_model(blocks_.begin() + row, first);
        }) {}

  /// Rows without a source are zero.
  std::vector<double> carry(const std::vector<double>& block, int width) const {
    std::vector<double> rows(blocks_.size() * width);
    route_.fetch<double>(block, width, rows);
    return rows;
  }

 private:
  std::vector<LocalIndex> rows_with_a_source(std::int64_t first, const Renumbering& numbers) const {
    std::vector<LocalIndex> rows(blocks_.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::erase_if(rows, [&](LocalIndex row) {
      return numbers.source_in_model(blocks_.begin() + row, first) < 0;
    });
    return rows;
  }

  Blocks blocks_;
  IdRoute route_;
};

/// With where each vertex started, in place of how far its start was moved.
SortedState carried_state(const Model& model, State state, const MeshEdit& edit) {
  std::erase_if(state.fields, [](const auto& entry) {
    return entry.second.domain == Domain::pair || entry.second.domain == Domain::run ||
           entry.first == Simulation::repair_field;
  });
  const std::span<Vec3> starts = state.vectors(model, Simulation::shift_field);
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) starts[v] = model.start(v);

  SortedState sorted = sort_state(model, state);
  const Object& object = model.objects[edit.object];
  const Carrier vertices(model.comm, model.mesh_vertex_count, object.first_vertex, edit.vertices),
      triangles(model.comm, model.mesh_triangle_count, object.first_triangle, edit.triangles);
  for (auto& [name, field] : sorted.fields) {
    field.block = (field.domain == Domain::vertex ? vertices : triangles)
                      .carry(field.block, field.components);
    if (field.domain != Domain::vertex) continue;
    field.sides.resize(Blocks(model.comm, model.mesh_triangle_count).size() * 3 * field.components);
    field.sides = triangles.carry(field.sides, 3 * field.components);
  }
  return sorted;
}

void place_vertices(const Model& model, const MeshEdit& edit, State& state) {
  const std::span<Vec3> starts = state.vectors(model, Simulation::shift_field);
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
    const Vertex& vertex = model.mesh.vertices[v];
    const Vec3 placed = model.object_of(v).placement(vertex.rest);
    if (vertex.object == edit.object && !vertex.is_edge()) {
      if (edit.is_as_worn) state.x[v] = placed;
      if (const auto given = edit.placed.find(vertex.id - model.object_of(v).first_vertex);
          given != edit.placed.end()) {
        state.x[v] = given->second.x;
        state.v[v] = given->second.v.value_or(state.v[v]);
        starts[v] = given->second.start;
        if (given->second.is_released)
          state.field(model, State::released_field, Domain::vertex, 1)[v] = 1;
      }
    }
    starts[v] = vertex.is_edge() ? Vec3{} : starts[v] - placed;
  }
}

}  // namespace

std::unique_ptr<Simulation> edited(const Simulation& simulation, const MeshEdit& edit) {
  const Model& model = simulation.model();
  Scene scene = scene_as_built(model);
  if (edit.resolved) scene.resolved = *edit.resolved;
  put_in(edit, model.objects[edit.object].spec, scene);
  scene.sew.since = simulation.state().time;
  auto next = std::make_unique<Simulation>(model.comm, std::move(scene));

  const SortedState carried = carried_state(model, simulation.state(), edit);
  next->recall_releases(carried);
  State state = unsort_state(next->model(), carried);
  place_vertices(next->model(), edit, state);
  next->restore(sort_state(next->model(), state), simulation.steps_taken());

  if (!next->response().needs_clean_start() || !next->find_fault()) return next;
  next->separate(*make_plugin<Untangler>("push"));
  if (next->find_fault())
    throw Refusal(
        "this would leave the cloth intersecting; make the change where it is not pressed, or at "
        "another time");
  return next;
}

}  // namespace weft
