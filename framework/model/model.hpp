#pragma once

#include <bit>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "framework/mesh/local_mesh.hpp"
#include "framework/model/colouring.hpp"
#include "framework/model/object.hpp"
#include "framework/parallel/sum.hpp"

namespace weft {

/// A free rigid body. Its last four vertices are mass points: each has a quarter of the mass, and
/// together they have the body's centre of mass and its inertia. The others have no mass.
/// Integrators treat all as ordinary vertices, but may move them only together, as one rigid body.
struct FreeBody {
  /// Which of the model's objects.
  std::int32_t object = 0;
  /// Every rank has these, as its own or as ghosts.
  std::array<LocalIndex, 4> points{};

  Vec3 centre(std::span<const Vec3> x) const {
    return (x[points[0]] + x[points[1]] + x[points[2]] + x[points[3]]) / 4;
  }
  /// Returns a matrix whose columns lead from the first mass point to the others.
  Mat3 frame(std::span<const Vec3> x) const {
    return transpose(Mat3{
        {x[points[1]] - x[points[0]], x[points[2]] - x[points[0]], x[points[3]] - x[points[0]]}});
  }
};

/// Where and when a pin has taken hold of a vertex. The time is 0 if that was at the start.
struct PinGrip {
  Vec3 point;
  double time = 0;
};

/// Everything about a simulation that does not change within a step, as one rank sees it. Plugins
/// only read it. Arrays by `LocalIndex` have the rows of `LocalMesh`, and then the vertices of all
/// obstacles that do not yield.
struct Model {
  Model(const Comm& ranks, Scene given)
      : comm(ranks), scene(std::move(given)), mesh{{}, {}, 0, 0, {}, {}, Halo(ranks)} {}

  Comm comm;
  Scene scene;
  /// The gravity of the present step, in m/s^2. It is the scene's, but comes on gradually in a run
  /// that only settles.
  Vec3 gravity = scene.gravity;
  /// The time at which the present step ends, or the last one has ended, in seconds.
  double step_end = 0;
  /// The time at which pins last took hold or let go.
  double pin_time = 0;
  /// In the order of `Object::Role`, with all obstacles in the scene's order.
  std::vector<Object> objects;
  /// The motions of the pins, in the order of their objects, and then of all else that is driven.
  std::vector<Motion> motions;
  int pin_count = 0;
  /// For each pin, the object whose deforming surface it follows, or -1.
  std::vector<int> followed;

  /// Counts over all ranks, of the cloth alone, of all objects but the obstacles, and of those
  /// together with the obstacles that yield or are free. Ids run through them in that order.
  VertexId cloth_vertex_count = 0, simulated_vertex_count = 0, mesh_vertex_count = 0;
  TriangleId cloth_triangle_count = 0, simulated_element_count = 0, mesh_element_count = 0;

  /// Its `vertices` end with those of the obstacles that do not yield. Its other lists omit them.
  LocalMesh mesh;
  std::vector<std::array<LocalIndex, 3>> obstacle_triangles;
  /// The lumped mass of each row, in kg. It is 0 for an obstacle, an extra unknown, and a vertex of
  /// cloth that no triangle has.
  std::vector<double> mass;
  /// The scene's cloths whose inner edges each have an extra unknown.
  std::set<int> with_edge_unknowns;
  Stitching stitching;
  /// How far each local vertex starts from where its mesh has it, as after a repair; or empty.
  std::vector<Vec3> start_shifts;
  /// These two are by local vertex, or empty. The first has the soft pin that holds each, or -1.
  std::vector<std::int32_t> soft_pins;
  std::vector<PinGrip> grips;
  /// In the order of their objects.
  std::vector<FreeBody> free_bodies;
  /// Vertices that a program holds for a while. Their motion is `still_motion`.
  std::map<VertexId, Drag> drags;
  /// The `MeshShare::weld_map` of each of the scene's cloths that was welded.
  std::map<int, std::vector<VertexId>> weld_maps;
  /// This rank's share of the coarsest mesh of each of the scene's cloths that adapts.
  std::map<int, MeshShare> coarsest_meshes;
  /// The aliases of all cloths together, by permanent id.
  Aliases aliases;
  /// It has no colours unless the integrator `needs_colours`.
  Colouring colouring;

