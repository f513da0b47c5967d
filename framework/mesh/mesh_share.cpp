#include "framework/mesh/mesh_share.hpp"

#include <algorithm>
#include <tuple>

#include "framework/geometry/place.hpp"
#include "framework/mesh/grid.hpp"
#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

struct EdgeKey {
  VertexId low, high;
  auto operator<=>(const EdgeKey&) const = default;
};

struct Midpoint {
  EdgeKey edge;
  TriangleId triangle;
  Vec3 rest;
};

/// The side from corner k to the next.
EdgeKey side(const TriangleRecord& triangle, int k) {
  const VertexId a = triangle.vertices[k], b = triangle.vertices[(k + 1) % 3];
  return {std::min(a, b), std::max(a, b)};
}

/// The midpoints of the edges whose lower vertex has its home here, in order.
std::vector<Midpoint> collect_midpoints(const Comm& comm, const MeshShare& mesh,
                                        const Blocks& blocks) {
  Mail<Midpoint> mail;
  for (const TriangleRecord& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3 rest = 0.5 * (t.rest[k] + t.rest[(k + 1) % 3]);
      mail[blocks.home(side(t, k).low)].push_back({side(t, k), t.id, rest});
    }
  }
  std::vector<Midpoint> midpoints = deliver(comm, std::move(mail));
  std::ranges::sort(midpoints, {}, [](const Midpoint& m) { return std::tie(m.edge, m.triangle); });
  midpoints.erase(std::ranges::unique(midpoints, {}, &Midpoint::edge).begin(), midpoints.end());
  return midpoints;
}

TriangleRecord record_of(const Mesh& mesh, TriangleId id) {
  return {id,
          mesh.triangles[id],
          corners_of(mesh.triangles, mesh.points, id),
          mesh.uv.empty() ? std::array<Vec2, 3>{} : mesh.uv[id],
          0,
          mesh.groups.empty() ? CornerGroups{} : mesh.groups[id]};
}

/// Collective. Sends each record to the home of its id.
template <class Record>
std::vector<Record> send_home(const Comm& comm, std::int64_t count, std::vector<Record> records) {
  if (comm.size() == 1) return records;
  const Blocks blocks(comm, count);
  Mail<Record> mail;
  for (const Record& record : records) mail[blocks.home(record.id)].push_back(record);
  records = std::vector<Record>();
  return deliver(comm, std::move(mail));
}

/// Collective. Sews the middle of each edge between two stitched vertices too, and then has each
/// stitch end on the half of its edge that it lies on. `ids` has the midpoints of this rank's
/// sides.
template <class MidpointsOf>
std::vector<EdgeStitch> refine_stitches(const Comm& comm, const MeshShare& coarse,
                                        std::span<const VertexId> ids, MidpointsOf midpoints_of) {
  const std::vector<EdgeStitch>& given = coarse.stitching.lasting;
  const auto of = [&](VertexId v) {
    return std::ranges::equal_range(given, v, {}, &EdgeStitch::vertex);
  };
  std::vector<EdgeStitch> added;
  for (std::size_t k = 0; k < ids.size(); ++k) {
    const EdgeKey edge = side(coarse.triangles[k / 3], static_cast<int>(k % 3));
    for (const EdgeStitch& first : of(edge.low)) {
      for (const EdgeStitch& second : of(edge.high)) {
        std::ranges::copy(stitches_between(first, second, ids[k]), std::back_inserter(added));
      }
    }
  }
  std::vector<EdgeStitch> all = given, fine;
  std::ranges::copy(all_gather(comm, std::move(added)), std::back_inserter(all));
  std::vector<EdgeKey> targets(all.size());
  std::ranges::transform(all, targets.begin(),
                         [](const EdgeStitch& s) { return EdgeKey{s.a, s.b}; });
  const std::vector<VertexId> middles = midpoints_of(targets);
  for (std::size_t k = 0; k < all.size(); ++k) {
    const auto [vertex, a, b, share] = all[k];
    if (middles[k] >= 0) {
      fine.push_back(share < 0.5 ? EdgeStitch{vertex, a, middles[k], 2 * share}
                                 : EdgeStitch{vertex, middles[k], b, 2 * share - 1});
    } else if (k < given.size()) {
      fine.push_back(all[k]);
    }
  }
  return tidied(std::move(fine));
}

