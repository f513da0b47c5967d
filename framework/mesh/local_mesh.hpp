#pragma once

#include <array>
#include <vector>

#include "framework/mesh/mesh_share.hpp"
#include "framework/parallel/halo.hpp"

namespace weft {

/// A triangle of the local mesh, with its rest shape.
struct Triangle {
  TriangleId id = 0;
  std::array<LocalIndex, 3> vertices{};
  /// The triangle across the side from corner k to the next. Past the rim of the halo, as past the
  /// rim of the cloth, there is none. Over two triangles on one edge are paired off: first those
  /// that continue each other most flatly at rest, and then those with the lowest ids.
  std::array<LocalIndex, 3> neighbours{no_index, no_index, no_index};
  /// The unknown on each side, if it has one.
  std::array<LocalIndex, 3> edges{no_index, no_index, no_index};
  /// Which of a garment's panels it is in.
  std::int32_t panel = 0;
  /// Bit k is set if it lies in its cloth's region k.
  std::uint32_t regions = 0;
  CornerGroups groups = {};
  /// Bit k is set if it has the lowest id of the triangles at side k.
  std::uint8_t leading_sides = 0;
  std::array<Vec3, 3> rest;
  std::array<Vec2, 3> uv;

  /// Whether side k stands for its edge, so that a loop over such sides meets each edge once.
  bool leads(int k) const { return (leading_sides >> k & 1U) != 0; }
  double rest_area() const { return norm(cross(rest[1] - rest[0], rest[2] - rest[0])) / 2; }
  /// Returns which corner a vertex is, or 3 if it is none.
  int corner(LocalIndex vertex) const {
    return static_cast<int>(std::ranges::find(vertices, vertex) - vertices.begin());
  }
};

/// A straight piece between two vertices, of an object that is made of curves.
struct Segment {
  /// Segments and triangles take their ids from one sequence.
  TriangleId id = 0;
  std::array<LocalIndex, 2> vertices{};
  /// Its extra unknown, such as an angle of twist, if it has one.
  LocalIndex unknown = no_index;
  /// A number that its kind of object may use to group segments.
  std::int32_t part = 0;
  std::array<Vec3, 2> rest;
  /// At rest, the point one unit from the second end, along the first axis of its material frame.
  Vec3 director_tip;

  double rest_length() const { return norm(rest[1] - rest[0]); }
  Vec3 rest_director() const { return director_tip - rest[1]; }
};

/// The part of the mesh that one rank simulates: its own vertices, and two rings of triangles or
/// segments around them, which complete every stencil of an owned vertex.
///
/// Arrays by `LocalIndex` have the owned vertices first, then the owned extra unknowns, and then
/// the ghosts of both. An extra unknown is a number on an edge or a segment. It has a row of three
/// like a vertex and uses the first entry, so that one halo and one block matrix serve both.
struct LocalMesh {
  std::vector<Vertex> vertices;
  std::vector<Address> addresses;
  /// The numbers of owned rows, and of those among them that are vertices.
  LocalIndex owned_count = 0, owned_vertex_count = 0;
  /// In order of id, so that sums over them have the same bits on any rank count.
  std::vector<Triangle> triangles;
  std::vector<Segment> segments;
  Halo halo;

  /// The rows of a field on cells, which has the triangles first and then the segments.
  LocalIndex cell_count() const {
    return static_cast<LocalIndex>(triangles.size() + segments.size());
  }

  /// Calls `visit(cell)` for each triangle, and then for each segment.
  template <class Visit>
  void for_each_cell(Visit&& visit) const {
    for (const Triangle& triangle : triangles) visit(triangle);
    for (const Segment& segment : segments) visit(segment);
  }

  /// Calls `visit(unknown, end, end, place)` for each use of an extra unknown by a cell. The place
  /// is three times the cell's row, plus the number of the side.
  template <class Visit>
  void for_each_extra(Visit&& visit) const {
    std::size_t place = 0;
    for (const Triangle& t : triangles) {
      for (int k = 0; k < 3; ++k, ++place) {
        if (t.edges[k] != no_index)
          visit(t.edges[k], t.vertices[k], t.vertices[(k + 1) % 3], place);
      }
    }
    for (const Segment& s : segments) {
      if (s.unknown != no_index) visit(s.unknown, s.vertices[0], s.vertices[1], place);
      place += 3;
    }
  }

  bool owns(LocalIndex vertex) const { return vertex >= 0 && vertex < owned_count; }
  /// Whether this rank computes for a stencil: it owns one of the vertices.
  bool touches(std::span<const LocalIndex> stencil) const {
    return std::ranges::any_of(stencil, [&](LocalIndex v) { return owns(v); });
  }
  /// Whether this rank counts a triangle or a segment in sums: it owns the first corner.
  template <class Cell>
  bool counts(const Cell& cell) const {
    return owns(cell.vertices[0]);
  }
};

/// The neighbours of each owned vertex, in an order that is the same on any rank count.
using VertexRings = std::vector<std::vector<LocalIndex>>;
VertexRings rings_of(const LocalMesh& mesh);

/// Collective. Sends each vertex of the share to its rank in `owners`, and builds the halo.
LocalMesh distribute(const Comm& comm, MeshShare share, const std::vector<int>& owners);

}  // namespace weft
