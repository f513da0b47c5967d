#include "framework/model/selection.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/parallel/exchange.hpp"

namespace weft {

Selection with_originals(const Comm& comm, Selection selection, std::span<const Vertex> owned,
                         const Aliases& aliases, VertexId first) {
  if (aliases.empty() || selection.is_all()) return selection;
  std::vector<VertexId> held, added;
  for (const Vertex& vertex : owned) {
    if (selection.holds(vertex.id, vertex.rest)) held.push_back(first + vertex.id);
  }
  const std::vector<VertexId> originals = aliases.resolve(comm, held);
  for (std::size_t k = 0; k < held.size(); ++k) {
    if (originals[k] != held[k]) added.push_back(originals[k] - first);
  }
  selection.through_aliases = all_gather(comm, std::move(added));
  std::ranges::sort(selection.through_aliases);
  return selection;
}

Selection listed(const Comm& comm, Selection selection, const MeshShare& mesh) {
  const Group* const group = std::get_if<Group>(&selection.region);
  if (group == nullptr) return selection;
  std::set<VertexId> mine;
  for (const TriangleRecord& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      if ((t.groups[k] & group->bits) != 0) mine.insert(t.vertices[k]);
    }
  }
  std::vector<VertexId> all = all_gather(comm, std::vector(mine.begin(), mine.end()));
  std::ranges::sort(all);
  selection.region = std::move(all);
  return selection;
}

void require_selected(const Comm& comm, const Selection& selection, VertexId vertex_count,
                      bool found, const std::string& what, const Box& extent) {
  const auto* list = std::get_if<std::vector<VertexId>>(&selection.region);
  if (list != nullptr && !list->empty() && list->back() >= vertex_count) {
    throw Refusal(fmt::format("{}: there is no vertex {}; give numbers from 0 to {}",
                              selection.place, list->back(), vertex_count - 1));
  }
  if (comm.any(found)) return;
  const auto [low, high] = box_over_ranks(comm, extent);
  throw Refusal(
      fmt::format("{}: this selects no {}; before placement the cloth spans [{:.4g}, {:.4g}, "
                  "{:.4g}] to [{:.4g}, {:.4g}, {:.4g}], so move or widen the selection",
                  selection.place, what, low.x, low.y, low.z, high.x, high.y, high.z));
}

Box box_over_ranks(const Comm& comm, const Box& mine) {
  std::array bounds{-mine.low.x, -mine.low.y, -mine.low.z, mine.high.x, mine.high.y, mine.high.z};
  comm.max_each(bounds);
  return {{-bounds[0], -bounds[1], -bounds[2]}, {bounds[3], bounds[4], bounds[5]}};
}

}  // namespace weft
