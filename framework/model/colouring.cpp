#include "framework/model/colouring.hpp"

#include <algorithm>
#include <numeric>

#include "framework/model/model.hpp"
#include "framework/model/routes.hpp"

namespace weft {
namespace {

constexpr std::int32_t uncoloured = -1;

/// No two ids have the same.
std::uint64_t priority(VertexId id) {
  std::uint64_t hash = static_cast<std::uint64_t>(id) * 0x9E3779B97F4A7C15U;
  hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9U;
  return hash ^ hash >> 32;
}

/// For each owned vertex, the neighbours that choose before it.
std::vector<std::vector<LocalIndex>> elders_of(const Model& model) {
  const LocalMesh& mesh = model.mesh;
  std::vector<std::vector<LocalIndex>> elders(mesh.owned_count);
  for_each_neighbour(model, [&](LocalIndex v, LocalIndex other) {
    if (priority(mesh.vertices[other].id) < priority(mesh.vertices[v].id))
      elders[v].push_back(other);
  });
  return elders;
}

}  // namespace

Colouring colour_vertices(const Model& model) {
  const std::vector<std::vector<LocalIndex>> elders = elders_of(model);
  std::vector<std::int32_t> colours(model.first_obstacle_vertex(), uncoloured);
  std::vector<LocalIndex> waiting(model.owned_count());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::ranges::sort(waiting, {}, [&](LocalIndex v) { return priority(model.mesh.vertices[v].id); });
  const auto is_taken = [&](LocalIndex v, std::int32_t colour) {
    return std::ranges::any_of(elders[v], [&](LocalIndex e) { return colours[e] == colour; });
  };
  std::int32_t highest = 0;
  while (model.comm.any(!waiting.empty())) {
    for (const LocalIndex v : waiting) {
      if (is_taken(v, uncoloured)) continue;
      for (colours[v] = 0; is_taken(v, colours[v]);) ++colours[v];
      highest = std::max(highest, colours[v]);
    }
    std::erase_if(waiting, [&](LocalIndex v) { return colours[v] != uncoloured; });
    model.mesh.halo.update(colours);
  }
  const int count = model.comm.max(highest) + 1;
  std::vector<std::int32_t> rows(model.owned_count()), row_counts(count);
  for (LocalIndex v = 0; v < model.owned_count(); ++v) rows[v] = row_counts[colours[v]]++;
  return {std::move(colours), count, std::move(rows), std::move(row_counts)};
}

}  // namespace weft
