#include "framework/mesh/local_mesh.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "framework/mesh/front_order.hpp"
#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/id_route.hpp"

namespace weft {
namespace {

/// A triangle or a segment, with the rank that owns each corner.
template <class Record>
struct Located {
  Record cell;
  std::array<int, std::tuple_size_v<decltype(Record::vertices)>> owners;
};

using IndexOf = std::unordered_map<VertexId, LocalIndex>;

template <class Record>
void post_once(Mail<Located<Record>>& mail, std::vector<int>& ranks,
               const Located<Record>& located) {
  std::ranges::sort(ranks);
  ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
  for (const int rank : ranks) mail[rank].push_back(located);
}

/// For this rank's `Blocks` of the vertices, the rank that is to own each.
std::vector<int> owner_directory(const Comm& comm, const MeshShare& share,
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
  return directory;
}

/// The cells with a corner that this rank owns.
template <class Record>
std::vector<Located<Record>> first_ring(const Comm& comm, std::vector<Record> cells,
                                        const Blocks& blocks, const std::vector<int>& directory) {
  std::vector<VertexId> corners;
  for (const Record& cell : cells)
    corners.insert(corners.end(), cell.vertices.begin(), cell.vertices.end());
  const std::vector<int> owners = look_up(comm, blocks, directory, corners);
  Mail<Located<Record>> mail;
  std::vector<int> ranks;
  for (auto next = owners.begin(); const Record& cell : cells) {
    Located<Record> located{cell, {}};
    for (int& owner : located.owners) owner = *next++;
    ranks.assign(located.owners.begin(), located.owners.end());
    post_once(mail, ranks, located);
  }
  cells = std::vector<Record>();
  return deliver(comm, std::move(mail));
}

/// Sends the cells around each owned vertex to the owners of its neighbours.
template <class Record>
void add_second_ring(const Comm& comm, std::vector<Located<Record>>& cells) {
  std::unordered_map<VertexId, std::vector<int>> watchers;
  for (const auto& [cell, owners] : cells) {
    for (std::size_t k = 0; k < owners.size(); ++k) {
      for (const int other : owners) {
        if (owners[k] == comm.rank() && other != comm.rank())
          watchers[cell.vertices[k]].push_back(other);
      }
    }
  }
  Mail<Located<Record>> mail;
  std::vector<int> ranks;
  for (const Located<Record>& located : cells) {
    ranks.clear();
    for (const VertexId id : located.cell.vertices) {
      const auto found = watchers.find(id);
      if (found != watchers.end())
        ranks.insert(ranks.end(), found->second.begin(), found->second.end());
    }
    post_once(mail, ranks, located);
  }
  const std::vector<Located<Record>> more = deliver(comm, std::move(mail));
  cells.reserve(cells.size() + more.size());
  cells.insert(cells.end(), more.begin(), more.end());
  const auto id = [](const Located<Record>& located) { return located.cell.id; };
  std::ranges::sort(cells, {}, id);
  cells.erase(std::ranges::unique(cells, {}, id).begin(), cells.end());
}

/// Gives out local indices in the order in which the cells meet the vertices, so that loops over
/// cells stay in cache.
struct Numbering {
  struct Wanted {
    VertexId id;
    std::int64_t owner;
  };

  IndexOf index;
  /// The ghosts, in order of index.
  std::vector<Wanted> wanted;

  template <class Record>
  void meet_owned(const std::vector<Located<Record>>& cells, int rank) {
    for (const auto& [cell, owners] : cells) {
      for (std::size_t k = 0; k < owners.size(); ++k) {
        if (owners[k] == rank) meet(cell.vertices[k]);
      }
    }
  }

  /// Renumbers the owned vertices of the triangles, in case the triangles come in a scattered
  /// order. No other vertex may have been met yet.
  void put_in_fronts(const std::vector<Located<TriangleRecord>>& triangles, int rank) {
    std::vector<VertexLink> links;
    for (const auto& [cell, owners] : triangles) {
      for (int k = 0; k < 3; ++k) {
        if (const int next = (k + 1) % 3; owners[k] == rank && owners[next] == rank)
          links.emplace_back(index.at(cell.vertices[k]), index.at(cell.vertices[next]));
      }
    }
    const std::vector<LocalIndex> numbers =
        number_in_fronts(static_cast<LocalIndex>(index.size()), std::move(links));
    for (auto& [id, number] : index) number = numbers[number];
  }

  bool meet(VertexId id) {
    return index.try_emplace(id, static_cast<LocalIndex>(index.size())).second;
  }

