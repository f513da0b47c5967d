#include "io/meshes/split_seams.hpp"

#include <algorithm>
#include <numeric>

#include "framework/model/selection.hpp"
#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/id_route.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/meshes/cell_hash.hpp"
#include "io/meshes/mesh_faults.hpp"

namespace weft {
namespace {

// The two sides of a seam are apart by no more than this share of their triangles' sizes. The lips
// of a slit that weft has cut are further apart than that.
constexpr double widest_share = 0.02;
// Two triangles lie flat on each other if the angle between them is under about two degrees.
constexpr double flat_cosine = 0.9994;

/// Two vertices, of which the first decides the rank that deals with them.
using Link = std::array<VertexId, 2>;

Link side_of(const TriangleRecord& triangle, int k) {
  const auto [low, high] = std::minmax(triangle.vertices[k], triangle.vertices[(k + 1) % 3]);
  return {low, high};
}

/// Collective. Sends each record to the home of its first entry, and sorts what arrives.
template <class Record>
std::vector<Record> sorted_at_homes(const Comm& comm, const Blocks& blocks,
                                    const std::vector<Record>& records) {
  Mail<Record> mail;
  for (const Record& record : records) mail[blocks.home(record[0])].push_back(record);
  std::vector<Record> arrived = deliver(comm, std::move(mail));
  std::ranges::sort(arrived);
  return arrived;
}

struct BorderEdge {
  Link vertices;
  std::array<Vec3, 2> ends;
  /// The unit vector in its triangle's plane that points from the edge into the triangle.
  Vec3 inward;
  /// How far another edge's ends may be from its own.
  double reach;

  Vec3 middle() const { return 0.5 * (ends[0] + ends[1]); }
};

/// Collective. The sides of this rank's triangles that no other triangle has.
std::vector<BorderEdge> border_edges(const Comm& comm, const Blocks& blocks,
                                     const MeshShare& mesh) {
  std::vector<Link> sides;
  for (const TriangleRecord& t : mesh.triangles)
    sides.insert(sides.end(), {side_of(t, 0), side_of(t, 1), side_of(t, 2)});
  const std::vector<Link> all = sorted_at_homes(comm, blocks, sides);
  const std::vector<std::size_t> sharers = ask(
      comm, sides, [&](const Link& side) { return blocks.home(side[0]); },
      [&](const Link& side) { return std::ranges::equal_range(all, side).size(); });
  std::vector<BorderEdge> edges;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (sharers[side] > 1) continue;
    const TriangleRecord& t = mesh.triangles[side / 3];
    const std::size_t from = side % 3, to = (side + 1) % 3;
    const Vec3 along = t.rest[to] - t.rest[from], tip = t.rest[(side + 2) % 3] - t.rest[from],
               height = tip - dot(tip, along) / squared_norm(along) * along;
    edges.push_back({{t.vertices[from], t.vertices[to]},
                     {t.rest[from], t.rest[to]},
                     normalized(height),
                     std::min(widest_seam, widest_share * std::min(norm(along), norm(height)))});
  }
  return edges;
}

/// If two edges are the sides of a seam, links each end of the first to its end of the second.
void link_if_seam(const BorderEdge& a, const BorderEdge& b, std::vector<Link>& links) {
  // This passes over an edge that is compared with itself, too.
  if (dot(a.inward, b.inward) > flat_cosine) return;
  const double reach = std::min(a.reach, b.reach);
  for (const int first : {0, 1}) {
    if (norm(a.ends[0] - b.ends[first]) > reach || norm(a.ends[1] - b.ends[1 - first]) > reach)
      continue;
    links.insert(links.end(),
                 {{a.vertices[0], b.vertices[first]}, {a.vertices[1], b.vertices[1 - first]}});
  }
}

/// Collective. The pairs of vertices that seams join. Each is found in both orders, on some rank.
std::vector<Link> seam_links(const Comm& comm, const std::vector<BorderEdge>& edges) {
  struct Visitor {
    CellHash::Cell cell;
    BorderEdge edge;
  };
  Box box;
  double reach = 0;
  for (const BorderEdge& edge : edges) {
    box.add(edge.middle());
    reach = std::max(reach, edge.reach);
  }
  box = box_over_ranks(comm, box);
  const CellHash cells(comm, box.low, std::max(comm.max(reach), 1e-12 * norm(box.size())));
  Mail<Visitor> mail;
  for (const BorderEdge& edge : edges)
    cells.for_each_near(edge.middle(), [&](const CellHash::Cell& cell) {
      mail[cells.home(cell)].push_back({cell, edge});
    });
  std::vector<Visitor> visitors = deliver(comm, std::move(mail));
  std::ranges::sort(visitors, {}, &Visitor::cell);
  std::vector<Link> links;
  for (const auto& [cell, edge] : visitors) {
    if (cells.cell_of(edge.middle()) != cell) continue;
    for (const Visitor& other : std::ranges::equal_range(visitors, cell, {}, &Visitor::cell))
      link_if_seam(edge, other.edge, links);
  }
  return links;
}

/// Collective. For each vertex of this rank's block, the lowest that links connect it to.
std::vector<VertexId> lowest_connected(const Comm& comm, const Blocks& blocks,
                                       std::vector<Link> links) {
  links = sorted_at_homes(comm, blocks, links);
  std::vector<VertexId> lowest(blocks.size()), far_ends(links.size());
  std::iota(lowest.begin(), lowest.end(), blocks.begin());
  std::ranges::transform(links, far_ends.begin(), [](const Link& link) { return link[1]; });
  for (bool is_changed = true; comm.any(is_changed);) {
    is_changed = false;
    const std::vector<VertexId> offers = look_up(comm, blocks, lowest, far_ends);
    for (std::size_t k = 0; k < links.size(); ++k) {
      VertexId& known = lowest[links[k][0] - blocks.begin()];
      is_changed |= offers[k] < known;
      known = std::min(known, offers[k]);
    }
  }
  return lowest;
}

/// Collective. This rank's triangles, with each corner moved to the vertex that `originals` gives.
std::vector<TriangleRecord> joined_triangles(const Comm& comm, const Blocks& blocks,
                                             const MeshShare& mesh,
                                             const std::vector<VertexId>& originals) {
  std::vector<TriangleRecord> triangles = mesh.triangles;
  std::vector<VertexId> corners;
  for (const TriangleRecord& t : triangles)
    corners.insert(corners.end(), t.vertices.begin(), t.vertices.end());
  const std::vector<Vertex> targets = look_up(comm, blocks, mesh.vertices, originals);
  for (std::size_t k = 0; const Vertex& vertex : look_up(comm, blocks, targets, corners)) {
    triangles[k / 3].vertices[k % 3] = vertex.id;
    triangles[k / 3].rest[k % 3] = vertex.rest;
    ++k;
  }
  return triangles;
}

/// Collective. Flags, in this rank's block, the corners of each triangle that is crushed or
/// repeated.
std::vector<std::uint8_t> unsound_vertices(const Comm& comm, const Blocks& blocks,
                                           const std::vector<TriangleRecord>& triangles) {
  Mail<VertexId> unsound;
  const auto flag = [&](std::span<const VertexId> vertices) {
    for (const VertexId v : vertices) unsound[blocks.home(v)].push_back(v);
  };
  // The two ends of a side, and then the corner across from it.
  std::vector<std::array<VertexId, 3>> sides;
  for (const TriangleRecord& t : triangles) {
    if (std::apply(is_degenerate, t.rest)) flag(t.vertices);
    for (int k = 0; k < 3; ++k)
      sides.push_back({side_of(t, k)[0], side_of(t, k)[1], t.vertices[(k + 2) % 3]});
  }
  sides = sorted_at_homes(comm, blocks, sides);
  for (std::size_t k = 1; k < sides.size(); ++k) {
    if (sides[k] == sides[k - 1]) flag(sides[k]);
  }
  std::vector<std::uint8_t> flags(blocks.size());
  for (const VertexId v : deliver(comm, std::move(unsound))) flags[v - blocks.begin()] = 1;
  return flags;
}

}  // namespace

