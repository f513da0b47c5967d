#include <algorithm>

#include "framework/driver/simulation.hpp"
#include "framework/model/pin_schedule.hpp"
#include "framework/model/routes.hpp"
#include "framework/model/stretch.hpp"
#include "framework/model/sudden_change.hpp"

// The members of `Simulation` that change which vertices are driven. That decides the edge
// unknowns, and much that the plugins have prepared, so each change ends with a new partition.

namespace weft {
namespace {

/// Calls `visit(local index, place in the list)` for each vertex of a sorted list that this rank
/// owns.
template <class Visit>
void for_each_owned(const Model& model, std::span<const VertexId> vertices, Visit visit) {
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const auto found = std::ranges::lower_bound(vertices, model.mesh.vertices[v].id);
    if (found != vertices.end() && *found == model.mesh.vertices[v].id)
      visit(v, found - vertices.begin());
  }
}

}  // namespace

void Simulation::hold(std::map<VertexId, Drag> drags) {
  bool is_changed = false;
  for (Vertex& vertex : model_.mesh.vertices) {
    if (drags.contains(vertex.id) == model_.drags.contains(vertex.id)) continue;
    vertex.motion = drags.contains(vertex.id) ? model_.still_motion() : -1;
    is_changed = true;
  }
  model_.drags = std::move(drags);
  if (model_.comm.any(is_changed)) rebalance();
  note_sudden_change(model_, state_);
}

void Simulation::set_pins(std::span<const VertexId> vertices,
                          std::span<const std::int64_t> motions) {
  const std::span<double> released =
      state_.field(model_, State::released_field, State::Domain::vertex, 1);
  for_each_owned(model_, vertices, [&](LocalIndex v, std::size_t k) {
    model_.mesh.vertices[v].motion = static_cast<std::int32_t>(motions[k]);
    released[v] = motions[k] < 0 ? 1 : 0;
  });
  rebalance();
}

void Simulation::release_pins(std::span<const VertexId> vertices) {
  if (vertices.empty()) return;
  std::vector<std::int64_t> pins(vertices.size());
  for_each_owned(model_, vertices,
                 [&](LocalIndex v, std::size_t k) { pins[k] = model_.mesh.vertices[v].motion; });
  model_.comm.sum_each(pins);
  const std::optional<Stretch> was = nearest_to_strain_limit(model_, state_.x);
  set_pins(vertices, std::vector<std::int64_t>(vertices.size(), -1));

  // Cloth between pins may be exempt from its strain limit, and rooted vertices from
  // contact with obstacles. Both exemptions end with the pins.
  std::string problem;
  if (const std::optional<Stretch> now = nearest_to_strain_limit(model_, state_.x);
      now && now->share() >= 1 && !(was && was->share() >= 1))
    problem = now->text(model_) + "; release them when the cloth is slacker";
  if (vertices.back() >= model_.cloth_vertex_count && response().needs_clean_start() &&
      find_fault())
    problem = "an obstacle would be intersected; leave the roots pinned";
  if (problem.empty()) return;
  set_pins(vertices, pins);
  throw Refusal("without these pins, " + problem);
}

void Simulation::switch_pins() {
  const double now = model_.clock(state_.time);
  if (has_load_change(model_.scene, state_.time - schedule_.step(), state_.time))
    note_sudden_change(model_, state_);
  if (!has_pin_change(model_.scene, model_.pin_time, now)) return;
  const std::vector<std::int32_t> before = scheduled_pins(model_, model_.pin_time),
                                  after = scheduled_pins(model_, now);
  const std::span<double> grips = state_.field(model_, State::grip_field, State::Domain::vertex, 4);
  for (std::size_t v = 0; v < after.size(); ++v) {
    if (const auto [x, y, z] = state_.x[v]; after[v] != before[v])
      std::ranges::copy(std::array{x, y, z, now}, &grips[4 * v]);
  }
  state_.field(model_, State::pin_time_field, State::Domain::run, 1)[0] = now;
  follow_pin_schedule(model_, now,
                      state_.field(model_, State::released_field, State::Domain::vertex, 1));
  rebalance();
  note_sudden_change(model_, state_);
}

void Simulation::recall_pins(const SortedState& state) {
  if (const auto time = state.fields.find(State::pin_time_field);
      time != state.fields.end() && time->second.common.size() == 1 &&
      follow_pin_schedule(model_, time->second.common[0], {}))
    rebalance();
  const auto field = state.fields.find(State::released_field);
  if (field == state.fields.end() || field->second.domain != State::Domain::vertex) return;
  std::vector<double> released(model_.owned_count());
  vertex_route(model_, Held::own).fetch<double>(field->second.block, 1, released);
  bool is_changed = false;
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    if (released[v] == 0 || !model_.is_pinned(v)) continue;
    model_.mesh.vertices[v].motion = -1;
    is_changed = true;
  }
  if (model_.comm.any(is_changed)) rebalance();
}

}  // namespace weft
