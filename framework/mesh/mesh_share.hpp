#pragma once

#include <array>
#include <functional>
#include <vector>

#include "framework/geometry/mesh.hpp"
#include "framework/mesh/aliases.hpp"
#include "framework/mesh/grid.hpp"
#include "framework/mesh/stitching.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Ids from here on belong to extra unknowns; see `LocalMesh`.
inline constexpr VertexId first_extra_id = VertexId{1} << 62;

/// What is permanent about a vertex, or about an extra unknown.
struct Vertex {
  VertexId id = 0;
  /// Its starting position before placement. Except in a garment, that is also its rest position.
  Vec3 rest;
  std::int32_t object = 0;
  /// Which of `Model::motions` it follows, or -1 if it is free.
  std::int32_t motion = -1;

  bool is_extra() const { return id >= first_extra_id; }
};

/// A triangle by permanent ids. Its rest shape and texture coordinates belong to its corners, so a
/// vertex where two panels meet need not be split.
struct TriangleRecord {
  TriangleId id = 0;
  std::array<VertexId, 3> vertices{};
  std::array<Vec3, 3> rest;
  std::array<Vec2, 3> uv;
  /// Which of a garment's panels it is in.
  std::int64_t panel = 0;
  /// The bits stand for the names in `ClothSpec::groups`.
  CornerGroups groups = {};
};

/// A segment, as `Segment` describes it, by permanent ids.
struct SegmentRecord {
  TriangleId id = 0;
  std::array<VertexId, 2> vertices{};
  std::array<Vec3, 2> rest;
  Vec3 director_tip = {};
  std::int64_t part = 0;
};

/// One rank's share of a mesh that is not laid out for simulation. Each vertex, triangle and
/// segment is on exactly one rank, which may be any. The counts are over all ranks.
struct MeshShare {
  VertexId vertex_count = 0;
  TriangleId triangle_count = 0;
  std::vector<Vertex> vertices;
  std::vector<TriangleRecord> triangles;
  Stitching stitching = {};
  /// For a welded mesh, the new number of each of the file's vertices in this rank's `Blocks`.
  std::vector<VertexId> weld_map = {};
  /// The vertices that were joined to others. Each is on one rank, which may be any.
  std::vector<Alias> aliases = {};
  /// The mesh of one object has triangles, or segments, or neither.
  TriangleId segment_count = 0;
  std::vector<SegmentRecord> segments = {};
};

/// Gives a mesh in metres, z up. One rank calls it, once, and it may throw `InputError`.
using MeshSource = std::function<Mesh()>;
/// Collective. Gives this rank's share of a mesh that no rank need hold whole.
using SharedMeshSource = std::function<MeshShare(const Comm&)>;

/// Returns this rank's share of a grid, without communication.
MeshShare share_grid(const Comm& comm, const Grid& grid);

/// Collective. The first rank reads the mesh and deals it out.
MeshShare share_mesh(const Comm& comm, const MeshSource& source);

/// Collective. Distributes a whole mesh that the first rank has, in order of id.
MeshShare deal_out(const Comm& comm, MeshShare whole);

/// Returns this rank's share of a mesh of which every rank has a whole copy.
MeshShare share_replica(const Comm& comm, const Mesh& mesh);

/// Collective. Returns the starting positions of the three corners of each of this rank's
/// triangles.
std::vector<Vec3> corner_starts(const Comm& comm, const MeshShare& mesh);

/// Collective. Splits triangle t into 4t to 4t + 3. Vertices keep their ids, and midpoints follow
/// in order of (lower id, higher id).
MeshShare refine(const Comm& comm, MeshShare coarse);

/// Collective. Like `refine`, for a garment, whose vertices do not start at their rest positions.
MeshShare refine_garment(const Comm& comm, MeshShare coarse);

}  // namespace weft