void split(const TriangleRecord& parent, const VertexId* midpoints,
           std::vector<TriangleRecord>& out) {
  std::array<VertexId, 6> ids{};
  std::array<Vec3, 6> rest;
  std::array<Vec2, 6> uv;
  std::array<std::uint32_t, 6> groups{};
  for (int k = 0; k < 3; ++k) {
    const int next = (k + 1) % 3;
    ids[k] = parent.vertices[k];
    rest[k] = parent.rest[k];
    uv[k] = parent.uv[k];
    groups[k] = parent.groups[k];
    groups[3 + k] = parent.groups[k] & parent.groups[next];
    ids[3 + k] = midpoints[k];
    rest[3 + k] = 0.5 * (parent.rest[k] + parent.rest[next]);
    uv[3 + k] = {(parent.uv[k].x + parent.uv[next].x) / 2,
                 (parent.uv[k].y + parent.uv[next].y) / 2};
  }
  TriangleId id = 4 * parent.id;
  for (const auto [a, b, c] : {std::array{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}}) {
    out.push_back({id++,
                   {ids[a], ids[b], ids[c]},
                   {rest[a], rest[b], rest[c]},
                   {uv[a], uv[b], uv[c]},
                   parent.panel,
                   {groups[a], groups[b], groups[c]}});
  }
}

}  // namespace

MeshShare share_grid(const Comm& comm, const Grid& grid) {
  const std::int64_t nx = grid.nx, across = cells_across(grid);
  MeshShare mesh{nx * grid.ny, 2 * across * (grid.ny - 1), {}, {}};
  const Blocks vertices(comm, mesh.vertex_count), triangles(comm, mesh.triangle_count);
  mesh.vertices.reserve(vertices.size());
  mesh.triangles.reserve(triangles.size());
  for (VertexId id = vertices.begin(); id < vertices.end(); ++id)
    mesh.vertices.push_back({id, grid_point(grid, id % nx, id / nx)});
  for (TriangleId id = triangles.begin(); id < triangles.end(); ++id) {
    const std::int64_t i = id / 2 % across, j = id / 2 / across;
    const std::array<std::array<std::int64_t, 2>, 4> cell{
        {{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}}};
    TriangleRecord& triangle = mesh.triangles.emplace_back();
    triangle.id = id;
    for (int k = 0; k < 3; ++k) {
      const auto [column, row] =
          cell[((grid.parallel_diagonals ? 0 : (i + j) % 2) + 2 * (id % 2) + k) % 4];
      triangle.vertices[k] = column % nx + nx * row;
      triangle.rest[k] = grid_point(grid, column % nx, row);
      triangle.uv[k] = grid_uv(grid, column, row);
    }
  }
  return mesh;
}

MeshShare share_mesh(const Comm& comm, const MeshSource& source) {
  MeshShare whole;
  stoppably(comm, "reading a mesh", [&] {
    if (comm.is_root()) whole = share_replica(Comm::self(), source());
  });
  return deal_out(comm, std::move(whole));
}

MeshShare deal_out(const Comm& comm, MeshShare whole) {
  whole.vertex_count = comm.max<std::int64_t>(std::ssize(whole.vertices));
  whole.triangle_count = comm.max<std::int64_t>(std::ssize(whole.triangles));
  whole.vertices = send_home(comm, whole.vertex_count, std::move(whole.vertices));
  whole.triangles = send_home(comm, whole.triangle_count, std::move(whole.triangles));
  whole.segment_count = comm.max<std::int64_t>(std::ssize(whole.segments));
  whole.segments = send_home(comm, whole.segment_count, std::move(whole.segments));
  comm.broadcast(whole.stitching.stitches);
  comm.broadcast(whole.stitching.tacks);
  return whole;
}