std::optional<VertexId> join_split_seams(const Comm& comm, MeshShare& mesh,
                                         std::span<const VertexId> stitched) {
  const Blocks blocks(comm, mesh.vertex_count);
  std::vector<BorderEdge> edges = border_edges(comm, blocks, mesh);
  std::erase_if(edges, [&](const BorderEdge& edge) {
    return std::ranges::any_of(edge.vertices,
                               [&](VertexId v) { return std::ranges::binary_search(stitched, v); });
  });
  stop_if_asked(comm);
  // A closed surface has no border.
  if (!comm.any(!edges.empty())) return std::nullopt;
  std::vector<Link> links = seam_links(comm, edges);
  if (!comm.any(!links.empty())) return std::nullopt;
  std::vector<VertexId> originals = lowest_connected(comm, blocks, std::move(links));

  VertexId first_left_out = mesh.vertex_count;
  for (;;) {
    stop_if_asked(comm);
    std::vector<TriangleRecord> triangles = joined_triangles(comm, blocks, mesh, originals);
    const std::vector<std::uint8_t> is_unsound =
        look_up(comm, blocks, unsound_vertices(comm, blocks, triangles), originals);
    bool has_parted = false;
    for (VertexId v = blocks.begin(); v < blocks.end(); ++v) {
      if (is_unsound[v - blocks.begin()] == 0 || originals[v - blocks.begin()] == v) continue;
      originals[v - blocks.begin()] = v;
      first_left_out = std::min(first_left_out, v);
      has_parted = true;
    }
    if (comm.any(has_parted)) continue;
    mesh.triangles = std::move(triangles);
    break;
  }
  for (VertexId v = blocks.begin(); v < blocks.end(); ++v) {
    if (const VertexId original = originals[v - blocks.begin()]; original != v)
      mesh.aliases.push_back({v, original});
  }
  first_left_out = comm.min(first_left_out);
  return first_left_out < mesh.vertex_count ? std::optional(first_left_out) : std::nullopt;
}

}  // namespace weft
