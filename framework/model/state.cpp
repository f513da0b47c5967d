#include "framework/model/state.hpp"

#include <stdexcept>

#include "framework/core/noise.hpp"
#include "framework/model/routes.hpp"

namespace weft {

std::span<double> State::field(const Model& model, const std::string& name, Domain domain,
                               int components) {
  const auto [entry, added] = fields.try_emplace(name, Field{domain, components, {}});
  Field& found = entry->second;
  if (found.domain != domain || found.components != components) {
    throw std::logic_error("two different fields are named '" + name + "'");
  }
  if (added) {
    const std::array<std::size_t, 4> counts{
        model.mesh.vertices.size(), static_cast<std::size_t>(model.mesh.cell_count()), 1, 0};
    found.values.resize(counts[static_cast<int>(domain)] * components);
  }
  return found.values;
}

Box cloth_extent(const Model& model, const State& state) {
  Box box;
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    if (!model.is_obstacle(v)) box.add(state.x[v]);
  }
  return box_over_ranks(model.comm, box);
}

void copy_to_aliases(const Model& model, std::span<double> values, int components) {
  if (model.aliases.empty()) return;
  const IdRoute owners = vertex_route(model, Held::own);
  std::vector<double> block = owners.collect<double>(values, components);
  model.aliases.copy_from_originals(model.comm, block, components);
  owners.fetch<double>(block, components, values);
}

void copy_to_aliases(const Model& model, std::span<Vec3> values) {
  copy_to_aliases(model, {reinterpret_cast<double*>(values.data()), 3 * values.size()}, 3);
}

State with_aliases_placed(const Model& model, State state) {
  copy_to_aliases(model, state.x);
  copy_to_aliases(model, state.v);
  return state;
}

State initial_state(const Model& model) {
  State state;
  state.x.resize(model.vertex_count());
  state.v.resize(model.vertex_count());
  for (LocalIndex i = 0; i < model.first_obstacle_vertex(); ++i) {
    if (model.mesh.vertices[i].is_extra() || model.object_of(i).yields()) continue;

    state.x[i] = model.start(i);
    if (model.is_driven(i)) continue;
    state.v[i] = model.object_of(i).spec_in(model.scene).velocity;
    if (const auto [size, seed] = model.scene.perturb; size > 0 && !model.is_obstacle(i))
      state.x[i] += size * noise_vector(seed, model.mesh.vertices[i].id);
  }
  model.set_targets(0, state.x);
  model.set_yielding_targets(0, state.x);
  return state;
}

}  // namespace weft
