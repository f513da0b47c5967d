#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "framework/geometry/attachment.hpp"
#include "framework/model/local_mesh.hpp"
#include "framework/model/scene.hpp"
#include "framework/parallel/sum.hpp"

namespace weft {

class Figure;

/// A copy of a cloth, a head of hair, or an obstacle.
struct Object {
  /// Flesh is a mesh that yields. Its vertices are unknowns, and are dealt out with the cloth's.
  enum class Kind { cloth, mesh, capsule, plane, flesh, hair };

  std::string name;
  Kind kind = Kind::cloth;
  /// Which of the scene's cloths, hairs or obstacles.
  int spec = 0;
  Transform placement;
  double friction = 0;
  /// How far its surface lies from its primitives.
  double radius = 0;
  VertexId first_vertex = 0, vertex_count = 0;
  TriangleId first_triangle = 0, triangle_count = 0;
  /// Of a garment: for each panel, which of the scene's cloths gives its material.
  std::vector<int> materials = {};
  /// Of an obstacle that changes its shape, with the local vertices that are pinned to it.
  std::shared_ptr<const Figure> figure = {};
  std::vector<std::pair<LocalIndex, Attachment>> followers = {};

  bool yields() const { return kind == Kind::flesh; }
  bool is_hair() const { return kind == Kind::hair; }
  bool is_obstacle() const { return kind != Kind::cloth && kind != Kind::hair; }
};

/// Everything about a simulation that does not change from step to step, as one rank sees it.
/// Arrays by `LocalIndex` hold owned vertices, then ghosts, then the vertices of all obstacles that
/// do not yield. A sphere has one vertex, a capsule has two, and a plane has three that span it.
struct Model {
  Comm comm;
  Scene scene;
  /// Cloth first, then hair, then obstacles.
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
  /// Of the cloth, and of the hair and the obstacles that yield, whose ids come next.
  VertexId mesh_vertex_count = 0;
  TriangleId mesh_triangle_count = 0;
  /// For each pin, the object whose figure it follows, or -1.
  std::vector<int> followed = {};
  OpenSeams seams = {};
  /// How far each local vertex starts from where its mesh has it, as after a repair; or empty.
  std::vector<Vec3> start_shifts = {};
  VertexId hair_vertex_count = 0;
  TriangleId segment_count = 0;
  /// Vertices that a program holds for a while. Their motion is `still_motion`.
  std::map<VertexId, Drag> drags = {};
  /// By the scene's cloths, as `MeshShare::weld_map`.
  std::map<int, std::vector<VertexId>> weld_maps = {};
  /// Of all the cloth, by permanent id.
  Aliases aliases = {};

  /// That of a vertex of no triangle.
  std::int32_t still_motion() const { return pin_count; }
  bool is_still(const Object& obstacle) const {
    return scene.time.settle > 0 ||
           (!obstacle.figure && scene.obstacles[obstacle.spec].motion.is_still());
  }