  /// Call it once all owned vertices have been met.
  template <class Record>
  auto corners(const Located<Record>& located) {
    std::array<LocalIndex, std::tuple_size_v<decltype(Record::vertices)>> local{};
    for (std::size_t k = 0; k < local.size(); ++k) {
      const VertexId id = located.cell.vertices[k];
      if (meet(id)) wanted.push_back({id, located.owners[k]});
      local[k] = index[id];
    }
    return local;
  }
};

struct LocalSide {
  LocalIndex low, high, triangle;
  int k;
};

/// The cosine of the angle at rest between two triangles on one edge, which is -1 where they are
/// flat. It is 2 if they are of different panels.
double fold_between(const std::vector<Triangle>& triangles, const LocalSide& first,
                    const LocalSide& second) {
  const auto corners = [&](const LocalSide& side) {
    const Triangle& t = triangles[side.triangle];
    return std::array{t.rest[t.corner(side.low)], t.rest[t.corner(side.high)],
                      t.rest[(side.k + 2) % 3]};
  };
  const auto [a, b, c] = corners(first);
  const auto [p, q, r] = corners(second);
  if (a != p || b != q) return 2;
  return dot(normalized(cross(b - a, c - a)), normalized(cross(b - a, r - a)));
}

/// Makes neighbours of the triangles on one edge, two at a time.
void pair_off(std::span<const LocalSide> sides, std::vector<Triangle>& triangles) {
  // Only the first few are compared, so that a bad mesh takes no quadratic time.
  const std::size_t count = std::min<std::size_t>(sides.size(), 16);
  const auto across = [&](std::size_t i) -> LocalIndex& {
    return triangles[sides[i].triangle].neighbours[sides[i].k];
  };
  for (std::size_t round = 0; round < count / 2; ++round) {
    std::tuple<double, std::size_t, std::size_t> best{HUGE_VAL, 0, 1};
    for (std::size_t i = 0; i < count && count > 2; ++i) {
      for (std::size_t j = i + 1; j < count; ++j) {
        if (across(i) == no_index && across(j) == no_index)
          best = std::min(best, {fold_between(triangles, sides[i], sides[j]), i, j});
      }
    }
    const auto [fold, i, j] = best;
    across(i) = sides[j].triangle;
    across(j) = sides[i].triangle;
  }
}

void link_neighbours(std::vector<Triangle>& triangles) {
  std::vector<LocalSide> sides;
  sides.reserve(3 * triangles.size());
  for (LocalIndex t = 0; t < std::ssize(triangles); ++t) {
    for (int k = 0; k < 3; ++k) {
      const LocalIndex a = triangles[t].vertices[k], b = triangles[t].vertices[(k + 1) % 3];
      sides.push_back({std::min(a, b), std::max(a, b), t, k});
    }
  }
  std::ranges::sort(sides, {},
                    [](const LocalSide& s) { return std::tie(s.low, s.high, s.triangle); });
  for (auto first = sides.begin(); first != sides.end();) {
    const auto end = std::find_if(first, sides.end(), [&](const LocalSide& s) {
      return s.low != first->low || s.high != first->high;
    });
    triangles[first->triangle].leading_sides |= 1U << first->k;
    pair_off({first, end}, triangles);
    first = end;
  }
}

}  // namespace

VertexRings rings_of(const LocalMesh& mesh) {
  VertexRings rings(mesh.owned_count);
  mesh.for_each_cell([&](const auto& cell) {
    for (const LocalIndex v : cell.vertices) {
      for (const LocalIndex w : cell.vertices) {
        if (mesh.owns(v) && w != v && std::ranges::count(rings[v], w) == 0) rings[v].push_back(w);
      }
    }
  });
  return rings;
}

LocalMesh distribute(const Comm& comm, MeshShare share, const std::vector<int>& owners) {
  const Blocks blocks(comm, share.vertex_count);
  const std::vector<int> directory = owner_directory(comm, share, owners);
  auto triangles = first_ring(comm, std::move(share.triangles), blocks, directory);
  auto segments = first_ring(comm, std::move(share.segments), blocks, directory);
  add_second_ring(comm, triangles);
  add_second_ring(comm, segments);

  Mail<Vertex> mail;
  for (std::size_t i = 0; i < owners.size(); ++i) mail[owners[i]].push_back(share.vertices[i]);
  const std::vector<Vertex> owned = deliver(comm, std::move(mail));
  const auto count = static_cast<LocalIndex>(owned.size());
  LocalMesh mesh{std::vector<Vertex>(count), {}, count, count, {}, {}, Halo(comm)};
  Numbering numbering;
  numbering.index.reserve(count);
  numbering.meet_owned(triangles, comm.rank());
  numbering.put_in_fronts(triangles, comm.rank());
  numbering.meet_owned(segments, comm.rank());
  for (const Vertex& vertex : owned) {
    numbering.meet(vertex.id);
    mesh.vertices[numbering.index[vertex.id]] = vertex;
  }
  for (LocalIndex i = 0; i < count; ++i) mesh.addresses.push_back({comm.rank(), i});

  mesh.triangles.reserve(triangles.size());
  for (const auto& located : triangles) {
    const TriangleRecord& t = located.cell;
    mesh.triangles.push_back({.id = t.id,
                              .vertices = numbering.corners(located),
                              .panel = static_cast<std::int32_t>(t.panel),
                              .groups = t.groups,
                              .rest = t.rest,
                              .uv = t.uv});
  }
  for (const auto& located : segments) {
    const SegmentRecord& s = located.cell;
    mesh.segments.push_back({s.id, numbering.corners(located), no_index,
                             static_cast<std::int32_t>(s.part), s.rest, s.director_tip});
  }
  triangles = decltype(triangles)();
  link_neighbours(mesh.triangles);

  std::vector<Ghost> ghosts;
  for (const Address& address : ask(
           comm, numbering.wanted, [](const auto& w) { return static_cast<int>(w.owner); },
           [&](const auto& w) { return Address{comm.rank(), numbering.index.at(w.id)}; })) {
    ghosts.push_back({static_cast<LocalIndex>(mesh.addresses.size()), address});
    mesh.addresses.push_back(address);
  }
  mesh.halo = Halo(comm, ghosts);
  mesh.vertices.resize(mesh.addresses.size());
  mesh.halo.update(mesh.vertices);
  return mesh;
}

}  // namespace weft
