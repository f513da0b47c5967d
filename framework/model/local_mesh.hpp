#pragma once

#include <array>
#include <vector>

#include "framework/model/mesh_share.hpp"
#include "framework/parallel/halo.hpp"

namespace weft {

/// A segment of hair is kept as one too, with its second vertex repeated. Its third rest corner is
/// a unit step from the second, along the first axis of its material frame.
struct Triangle {
  TriangleId id = 0;
  std::array<LocalIndex, 3> vertices{};
  /// The triangle across the side from corner k to the next. Past the rim of the halo, as past the
  /// rim of the cloth, there is none.
  std::array<LocalIndex, 3> neighbours{no_index, no_index, no_index};
  /// The unknown on each side, if it has one.
  std::array<LocalIndex, 3> edges{no_index, no_index, no_index};
  /// Which of a garment's panels it is in, or on which sides of the partings.
  std::int32_t panel = 0;
  std::array<Vec3, 3> rest;
  std::array<Vec2, 3> uv;

  bool is_segment() const { return vertices[1] == vertices[2]; }
  double rest_area() const { return norm(cross(rest[1] - rest[0], rest[2] - rest[0])) / 2; }
  /// Which corner a vertex is, or 3.
  int corner(LocalIndex vertex) const {
    return static_cast<int>(std::ranges::find(vertices, vertex) - vertices.begin());
  }
};

/// The part of the cloth that one rank simulates: its own vertices, and two rings of triangles
/// around them, which complete every stencil of an owned vertex.
struct LocalMesh {
  /// Owned vertices come first, then ghosts.
  std::vector<Vertex> vertices;
  std::vector<Address> addresses;
  LocalIndex owned_count = 0;
  /// In order of id, so that sums over them have the same bits on any rank count.
  std::vector<Triangle> triangles;
  Halo halo;

  bool owns(LocalIndex vertex) const { return vertex >= 0 && vertex < owned_count; }
  /// Whether this rank computes for a stencil: it owns one of the vertices.
  bool touches(std::span<const LocalIndex> stencil) const {
    return std::ranges::any_of(stencil, [&](LocalIndex v) { return owns(v); });
  }
  /// Whether this rank counts a triangle in sums: it owns the first corner.
  bool counts(const Triangle& triangle) const { return owns(triangle.vertices[0]); }
};

/// The neighbours of each owned vertex, in an order that is the same on any rank count.
using VertexRings = std::vector<std::vector<LocalIndex>>;
VertexRings rings_of(const LocalMesh& mesh);

/// Collective. Sends each vertex of the share to its rank in `owners`, and builds the halo.
LocalMesh distribute(const Comm& comm, MeshShare share, const std::vector<int>& owners);

}  // namespace weft