  LocalIndex owned_count() const { return mesh.owned_count; }
  LocalIndex first_obstacle_vertex() const {
    return static_cast<LocalIndex>(mesh.addresses.size());
  }
  LocalIndex vertex_count() const { return static_cast<LocalIndex>(mesh.vertices.size()); }
  /// Where an obstacle's vertices begin.
  LocalIndex first_local(const Object& obstacle) const {
    return first_obstacle_vertex() +
           static_cast<LocalIndex>(obstacle.first_vertex - mesh_vertex_count);
  }
  const Object& object_of(LocalIndex vertex) const { return objects[mesh.vertices[vertex].object]; }
  bool is_cloth(LocalIndex vertex) const { return object_of(vertex).kind == Object::Kind::cloth; }
  bool is_obstacle(LocalIndex vertex) const { return object_of(vertex).is_obstacle(); }
  bool has_flesh() const { return mesh_vertex_count > cloth_vertex_count + hair_vertex_count; }
  TriangleId first_obstacle_triangle() const { return cloth_triangle_count + segment_count; }
  /// Which of the scene's cloths gives a triangle its material, or -1 if it is flesh or hair.
  int material_of(const Triangle& triangle) const {
    const Object& object = object_of(triangle.vertices[0]);
    if (object.kind != Object::Kind::cloth) return -1;
    return object.materials.empty() ? object.spec : object.materials[triangle.panel];
  }
  const Fabric& fabric_of(const Triangle& triangle) const {
    return scene.cloths[material_of(triangle)].fabric;
  }
  /// Whether a vertex is of a copy of one of the scene's cloths.
  bool belongs_to(LocalIndex vertex, int cloth) const {
    return is_cloth(vertex) && object_of(vertex).spec == cloth;
  }
  /// Of a cloth vertex, whatever its panel has.
  const Fabric& fabric_of(LocalIndex vertex) const {
    return scene.cloths[object_of(vertex).spec].fabric;
  }
  /// Of a vertex of hair.
  const Fibre& fibre_of(LocalIndex vertex) const {
    return scene.hairs[object_of(vertex).spec].fibre;
  }
  /// Of the mesh around a vertex, in metres: the root of its share of the area, or its share of a
  /// strand.
  double spacing(LocalIndex vertex) const {
    if (mass[vertex] == 0) return 0;
    return object_of(vertex).is_hair() ? mass[vertex] / fibre_of(vertex).line_density()
                                       : std::sqrt(mass[vertex] / fabric_of(vertex).area_density());
  }
  /// Whether a vertex follows a motion, and not the forces on it.
  bool is_driven(LocalIndex vertex) const { return mesh.vertices[vertex].motion >= 0; }

  /// Whether one of the scene's pins drives it.
  bool is_pinned(LocalIndex vertex) const {
    return is_driven(vertex) && mesh.vertices[vertex].motion < pin_count;
  }
  bool is_follower(LocalIndex vertex) const {
    return is_pinned(vertex) && followed[mesh.vertices[vertex].motion] >= 0;
  }
  bool is_rigid(const Triangle& triangle) const {
    return std::ranges::all_of(triangle.vertices, [&](LocalIndex v) { return is_driven(v); });
  }

  /// Of an obstacle that is a mesh, before placement.
  Mesh rest_mesh(const Object& obstacle) const;

  /// Exact if the run must be reproducible.
  Sum new_sum() const { return Sum(scene.parallel.reproducible); }

  /// Sets the entries of driven vertices to where they should be at a time.
  void set_targets(double time, std::span<Vec3> x) const;
  /// How far what carries each driven vertex of cloth or hair has turned since the start.
  std::vector<Mat3> driven_turns(double time) const;
  /// The same for the vertices of obstacles that yield.
  void set_yielding_targets(double time, std::span<Vec3> x) const;
  /// The time that pins and obstacles go by.
  double clock(double time) const { return scene.time.settle > 0 ? 0 : time; }
  /// An obstacle's placement, and then its motion.
  Transform carriage(const Object& obstacle, double time) const;
  /// Where all the vertices of an obstacle with a figure should be.
  std::vector<Vec3> figure_points(const Object& obstacle, double time) const;
  /// Where a cloth vertex starts.
  Vec3 start(LocalIndex vertex) const {
    const Vec3 placed = object_of(vertex).placement(mesh.vertices[vertex].rest);
    return start_shifts.empty() ? placed : placed + start_shifts[vertex];
  }
  /// Sets `start_shifts`, and binds pins to what they follow.
  void set_start(std::vector<Vec3> shifts);
};

/// Collective. Generates or reads the meshes, partitions them, and builds the mesh halo.
Model build_model(const Comm& comm, Scene scene);

/// Collective. Sets `mass`, from the fabrics that the scene now has.
void weigh_vertices(Model& model);

/// Collective. Deals the cloth out again, by the positions of the owned vertices and by their
/// work, which may be zero or left out. Every local index changes, and `start_shifts` is emptied.
void repartition(Model& model, std::span<const Vec3> x, std::span<const double> work);

}  // namespace weft
