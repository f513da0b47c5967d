#pragma once

#include <array>
#include <vector>

#include "framework/model/aliases.hpp"
#include "framework/model/scene.hpp"
#include "framework/model/seams.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Ids from here on are of edge unknowns.
inline constexpr VertexId first_edge_id = VertexId{1} << 62;

/// What is permanent about a vertex. An unknown on an edge is kept as a vertex too, with no mass
/// and its value in x, so that halos, fields and solvers need no second kind.
struct Vertex {
  VertexId id = 0;
  /// Where it starts, before placement. That is its rest position too, but in a garment.
  Vec3 rest;
  std::int32_t object = 0;
  /// Which of `Model::motions` it follows, or -1 if it is free.
  std::int32_t motion = -1;

  bool is_edge() const { return id >= first_edge_id; }
};

/// The rest shape and the texture belong to corners, so neither splits vertices at a seam.
struct TriangleRecord {
  TriangleId id = 0;
  std::array<VertexId, 3> vertices{};
  std::array<Vec3, 3> rest;
  std::array<Vec2, 3> uv;
  /// Which of a garment's panels it is in.
  std::int64_t panel = 0;
};

/// One rank's share of a mesh that is not laid out for simulation. Each vertex and each triangle
/// is on exactly one rank, which may be any.
struct MeshShare {
  VertexId vertex_count = 0;
  TriangleId triangle_count = 0;
  std::vector<Vertex> vertices;
  std::vector<TriangleRecord> triangles;
  OpenSeams seams = {};
  /// If it was welded: for this rank's `Blocks` of the file's vertices, the numbers that they got.
  std::vector<VertexId> weld_map = {};
  /// Where split seams were joined. Each is on one rank, which may be any.
  std::vector<Alias> aliases = {};
};

/// Each rank makes its own share.
MeshShare share_grid(const Comm& comm, const Grid& grid);

/// Collective. The first rank reads the mesh and deals it out.
MeshShare share_mesh(const Comm& comm, const MeshSource& source);

/// Collective. Deals out what the first rank has, with ids in order.
MeshShare deal_out(const Comm& comm, MeshShare whole);

/// This rank's share of a mesh that every rank has.
MeshShare share_replica(const Comm& comm, const Mesh& mesh);

/// Collective. Where the corners of this rank's triangles start, three to each.
std::vector<Vec3> corner_starts(const Comm& comm, const MeshShare& mesh);

/// Collective. Splits triangle t into 4t to 4t + 3. Vertices keep their ids, and midpoints follow
/// in order of (lower id, higher id).
MeshShare refine(const Comm& comm, MeshShare coarse);

/// Collective. The same for a garment, whose vertices do not start at their rest positions.
MeshShare refine_garment(const Comm& comm, MeshShare coarse);

}  // namespace weft
