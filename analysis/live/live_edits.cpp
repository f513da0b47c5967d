#include <fmt/format.h>

#include "analysis/live/live_simulation.hpp"
#include "analysis/live/read_state.hpp"
#include "framework/driver/edited.hpp"
#include "framework/model/stretch.hpp"
#include "io/meshes/face_blocks.hpp"
#include "io/patterns/read_pattern.hpp"
#include "io/scenes/plugin_choice.hpp"

namespace weft {

// The members of `LiveSimulation` that change a mesh.

void LiveSimulation::require_editable(const Object& object) const {
  if (seams_) throw Refusal("seams are still open; weld them first");
  if (integrator_offers(model().scene.resolved, Integrator::has_own_contact))
    throw Refusal("this integrator keeps the mesh that it began with; to change one, use newton");
  if (model().scene.cloths[object.spec].copies.size() > 1)
    throw Refusal(fmt::format(
        "'{}' shares its mesh with other copies; to change it, give it a [[cloth]] of its own",
        printable(object.name)));
}

int LiveSimulation::object_to_edit(std::vector<std::int64_t>& ids, bool are_triangles) const {
  const char* const what = are_triangles ? "triangles" : "vertices";
  if (ids.empty()) throw Refusal(fmt::format("there are no {} here; give some", what));
  const auto [least, most] = std::ranges::minmax(ids);
  for (const Object& object : model().objects) {
    const std::int64_t first = are_triangles ? object.first_triangle : object.first_vertex,
                       count = are_triangles ? object.triangle_count : object.vertex_count;
    if (object.kind != Object::Kind::cloth || least < first || most >= first + count) continue;
    require_editable(object);
    for (std::int64_t& id : ids) id -= first;
    return static_cast<int>(&object - model().objects.data());
  }
  throw Refusal(
      fmt::format("no one cloth has the {} {} and {}; give those of one", what, least, most));
}

LiveSimulation::Sources LiveSimulation::apply(const MeshEdit& edit) {
  const VertexId first = model().objects[edit.object].first_vertex;
  std::unique_ptr<Simulation> next = edited(*simulation_, edit);
  if (record_) record_->follow(*next);
  seams_.reset();
  simulation_ = std::move(next);
  if (!model().seams.stitches.empty()) seams_.emplace(*simulation_);

  Sources sources(model().cloth_vertex_count + model().hair_vertex_count);
  for (VertexId id = 0; id < std::ssize(sources); ++id)
    sources[id] = edit.vertices.source_in_model(id, first);
  return sources;
}

LiveSimulation::Sources LiveSimulation::slit(std::span<const VertexId> path) {
  std::vector<VertexId> numbers = originals_of(model(), path);
  const int object = object_to_edit(numbers, false);
  return apply(weft::slit(model(), simulation_->state(), object, numbers));
}

LiveSimulation::Sources LiveSimulation::remove(std::span<const TriangleId> triangles) {
  std::vector<TriangleId> numbers(triangles.begin(), triangles.end());
  const int object = object_to_edit(numbers, true);
  return apply(remove_triangles(model(), object, numbers));
}

void LiveSimulation::require_sewing() const {
  if (!integrator_offers(model().scene.resolved, Integrator::checks_moves))
    throw Refusal("seams are too stiff for this integrator; to sew, use newton");
}

void LiveSimulation::cut_pattern(const Value& cloth, const Value& cut) {
  const int spec = find_cloth(cloth);
  const auto object = std::ranges::find(model().objects, spec, &Object::spec);
  require_editable(*object);
  require_sewing();

  Value resolved = model().scene.resolved;
  SewingPattern pattern;
  collectively(model().comm, [&] {
    const Setting table = Setting(resolved).tables("cloth")[spec];
    if (!table.find("pattern") || table.at("refine").number() > 0)
      table.fail(
          "only a cloth with a 'pattern' and no 'refine' can be cut so; slit it, or remove "
          "triangles");
    Value cuts = to_value(Words{});
    for (const Setting& earlier : table.at("pattern").tables("cut"))
      cuts.items.push_back(earlier.value());
    cuts.items.push_back(cut);
    table.at("pattern").value().set("cut", cuts);
    pattern =
        read_pattern(table.at("pattern"), std::filesystem::path(model().scene.file).parent_path());
    pattern.edge_length = table.at("edge_length").number();
  });
  MeshEdit edit = remesh(model(), simulation_->state(),
                         static_cast<int>(object - model().objects.begin()), pattern);
  edit.resolved = std::move(resolved);
  apply(edit);
}

void LiveSimulation::stitch(std::span<const std::array<VertexId, 2>> pairs) {
  require_sewing();
  std::vector<VertexId> numbers;
  for (const auto& pair : pairs) numbers.insert(numbers.end(), pair.begin(), pair.end());
  numbers = originals_of(model(), numbers);
  require_free(numbers);
  MeshEdit edit = no_edit(model(), object_to_edit(numbers, false));
  for (std::size_t k = 0; k < numbers.size(); k += 2) {
    if (numbers[k] != numbers[k + 1])
      edit.mesh.seams.stitches.push_back({numbers[k], numbers[k + 1], 0});
  }
  if (edit.mesh.seams.stitches.empty())
    throw Refusal("each pair is one vertex twice; give vertices that are apart");

  MeshShare welded = edit.mesh;
  const Joins joins(edit.mesh.seams.stitches);
  for (TriangleRecord& triangle : welded.triangles) {
    for (VertexId& v : triangle.vertices) v = joins.group(v);
  }
  check_triangles(model().comm,
                  fmt::format("'{}', once sewn", printable(model().objects[edit.object].name)),
                  welded);
  apply(edit);
}

LiveSimulation::Sources LiveSimulation::weld() {
  if (!seams_) throw Refusal("no seam is open; stitch one first");
  const auto object =
      static_cast<int>(std::ranges::find_if(model().objects,
                                            [&](const Object& each) {
                                              return model().seams.stitches.front().a <
                                                     each.first_vertex + each.vertex_count;
                                            }) -
                       model().objects.begin());
  seams_->between_steps();
  const std::optional<Stretch> stretch = nearest_to_strain_limit(model(), simulation_->state().x);
  std::string problem = fmt::format(
      "the seam cannot close, and is still {:.3g} mm open{}; free what holds its sides apart",
      1e3 * seams_->widest,
      stretch && stretch->is_held_back() ? ", since the fabric has reached its strain limit" : "");
  if (seams_->widest < model().scene.sew.weld_distance) {
    try {
      return apply(weld_stitches(model(), simulation_->state(), object));
    } catch (const Refusal& refusal) {
      problem = refusal.what();
    }
  }
  apply(no_edit(model(), object));
  throw CollectiveError(ExitStatus::failed, problem + ". It has been unpicked");
}

}  // namespace weft
