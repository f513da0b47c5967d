#pragma once

#include <string>
#include <vector>

#include "framework/model/local_mesh.hpp"
#include "framework/model/scene.hpp"
#include "framework/parallel/sum.hpp"

namespace weft {

/// A copy of a cloth, or an obstacle.
struct Object {
  enum class Kind { cloth, mesh, capsule, plane };

  std::string name;
  Kind kind = Kind::cloth;
  /// Which of the scene's cloths, or of its obstacles.
  int spec = 0;
  Transform placement;
  double friction = 0;
  /// How far its surface lies from its primitives.
  double radius = 0;
  VertexId first_vertex = 0, vertex_count = 0;
  TriangleId first_triangle = 0, triangle_count = 0;
};

/// Everything about a simulation that does not change from step to step, as one rank sees it.
/// Arrays by `LocalIndex` hold owned vertices, then ghosts, then the vertices of all obstacles.
/// A sphere has one vertex, a capsule has two, and a plane has three that span it.
struct Model {
  Comm comm;
  Scene scene;
  /// Cloth first.
  std::vector<Object> objects;
  /// Of pins, in scene order, and then of all else that is driven.
  std::vector<Motion> motions;
  int pin_count = 0;
  /// Of all the cloth, on all ranks.
  VertexId cloth_vertex_count = 0;
  TriangleId cloth_triangle_count = 0;

  /// Its `vertices` end with the obstacles'; its `addresses` and `triangles` are the cloth's alone.
  LocalMesh mesh;
  std::vector<std::array<LocalIndex, 3>> obstacle_triangles;
  /// In kg, and 0 for an obstacle, an edge unknown or a vertex of no triangle.
  std::vector<double> mass;

  LocalIndex owned_count() const { return mesh.owned_count; }
  LocalIndex first_obstacle_vertex() const {
    return static_cast<LocalIndex>(mesh.addresses.size());
  }
  LocalIndex vertex_count() const { return static_cast<LocalIndex>(mesh.vertices.size()); }
  /// Where an obstacle's vertices begin.
  LocalIndex first_local(const Object& obstacle) const {
    return first_obstacle_vertex() +
           static_cast<LocalIndex>(obstacle.first_vertex - cloth_vertex_count);
  }
  const Object& object_of(LocalIndex vertex) const { return objects[mesh.vertices[vertex].object]; }
  /// Of a cloth vertex.
  const Fabric& fabric_of(LocalIndex vertex) const {
    return scene.cloths[object_of(vertex).spec].fabric;
  }
  /// Of the mesh around a cloth vertex, in metres: the root of its share of the area.
  double spacing(LocalIndex vertex) const {
    return std::sqrt(mass[vertex] / fabric_of(vertex).area_density());
  }
  /// Whether a vertex follows a motion, and not the forces on it.
  bool is_driven(LocalIndex vertex) const { return mesh.vertices[vertex].motion >= 0; }

  bool is_rigid(const Triangle& triangle) const {
    return std::ranges::all_of(triangle.vertices, [&](LocalIndex v) { return is_driven(v); });
  }

  /// Of an obstacle that is a mesh, before placement.
  Mesh rest_mesh(const Object& obstacle) const;

  /// Exact if the run must be reproducible.
  Sum new_sum() const { return Sum(scene.parallel.reproducible); }

  /// Sets the entries of driven vertices to where they should be at a time.
  void set_targets(double time, std::span<Vec3> x) const;
};

/// Collective. Generates or reads the meshes, partitions them, and builds the mesh halo.
Model build_model(const Comm& comm, Scene scene);

/// Collective. Deals the cloth out again, by the positions of the owned vertices and by their
/// work, which may be zero or left out. Every local index changes.
void repartition(Model& model, std::span<const Vec3> x, std::span<const double> work);

}  // namespace weft