  /// Returns the motion that holds a vertex still, as a vertex of no triangle must be.
  std::int32_t still_motion() const { return pin_count; }
  bool is_still(const Object& obstacle) const {
    return !obstacle.is_free() &&
           (scene.time.settle > 0 ||
            (!obstacle.deforming && scene.obstacles[obstacle.spec].motion.is_still()));
  }

  LocalIndex owned_count() const { return mesh.owned_count; }
  /// The owned rows up to this one are vertices, and the rest are extra unknowns.
  LocalIndex owned_vertex_count() const { return mesh.owned_vertex_count; }
  LocalIndex first_obstacle_vertex() const {
    return static_cast<LocalIndex>(mesh.addresses.size());
  }
  LocalIndex vertex_count() const { return static_cast<LocalIndex>(mesh.vertices.size()); }
  /// Returns the local index of the first vertex of an obstacle that does not yield.
  LocalIndex first_local(const Object& obstacle) const {
    return first_obstacle_vertex() +
           static_cast<LocalIndex>(obstacle.first_vertex - mesh_vertex_count);
  }
  const Object& object_of(LocalIndex vertex) const { return objects[mesh.vertices[vertex].object]; }
  bool is_cloth(LocalIndex vertex) const { return object_of(vertex).is_cloth(); }
  bool is_obstacle(LocalIndex vertex) const { return object_of(vertex).is_obstacle(); }
  bool has_yielding() const { return std::ranges::any_of(objects, &Object::yields); }
  /// Returns the free body that an object is.
  const FreeBody& body_of(const Object& object) const {
    return *std::ranges::find(free_bodies, &object - objects.data(), &FreeBody::object);
  }
  /// Returns the last of a cloth's regions among `mask` that sets a property, or null.
  template <class Property>
  const RegionSpec* region_with(const Object& cloth, std::uint32_t mask,
                                std::optional<Property> RegionSpec::* property) const {
    for (; mask != 0; mask -= std::bit_floor(mask)) {
      const RegionSpec& region = scene.cloths[cloth.spec].regions[std::bit_width(mask) - 1];
      if ((region.*property).has_value()) return &region;
    }
    return nullptr;
  }
  bool has_others() const { return simulated_vertex_count > cloth_vertex_count; }
  /// Which of the scene's cloths gives a triangle its material, or -1 if it is not of cloth.
  int material_of(const Triangle& triangle) const {
    const Object& object = object_of(triangle.vertices[0]);
    if (!object.is_cloth()) return -1;
    if (const RegionSpec* const region = region_with(object, triangle.regions, &RegionSpec::fabric))
      return region->material;
    return object.materials.empty() ? object.spec : object.materials[triangle.panel];
  }
  const Fabric& fabric_of(const Triangle& triangle) const {
    return scene.cloths[material_of(triangle)].fabric;
  }
  /// Whether a vertex is of a copy of one of the scene's cloths.
  bool belongs_to(LocalIndex vertex, int cloth) const {
    return is_cloth(vertex) && object_of(vertex).spec == cloth;
  }
  /// Returns the fabric of a vertex's cloth. It ignores any fabric that its panel or region has.
  const Fabric& fabric_of(LocalIndex vertex) const {
    return scene.cloths[object_of(vertex).spec].fabric;
  }
  /// The spacing of the mesh at a vertex, in metres: the root of its share of the area, its share
  /// of a curve, or the diameter of a lone point. It is 0 at a vertex with no mass.
  double spacing(LocalIndex vertex) const;
  /// Whether a vertex follows a motion, and not the forces on it.
  bool is_driven(LocalIndex vertex) const { return mesh.vertices[vertex].motion >= 0; }

