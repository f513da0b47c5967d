#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/geometry/box.hpp"
#include "framework/geometry/mesh.hpp"
#include "framework/model/fabric.hpp"
#include "framework/model/motion.hpp"

namespace weft {

class Bending;
class Ccd;
class Detector;
class Integrator;
class Membrane;
class Response;

/// Centred on the origin in the xy plane. Vertex (i, j) is number i + nx j.
struct Grid {
  Vec2 size;
  std::int64_t nx = 2, ny = 2;
};

/// Gives a mesh in metres, z up. One rank calls it, once, and it may throw `InputError`.
using MeshSource = std::function<Mesh()>;

/// Vertices that follow a motion: those in a box, before placement, or those listed.
struct PinSpec {
  std::optional<Box> box;
  std::vector<VertexId> vertices;
  Motion motion;
  /// Where it was given, for messages.
  std::string place;
};

struct ClothSpec {
  std::string name, place;
  std::variant<Grid, MeshSource> shape;
  int refine = 0;
  Fabric fabric;
  Factory<Membrane> membrane;
  Factory<Bending> bending;
  /// The placement of each copy.
  std::vector<Transform> copies;
  Vec3 velocity;
  double friction = 0;
  std::vector<PinSpec> pins;
};

/// Everything behind it is solid.
struct Plane {
  Vec3 point, normal;
};

/// The points within `radius` of a segment. With equal ends it is a sphere.
struct Capsule {
  Vec3 from, to;
  double radius = 0;
};

struct ObstacleSpec {
  std::string name, place;
  std::variant<Plane, Capsule, MeshSource> shape;
  Transform placement;
  Motion motion;
  double friction = 0;
};

struct TimeSpec {
  double duration = 0, step = 0.01, frame_rate = 25;
};

struct CollisionSpec {
  Factory<Detector> detector;
  Factory<Ccd> ccd;
  Factory<Response> response;
  /// Mid-surfaces stay `offset` apart, and contact acts from `offset + distance`.
  double offset = 0, distance = 1e-3;
};

/// What to simulate. It is small, and the same on every rank.
struct Scene {
  std::string file;
  TimeSpec time;
  Vec3 gravity{0, 0, -9.81};
  /// The rate at which velocity decays, in 1/s.
  double drag = 0;
  Factory<Integrator> integrator;
  CollisionSpec collision;
  std::vector<ClothSpec> cloths;
  std::vector<ObstacleSpec> obstacles;
  /// The input with every default filled in.
  Value resolved;
};

}  // namespace weft
