#include "framework/model/local_mesh.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

struct Located {
  TriangleRecord triangle;
  std::array<int, 3> owners;
};

using IndexOf = std::unordered_map<VertexId, LocalIndex>;

void post_once(Mail<Located>& mail, std::vector<int>& ranks, const Located& located) {
  std::ranges::sort(ranks);
  ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
  for (const int rank : ranks) mail[rank].push_back(located);
}

/// The owner of each corner of each triangle, asked of the vertices' homes.
std::vector<int> corner_owners(const Comm& comm, const MeshShare& share,
                               const std::vector<int>& owners) {
  struct Entry {
    VertexId id;
    std::int64_t owner;
  };
  const Blocks blocks(comm, share.vertex_count);
  Mail<Entry> entries;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    entries[blocks.home(share.vertices[i].id)].push_back({share.vertices[i].id, owners[i]});
  }
  std::vector<int> directory(blocks.size());
  for (const auto& [id, owner] : deliver(comm, std::move(entries))) {
    directory[id - blocks.begin()] = static_cast<int>(owner);
  }
  std::vector<VertexId> corners;
  corners.reserve(3 * share.triangles.size());
  for (const TriangleRecord& t : share.triangles)
    corners.insert(corners.end(), t.vertices.begin(), t.vertices.end());
  return ask(
      comm, corners, [&](VertexId id) { return blocks.home(id); },
      [&](VertexId id) { return directory[id - blocks.begin()]; });
}

/// The triangles with a corner that this rank owns.
std::vector<Located> first_ring(const Comm& comm, MeshShare& share,
                                const std::vector<int>& owners) {
  const std::vector<int> corners = corner_owners(comm, share, owners);
  Mail<Located> mail;
  std::vector<int> ranks;
  for (std::size_t t = 0; t < share.triangles.size(); ++t) {
    ranks.assign(&corners[3 * t], &corners[3 * t] + 3);
    post_once(mail, ranks, {share.triangles[t], {ranks[0], ranks[1], ranks[2]}});
  }
  share.triangles = std::vector<TriangleRecord>();
  return deliver(comm, std::move(mail));
}

/// Sends the triangles around each owned vertex to the owners of its neighbours.
void add_second_ring(const Comm& comm, std::vector<Located>& triangles) {
  std::unordered_map<VertexId, std::vector<int>> watchers;
  for (const auto& [triangle, owners] : triangles) {
    for (int k = 0; k < 3; ++k) {
      for (const int other : owners) {
        if (owners[k] == comm.rank() && other != comm.rank())
          watchers[triangle.vertices[k]].push_back(other);
      }
    }
  }
  Mail<Located> mail;
  std::vector<int> ranks;
  for (const Located& located : triangles) {
    ranks.clear();
    for (const VertexId id : located.triangle.vertices) {
      const auto found = watchers.find(id);
      if (found != watchers.end())
        ranks.insert(ranks.end(), found->second.begin(), found->second.end());
    }
    post_once(mail, ranks, located);
  }
  const std::vector<Located> more = deliver(comm, std::move(mail));
  triangles.reserve(triangles.size() + more.size());
  triangles.insert(triangles.end(), more.begin(), more.end());
  const auto id = [](const Located& located) { return located.triangle.id; };
  std::ranges::sort(triangles, {}, id);
  triangles.erase(std::ranges::unique(triangles, {}, id).begin(), triangles.end());
}

/// Numbers owned vertices as the triangles first meet them, so that loops over triangles stay in
/// cache.
IndexOf number_owned(const Comm& comm, const std::vector<Located>& triangles,
                     std::vector<Vertex>& owned) {
  IndexOf index;
  index.reserve(owned.size());
  const auto meet = [&](VertexId id) {
    index.try_emplace(id, static_cast<LocalIndex>(index.size()));
  };
  for (const auto& [triangle, owners] : triangles) {
    for (int k = 0; k < 3; ++k) {
      if (owners[k] == comm.rank()) meet(triangle.vertices[k]);
    }
  }
  for (const Vertex& vertex : owned) meet(vertex.id);
  std::vector<Vertex> ordered(owned.size());
  for (const Vertex& vertex : owned) ordered[index[vertex.id]] = vertex;
  owned = std::move(ordered);
  return index;
}

