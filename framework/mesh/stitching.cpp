#include "framework/mesh/stitching.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "framework/mesh/local_mesh.hpp"

namespace weft {

Joins::Joins(const std::vector<Stitch>& stitches) {
  std::map<VertexId, VertexId> above;
  const auto root = [&](VertexId id) {
    while (above.try_emplace(id, id).first->second != id) id = above[id];
    return id;
  };
  for (const Stitch& stitch : stitches) {
    const VertexId a = root(stitch.a), b = root(stitch.b);
    above[std::max(a, b)] = std::min(a, b);
  }
  members_.reserve(above.size());
  for (const auto& [id, parent] : above) members_.emplace_back(id, root(id));
}

std::int64_t Joins::find(VertexId id) const {
  const auto found = std::ranges::lower_bound(members_, std::pair<VertexId, VertexId>{id, 0});
  return found != members_.end() && found->first == id ? found - members_.begin() : -1;
}

std::vector<EdgeStitch> tidied(std::vector<EdgeStitch> stitches) {
  for (EdgeStitch& s : stitches) {
    if (s.share == 0 || s.share == 1 || s.a == s.b)
      s = {s.vertex, s.share == 1 ? s.b : s.a, s.share == 1 ? s.b : s.a, 0};
    if (s.a > s.b) s = {s.vertex, s.b, s.a, 1 - s.share};
  }
  std::erase_if(stitches, [](const EdgeStitch& s) { return s.vertex == s.a || s.vertex == s.b; });
  std::ranges::sort(stitches);
  stitches.erase(std::ranges::unique(stitches).begin(), stitches.end());
  return stitches;
}

std::vector<EdgeStitch> stitches_between(const EdgeStitch& first, const EdgeStitch& second,
                                         VertexId vertex) {
  const auto ordered = [&](VertexId a, VertexId b, double share) {
    return a <= b ? EdgeStitch{vertex, a, b, share} : EdgeStitch{vertex, b, a, 1 - share};
  };
  // The other end of a stitch's edge, and the stitch's distance from this one.
  const auto leg = [](const EdgeStitch& s, VertexId end) {
    return s.a == end ? std::pair{s.b, s.share} : std::pair{s.a, 1 - s.share};
  };
  for (const VertexId hub : {first.a, first.b}) {
    if (hub != second.a && hub != second.b) continue;
    const auto [p, towards_p] = leg(first, hub);
    const auto [q, towards_q] = leg(second, hub);
    if (p == q) return {ordered(hub, p, (towards_p + towards_q) / 2)};
    return {ordered(hub, towards_p > towards_q ? p : q, std::abs(towards_p - towards_q) / 2)};
  }
  std::vector<EdgeStitch> across;
  for (const VertexId p : {first.a, first.b}) {
    for (const VertexId q : {second.a, second.b})
      across.push_back(ordered(p, q, (1 + leg(second, q).second - leg(first, p).second) / 2));
  }
  return across;
}

std::vector<VertexId> members_of(const std::vector<EdgeStitch>& stitches) {
  std::set<VertexId> ids;
  for (const EdgeStitch& stitch : stitches) ids.insert({stitch.vertex, stitch.a, stitch.b});
  return {ids.begin(), ids.end()};
}

void add_far_ghosts(const Comm& comm, const Stitching& stitching,
                    const std::vector<VertexId>& everywhere, LocalMesh& mesh) {
  std::vector<EdgeStitch> bonds = stitching.lasting;
  for (const Stitch& stitch : stitching.stitches) bonds.push_back({stitch.a, stitch.b, stitch.b});
  for (const VertexId id : everywhere) bonds.push_back({id, id, id});
  if (bonds.empty()) return;

  const std::vector<VertexId> ids = members_of(bonds);
  const auto place_of = [&](VertexId id) {
    return std::ranges::lower_bound(ids, id) - ids.begin();
  };
  std::vector<LocalIndex> local(ids.size(), no_index);
  std::vector<std::int64_t> owners(2 * local.size());
  for (LocalIndex v = 0; v < std::ssize(mesh.vertices); ++v) {
    const std::int64_t k = place_of(mesh.vertices[v].id);
    if (k == std::ssize(ids) || ids[k] != mesh.vertices[v].id) continue;
    local[k] = v;
    owners[2 * k] = mesh.owns(v) ? comm.rank() : 0;
    owners[2 * k + 1] = mesh.owns(v) ? v : 0;
  }
  comm.sum_each(owners);

  for (const EdgeStitch& bond : bonds) {
    const std::array places{place_of(bond.vertex), place_of(bond.a), place_of(bond.b)};
    if (bond.vertex != bond.a &&
        std::ranges::none_of(places, [&](std::int64_t k) { return mesh.owns(local[k]); }))
      continue;
    for (const std::int64_t k : places) {
      if (local[k] != no_index) continue;
      local[k] = static_cast<LocalIndex>(mesh.addresses.size());
      mesh.addresses.push_back(
          {static_cast<int>(owners[2 * k]), static_cast<LocalIndex>(owners[2 * k + 1])});
    }
  }
  std::vector<Ghost> ghosts;
  for (LocalIndex v = mesh.owned_count; v < std::ssize(mesh.addresses); ++v)
    ghosts.push_back({v, mesh.addresses[v]});
  mesh.halo = Halo(comm, ghosts);
  mesh.vertices.resize(mesh.addresses.size());
  mesh.halo.update(mesh.vertices);
}

}  // namespace weft
