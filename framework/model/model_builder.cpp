#include "framework/model/model_builder.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>

#include "framework/model/selected.hpp"
#include "framework/parallel/long_phase.hpp"
#include "framework/parallel/partition.hpp"

namespace weft {
namespace {

/// A `Material` is told which of the scene's cloths it serves. So each panel or region with a
/// fabric of its own gets a cloth with no copies, after those of the user.
Scene with_panel_materials(Scene scene) {
  std::erase_if(scene.cloths, [](const ClothSpec& cloth) { return cloth.host >= 0; });
  std::vector<ClothSpec> materials;
  for (int spec = 0; spec < std::ssize(scene.cloths); ++spec) {
    ClothSpec& host = scene.cloths[spec];
    const auto add = [&](const Fabric& fabric, const Factory<Membrane>& membrane) {
      ClothSpec& material = materials.emplace_back();
      material.fabric = fabric;
      material.membrane = membrane ? membrane : host.membrane;
      material.bending = host.bending;
      material.grain = host.grain;
      material.host = spec;
      return static_cast<int>(scene.cloths.size() + materials.size()) - 1;
    };
    for (const PanelSpec& panel : host.panels) {
      if (panel.fabric) add(*panel.fabric, panel.membrane);
    }
    for (RegionSpec& region : host.regions) {
      if (region.fabric) region.material = add(*region.fabric, region.membrane);
    }
  }
  std::ranges::move(materials, std::back_inserter(scene.cloths));
  return scene;
}

template <class Record>
void append_cells(const std::vector<Record>& cells, const Object& object,
                  std::vector<Record>& all) {
  for (Record cell : cells) {
    cell.id += object.first_element;
    for (VertexId& id : cell.vertices) id += object.first_vertex;
    all.push_back(cell);
  }
}

}  // namespace

ModelBuilder::ModelBuilder(const Comm& comm, Scene scene)
    : model_(comm, with_panel_materials(std::move(scene))) {}

std::int32_t ModelBuilder::add_motion(const PinSpec& pin) {
  const ObstacleSpec* const host = pin.follow < 0 ? nullptr : &scene().obstacles[pin.follow];
  model_.motions.push_back(host != nullptr ? host->motion : pin.motion);
  // Until `finish`, this counts among the obstacles.
  model_.followed.push_back(host != nullptr && host->deforming() != nullptr ? pin.follow : -1);
  return model_.pin_count++;
}

int ModelBuilder::apply_pins(std::span<const PinSpec> pins, MeshShare& mesh) {
  const int first = model_.pin_count;
  for (const PinSpec& pin : pins) add_motion(pin);
  drive(pins, first, mesh);
  return first;
}

void ModelBuilder::drive(std::span<const PinSpec> pins, int first, MeshShare& mesh) const {
  const Aliases aliases(comm(), mesh.vertex_count, mesh.aliases);
  for (const PinSpec& pin : pins) {
    const Selection selection =
        with_originals(comm(), listed(comm(), pin.selection, mesh), mesh.vertices, aliases, 0);
    const std::int32_t motion = first++;
    bool found = false;
    Box extent;
    for (Vertex& vertex : mesh.vertices) {
      extent.add(vertex.rest);
      if (!selection.holds(vertex.id, vertex.rest)) continue;
      if (pin.period.covers(0)) vertex.motion = pin.stiffness > 0 ? -1 : motion;
      found = true;
    }
    require_selected(comm(), selection, mesh.vertex_count, found, "vertex", extent);
  }
}

Object& ModelBuilder::append(Object object) {
  assert(model_.objects.empty() || object.is_obstacle() ||
         model_.objects.back().role <= object.role);
  const ObjectSpec& spec = object.spec_in(scene());
  if (object.name.empty()) object.name = spec.name;
  object.friction = spec.friction;
  return model_.objects.emplace_back(std::move(object));
}

void ModelBuilder::add(Object object, const MeshShare& mesh) {
  Object& added = append(std::move(object));
  const VertexId first = added.first_vertex = model_.mesh_vertex_count;
  added.vertex_count = mesh.vertex_count;
  added.first_element = model_.mesh_element_count;
  added.element_count = added.shape == Object::Shape::points
                            ? mesh.vertex_count
                            : mesh.triangle_count + mesh.segment_count;
  if (added.is_sphere()) added.element_count = 1;
  for (Vertex vertex : mesh.vertices) {
    vertex.id += first;
    vertex.object = static_cast<std::int32_t>(model_.objects.size()) - 1;
    all_.vertices.push_back(vertex);
  }
  append_cells(mesh.triangles, added, all_.triangles);
  append_cells(mesh.segments, added, all_.segments);
  for (const auto [vertex, original] : mesh.aliases)
    all_.aliases.push_back({first + vertex, first + original});
  Stitching& stitching = model_.stitching;
  for (const auto& [a, b, row] : mesh.stitching.stitches)
    stitching.stitches.push_back({first + a, first + b, row});
  for (const auto& [vertex, to] : mesh.stitching.tacks)
    stitching.tacks.push_back({first + vertex, added.placement(to)});
  for (const auto [vertex, a, b, share] : mesh.stitching.lasting)
    stitching.lasting.push_back({first + vertex, first + a, first + b, share});
  stitching.since = std::max(stitching.since, mesh.stitching.since);

  all_.vertex_count = model_.mesh_vertex_count += added.vertex_count;
  model_.mesh_element_count += added.element_count;
  if (added.is_obstacle()) return;
  model_.simulated_vertex_count = model_.mesh_vertex_count;
  model_.simulated_element_count = model_.mesh_element_count;
  if (!added.is_cloth()) return;
  model_.cloth_vertex_count = model_.mesh_vertex_count;
  model_.cloth_triangle_count = model_.mesh_element_count;
}

void ModelBuilder::add_replicated(Object object, Mesh mesh) {
  replicated_[static_cast<std::int32_t>(model_.objects.size())] = std::move(mesh);
  append(std::move(object));
}

const std::shared_ptr<const DeformingMesh>& ModelBuilder::deforming(int obstacle) {
  const ObstacleSpec& spec = scene().obstacles[obstacle];
  std::shared_ptr<const DeformingMesh>& mesh = deforming_[obstacle];
  if (mesh || spec.deforming() == nullptr) return mesh;
  collectively(comm(), [&] {
    try {
      mesh = spec.deforming()->make();
    } catch (const InputError& error) {
      throw InputError(spec.place + ": " + error.what());
    }
  });
  return mesh;
}

void ModelBuilder::place_obstacle(std::int32_t index, const Mesh& mesh) {
  Object& object = model_.objects[index];
  object.first_vertex =
      model_.mesh_vertex_count + model_.vertex_count() - model_.first_obstacle_vertex();
  object.first_element = model_.mesh_element_count + std::ssize(model_.obstacle_triangles);
  object.vertex_count = std::ssize(mesh.points);
  object.element_count = std::ssize(mesh.triangles);
  const auto local = [first = model_.vertex_count()](VertexId v) {
    return first + static_cast<LocalIndex>(v);
  };
  for (const auto& [a, b, c] : mesh.triangles)
    model_.obstacle_triangles.push_back({local(a), local(b), local(c)});
  for (VertexId v = 0; v < object.vertex_count; ++v)
    model_.mesh.vertices.push_back({object.first_vertex + v, mesh.points[v], index,
                                    static_cast<std::int32_t>(model_.motions.size())});
  model_.mass.resize(model_.mesh.vertices.size(), 0);
  model_.motions.push_back(scene().obstacles[object.spec].motion);
}

Model ModelBuilder::finish() {
  const auto first_obstacle = static_cast<int>(model_.objects.size() - scene().obstacles.size());
  for (int& followed : model_.followed) followed += followed < 0 ? 0 : first_obstacle;
  model_.aliases = Aliases(comm(), all_.vertex_count, all_.aliases);
  stop_if_asked(comm());
  std::vector<WeightedPoint> points;
  points.reserve(all_.vertices.size());
  for (const Vertex& vertex : all_.vertices)
    points.push_back({model_.objects[vertex.object].placement(vertex.rest)});
  const std::vector<int> owners = partition(comm(), points);
  stop_if_asked(comm());
  lay_out(model_, std::move(all_), owners);
  require_regions(model_);
  stop_if_asked(comm());

  // A vertex of no triangle keeps its number, and stays where it is.
  for (LocalIndex v = 0; v < model_.vertex_count(); ++v) {
    if (model_.mass[v] == 0 && !model_.is_obstacle(v) && !model_.mesh.vertices[v].is_extra())
      model_.mesh.vertices[v].motion = model_.still_motion();
  }
  model_.motions.emplace_back();
  for (const auto& [index, mesh] : replicated_) place_obstacle(index, mesh);
  model_.mesh.vertices.shrink_to_fit();
  model_.mass.shrink_to_fit();
  model_.set_start({});
  // Whoever runs this scene again starts from its coarsest meshes.
  for (ClothSpec& cloth : model_.scene.cloths) cloth.adapted.clear();
  return std::move(model_);
}

}  // namespace weft