void link_neighbours(std::vector<Triangle>& triangles) {
  struct Side {
    LocalIndex low, high, triangle;
    int k;
  };
  std::vector<Side> sides;
  sides.reserve(3 * triangles.size());
  for (LocalIndex t = 0; t < std::ssize(triangles); ++t) {
    for (int k = 0; k < 3 && !triangles[t].is_segment(); ++k) {
      const LocalIndex a = triangles[t].vertices[k], b = triangles[t].vertices[(k + 1) % 3];
      sides.push_back({std::min(a, b), std::max(a, b), t, k});
    }
  }
  std::ranges::sort(sides, {}, [](const Side& s) { return std::tie(s.low, s.high); });
  for (std::size_t i = 1; i < sides.size(); ++i) {
    const Side &a = sides[i - 1], &b = sides[i];
    if (a.low != b.low || a.high != b.high) continue;
    triangles[a.triangle].neighbours[a.k] = b.triangle;
    triangles[b.triangle].neighbours[b.k] = a.triangle;
  }
}

}  // namespace

VertexRings rings_of(const LocalMesh& mesh) {
  VertexRings rings(mesh.owned_count);
  for (const Triangle& triangle : mesh.triangles) {
    for (const LocalIndex v : triangle.vertices) {
      for (const LocalIndex w : triangle.vertices) {
        if (mesh.owns(v) && w != v && std::ranges::count(rings[v], w) == 0) rings[v].push_back(w);
      }
    }
  }
  return rings;
}

LocalMesh distribute(const Comm& comm, MeshShare share, const std::vector<int>& owners) {
  std::vector<Located> triangles = first_ring(comm, share, owners);
  add_second_ring(comm, triangles);
  Mail<Vertex> mail;
  for (std::size_t i = 0; i < owners.size(); ++i) mail[owners[i]].push_back(share.vertices[i]);
  LocalMesh mesh{deliver(comm, std::move(mail)), {}, 0, {}, Halo(comm)};
  IndexOf index = number_owned(comm, triangles, mesh.vertices);
  mesh.owned_count = static_cast<LocalIndex>(mesh.vertices.size());
  for (LocalIndex i = 0; i < mesh.owned_count; ++i) mesh.addresses.push_back({comm.rank(), i});

  struct Wanted {
    VertexId id;
    std::int64_t owner;
  };
  std::vector<Wanted> wanted;
  mesh.triangles.reserve(triangles.size());
  for (const auto& [record, corner_ranks] : triangles) {
    Triangle& triangle = mesh.triangles.emplace_back();
    triangle.id = record.id;
    triangle.rest = record.rest;
    triangle.uv = record.uv;
    triangle.panel = static_cast<std::int32_t>(record.panel);
    for (int k = 0; k < 3; ++k) {
      const auto [entry, added] =
          index.try_emplace(record.vertices[k], static_cast<LocalIndex>(index.size()));
      if (added) wanted.push_back({record.vertices[k], corner_ranks[k]});
      triangle.vertices[k] = entry->second;
    }
  }
  triangles = std::vector<Located>();
  link_neighbours(mesh.triangles);

  std::vector<Ghost> ghosts;
  for (const Address& address : ask(
           comm, wanted, [](const Wanted& w) { return static_cast<int>(w.owner); },
           [&](const Wanted& w) { return Address{comm.rank(), index.at(w.id)}; })) {
    ghosts.push_back({static_cast<LocalIndex>(mesh.addresses.size()), address});
    mesh.addresses.push_back(address);
  }
  mesh.halo = Halo(comm, ghosts);
  mesh.vertices.resize(mesh.addresses.size());
  mesh.halo.update(mesh.vertices);
  return mesh;
}

}  // namespace weft