MeshShare share_replica(const Comm& comm, const Mesh& mesh) {
  MeshShare share{std::ssize(mesh.points), std::ssize(mesh.triangles), {}, {}};
  const Blocks vertices(comm, share.vertex_count), triangles(comm, share.triangle_count);
  for (VertexId id = vertices.begin(); id < vertices.end(); ++id)
    share.vertices.push_back({id, mesh.points[id]});
  for (TriangleId id = triangles.begin(); id < triangles.end(); ++id)
    share.triangles.push_back(record_of(mesh, id));
  return share;
}

std::vector<Vec3> corner_starts(const Comm& comm, const MeshShare& mesh) {
  std::vector<Vertex> vertices = send_home(comm, mesh.vertex_count, mesh.vertices);
  std::ranges::sort(vertices, {}, &Vertex::id);
  const Blocks blocks(comm, mesh.vertex_count);
  std::vector<VertexId> corners;
  for (const TriangleRecord& t : mesh.triangles)
    corners.insert(corners.end(), t.vertices.begin(), t.vertices.end());
  return ask(
      comm, corners, [&](VertexId id) { return blocks.home(id); },
      [&](VertexId id) { return vertices[id - blocks.begin()].rest; });
}

MeshShare refine_garment(const Comm& comm, MeshShare coarse) {
  // The same mesh with its start for a rest shape has the same numbers.
  MeshShare worn = coarse;
  const std::vector<Vec3> starts = corner_starts(comm, worn);
  for (std::size_t k = 0; k < starts.size(); ++k) worn.triangles[k / 3].rest[k % 3] = starts[k];
  MeshShare fine = refine(comm, std::move(coarse));
  fine.vertices = refine(comm, std::move(worn)).vertices;
  return fine;
}

MeshShare refine(const Comm& comm, MeshShare coarse) {
  const Blocks blocks(comm, coarse.vertex_count);
  const std::vector<Midpoint> midpoints = collect_midpoints(comm, coarse, blocks);
  const VertexId first = coarse.vertex_count + comm.sum_before(std::ssize(midpoints));

  stop_if_asked(comm);

  std::vector<EdgeKey> sides;
  for (const TriangleRecord& t : coarse.triangles)
    sides.insert(sides.end(), {side(t, 0), side(t, 1), side(t, 2)});
  const auto midpoints_of = [&](const std::vector<EdgeKey>& edges) {
    return ask(
        comm, edges, [&](const EdgeKey& edge) { return blocks.home(edge.low); },
        [&](const EdgeKey& edge) -> VertexId {
          const auto found = std::ranges::lower_bound(midpoints, edge, {}, &Midpoint::edge);
          return found != midpoints.end() && found->edge == edge
                     ? first + (found - midpoints.begin())
                     : -1;
        });
  };
  const std::vector<VertexId> ids = midpoints_of(sides);
  stop_if_asked(comm);

  MeshShare fine{coarse.vertex_count + comm.sum<std::int64_t>(std::ssize(midpoints)),
                 4 * coarse.triangle_count,
                 std::move(coarse.vertices),
                 {}};
  fine.aliases = std::move(coarse.aliases);
  if (!coarse.stitching.lasting.empty())
    fine.stitching.lasting = refine_stitches(comm, coarse, ids, midpoints_of);
  for (VertexId k = 0; k < std::ssize(midpoints); ++k)
    fine.vertices.push_back({first + k, midpoints[k].rest});
  fine.triangles.reserve(4 * coarse.triangles.size());
  for (std::size_t t = 0; t < coarse.triangles.size(); ++t)
    split(coarse.triangles[t], &ids[3 * t], fine.triangles);
  return fine;
}

}  // namespace weft