  /// Whether one of the scene's pins drives it.
  bool is_pinned(LocalIndex vertex) const {
    return is_driven(vertex) && mesh.vertices[vertex].motion < pin_count;
  }
  bool is_follower(LocalIndex vertex) const {
    return is_pinned(vertex) && followed[mesh.vertices[vertex].motion] >= 0;
  }
  /// Whether all corners of a triangle or a segment are driven.
  template <class Cell>
  bool is_rigid(const Cell& cell) const {
    return std::ranges::all_of(cell.vertices, [&](LocalIndex v) { return is_driven(v); });
  }

  /// Returns the surface of an obstacle that is a mesh, before placement.
  Mesh rest_mesh(const Object& obstacle) const;

  /// Returns an empty sum over ranks, which is exact if the run must be reproducible.
  Sum new_sum() const { return Sum(scene.parallel.reproducible); }

  /// Sets the entries of driven vertices to where they should be at a time.
  void set_targets(double time, std::span<Vec3> x) const;
  /// Like `set_targets`, for the vertices that soft pins hold.
  void set_soft_targets(double time, std::span<Vec3> x) const;
  /// Returns the pin that holds a vertex, whether it is rigid or soft, or -1.
  int pin_of(LocalIndex vertex) const {
    if (is_driven(vertex)) return is_pinned(vertex) ? mesh.vertices[vertex].motion : -1;
    return soft_pins.empty() ? -1 : soft_pins[vertex];
  }
  /// Returns what the scene says of the pin that holds a vertex.
  const PinSpec& pin_spec(LocalIndex vertex) const {
    return object_of(vertex).spec_in(scene).pins[pin_of(vertex) - object_of(vertex).first_pin];
  }
  /// Returns, for each pinned vertex, the rotation of its pin or carrier since the start.
  std::vector<Mat3> driven_turns(double time) const;
  /// Like `set_targets`, for the vertices of obstacles that yield.
  void set_yielding_targets(double time, std::span<Vec3> x) const;
  /// Returns the time for the motions of pins and obstacles, which stays 0 while a run only
  /// settles.
  double clock(double time) const { return scene.time.settle > 0 ? 0 : time; }
  /// Returns an obstacle's placement, followed by its rigid motion up to a time.
  Transform carriage(const Object& obstacle, double time) const;
  /// Returns the animated positions of all vertices of a deforming obstacle.
  std::vector<Vec3> deformed_points(const Object& obstacle, double time) const;
  /// Returns the position of a vertex at time 0.
  Vec3 start(LocalIndex vertex) const {
    const Vec3 placed = object_of(vertex).placement(mesh.vertices[vertex].rest);
    return start_shifts.empty() ? placed : placed + start_shifts[vertex];
  }
  /// Collective. Sets `start_shifts` and `soft_pins`, and binds pins to what they follow.
  void set_start(std::vector<Vec3> shifts);
};

/// Collective. Deals a mesh out to the ranks in `owners`, one for each vertex of the share, in
/// place of the model's present mesh. It then adds the extra unknowns, and weighs the vertices.
void lay_out(Model& model, MeshShare share, const std::vector<int>& owners);

/// Collective. Sets `mass`, from the fabrics that the scene now has.
void weigh_vertices(Model& model);

/// Collective. Like `lay_out`, for a model that has its obstacles. It partitions the share by the
/// position and the work of each of its vertices. The work may be zero. Every local index changes,
/// and `start_shifts` is emptied.
void deal_anew(Model& model, MeshShare share, std::span<const Vec3> x,
               std::span<const double> work);

/// Collective. Deals the cloth out again, by the positions of the owned vertices and by their
/// work, which may be zero or left out. Every local index changes, and `start_shifts` is emptied.
void repartition(Model& model, std::span<const Vec3> x, std::span<const double> work);

}  // namespace weft
