#include "objects/cloth/adapt/coarsening.hpp"

#include <algorithm>

#include "objects/cloth/adapt/lineage.hpp"
#include "objects/cloth/adapt/sizing.hpp"

namespace weft {
namespace {

// Two halves are joined only if the whole is finer than this share of the wanted spacing, so that
// it is not split again at once.
constexpr double joining_share = 0.75;
// A vertex that is removed moves the surface by no more than this share of its edge. That is the
// height of an arc that turns by a quarter of a radian.
constexpr double greatest_shift = 0.03;
// It leaves each pair this share of its gap, or of the distance of contact if that is less.
constexpr double kept_gap = 0.9;

std::span<const double> lineages_of(const Model& model, State& state) {
  return state.field(model, Lineage::field, State::Domain::triangle, 1);
}

/// Flags the owned vertices that the mesh could do without, and sets the moves that would take them
/// to the middles of their edges.
std::vector<std::uint8_t> spare_vertices(const Model& model, State& state,
                                         std::span<const double> fineness, VertexField& moves) {
  const std::span<const double> lineages = lineages_of(model, state);
  const std::vector<Triangle>& triangles = model.mesh.triangles;
  std::vector<std::uint8_t> spare(model.vertex_count()), needed(spare.size());
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const auto [middle, peak, a] = triangles[t].vertices;
    const Lineage lineage{static_cast<std::int64_t>(lineages[t])};
    needed[peak] = needed[a] = 1;
    if (lineage.is_coarsest() || model.mesh.vertices[middle].motion == model.still_motion())
      needed[middle] = 1;
    if (!model.mesh.owns(middle) || !lineage.is_first_half() || t + 1 == triangles.size()) continue;
    // If the other half has been split, `middle` is an older corner of its parts, and so is needed.
    const Triangle& other = triangles[t + 1];
    const LocalIndex b = other.vertices[1];
    const double length = norm(other.rest[1] - triangles[t].rest[2]);
    const double finest = std::max({fineness[middle], fineness[peak], fineness[a], fineness[b]});
    moves[middle] = 0.5 * (state.x[a] + state.x[b]) - state.x[middle];
    spare[middle] = 1;
    if (spacing_for(2 * other.rest_area()) * finest > joining_share ||
        std::max({length, norm(other.rest[2] - other.rest[1]),
                  norm(triangles[t].rest[2] - triangles[t].rest[1])}) >
            adapt_of(model, middle)->max_edge ||
        norm(moves[middle]) > greatest_shift * length)
      needed[middle] = 1;
  }
  for (std::size_t v = 0; v < spare.size(); ++v) spare[v] = needed[v] != 0 ? 0 : spare[v];
  return spare;
}

/// Whether a pair stays well apart during a move. A plane that separates the two at both ends of
/// the move does so all along it.
bool stays_apart(const NearPairs& pairs, const ContactPair& pair) {
  const PairPoints x = pair.points(pairs.x()), move = pair.points(pairs.move());
  const PairRange range = range_of(pairs.surface(), pair);
  const Vec3 separation = closest(pair.kind, x).separation;
  const double distance = norm(separation),
               least = range.offset + kept_gap * std::min(distance - range.offset, range.distance);
  if (pair.kind != PairKind::point_plane)
    return lead(pair.kind, moved(x, move, 1), separation) > least * distance;
  const auto [start, rate] = height_bound(x, move);
  return start + rate > least;
}

}  // namespace

std::vector<std::uint8_t> vertices_to_remove(const Model& model, NearPairs& pairs, State& state,
                                             std::span<const double> fineness) {
  VertexField moves(model.vertex_count());
  std::vector<std::uint8_t> removed = spare_vertices(model, state, fineness, moves);
  // A vertex that must stay may be in the way of another, so the moves are checked until all pass.
  for (bool has_dropped = true; has_dropped; has_dropped = model.comm.any(has_dropped)) {
    if (!model.comm.any(std::ranges::count(removed, 1) > 0)) break;
    for (std::size_t v = 0; v < moves.size(); ++v) moves[v] = removed[v] != 0 ? moves[v] : Vec3{};
    model.mesh.halo.update(moves);
    const NearList near = pairs.along(state.x, moves);
    has_dropped = false;
    for (std::size_t k = 0; k < near.size(); ++k) {
      const auto is_moved = [&](LocalIndex v) { return model.mesh.owns(v) && removed[v] != 0; };
      if (std::ranges::none_of(near[k].vertices, is_moved) || stays_apart(pairs, near[k])) continue;
      for (const LocalIndex v : near[k].vertices) {
        if (model.mesh.owns(v)) removed[v] = 0;
      }
      has_dropped = true;
    }
  }
  model.mesh.halo.update(removed);
  return removed;
}

void hand_over_momentum(const Model& model, std::span<const std::uint8_t> removed, State& state) {
  const std::span<const double> lineages = lineages_of(model, state);
  std::vector<std::span<Vec3>> velocities{state.v};
  for (auto& [name, field] : state.fields) {
    if (name.ends_with(".v") && field.domain == State::Domain::vertex && field.components == 3)
      velocities.push_back(as_vectors(field.values));
  }
  for (const std::span<Vec3> velocity : velocities) {
    model.mesh.halo.update(velocity);
    std::vector<double> masses = model.mass;
    for (std::size_t t = 0; t < model.mesh.triangles.size(); ++t) {
      const Triangle& half = model.mesh.triangles[t];
      const LocalIndex end =
          half.vertices[Lineage{static_cast<std::int64_t>(lineages[t])}.is_first_half() ? 2 : 1];
      if (removed[half.vertices[0]] == 0 || !model.mesh.owns(end) || model.is_driven(end)) continue;
      const double mass = model.fabric_of(half).area_density() * half.rest_area() / 3;
      masses[end] += mass;
      velocity[end] += mass / masses[end] * (velocity[half.vertices[0]] - velocity[end]);
    }
  }
}

}  // namespace weft
