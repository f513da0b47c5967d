#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/geometry/box.hpp"
#include "framework/geometry/mesh.hpp"
#include "framework/hair/style.hpp"
#include "framework/model/fabric.hpp"
#include "framework/model/grid.hpp"
#include "framework/model/look.hpp"
#include "framework/model/motion.hpp"
#include "framework/model/selection.hpp"
#include "framework/model/track.hpp"

namespace weft {

class Bending;
class Ccd;
class Detector;
class Integrator;
class Membrane;
class Response;
class Rod;
class Skin;
class Untangler;
struct Animation;
struct MeshShare;
struct SewingPattern;

/// Gives a mesh in metres, z up. One rank calls it, once, and it may throw `InputError`.
using MeshSource = std::function<Mesh()>;
/// Collective. The same, for a mesh that no rank need hold whole.
using SharedMeshSource = std::function<MeshShare(const Comm&)>;

struct PinSpec {
  Selection selection;
  Motion motion;
  /// Which of the scene's obstacles carries it, in place of the motion, or -1.
  int follow = -1;
};

/// A force on some of a cloth. Directions are in world space.
struct LoadSpec {
  Selection selection;
  /// On each selected vertex, in N.
  Vec3 force;
  /// On each edge with both ends selected, in N/m of rest length.
  Vec3 line_force;
  /// On each triangle with all corners selected, in Pa, along its normal.
  double pressure = 0;
  /// Ties each selected vertex to its start, in N/m along each axis.
  Vec3 spring;
  /// The seconds in which it grows from nothing.
  double ramp = 0;

  double share_at(double time) const { return time < ramp ? time / ramp : 1; }
};

struct Air {
  Vec3 wind;
  double density = 1.2;
  /// Of a flat plate across the flow.
  double drag_coefficient = 1.2;
};

/// A part of a garment. What it leaves out is the cloth's.
struct PanelSpec {
  std::string name;
  std::optional<Fabric> fabric;
  std::optional<Look> look;
};

struct ClothSpec {
  std::string name, place;
  std::variant<Grid, SharedMeshSource> shape;
  int refine = 0;
  Fabric fabric;
  Factory<Membrane> membrane;
  Factory<Bending> bending;
  /// The placement of each copy.
  std::vector<Transform> copies;
  Vec3 velocity;
  double friction = 0;
  /// Radians from the texture's u axis towards its v axis, to the warp.
  double grain = 0;
  std::vector<PinSpec> pins;
  std::vector<LoadSpec> loads;
  std::optional<Look> look;
  /// Of a garment, whether it is sewn yet or not.
  std::vector<PanelSpec> panels;
  /// If it is still to be sewn.
  std::shared_ptr<const SewingPattern> pattern;
  /// An earlier garment, on which that pattern's panels start.
  SharedMeshSource drape;
  /// The model adds a cloth with no copies for each panel that has its own fabric. This is the
  /// cloth that such a panel is of, or else -1.
  int host = -1;
};

/// Guides that start nearer to each other than their range of contact keep this share of that
/// distance.
inline constexpr double hair_start_share = 0.9;

struct HairSpec {
  std::string name, place;
  Style style;
  Fibre fibre;
  Factory<Rod> rod;
  /// Which of the scene's obstacles it grows on, or -1. It then has that one's placement.
  int scalp = -1;
  Transform placement;
  /// What holds the first segment of each guide. It has no selection.
  std::optional<PinSpec> roots;
  std::vector<PinSpec> pins;
  Vec3 velocity;
  double friction = 0;
  std::optional<Look> look;
  /// If it has been grown before.
  SharedMeshSource grown;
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

/// A rig or a sequence of meshes.
struct FigureSpec {
  /// Every rank calls it, and it may throw `InputError`.
  std::function<Animation()> read;
  Factory<Skin> skin;
  double lead_in = 0;
};

struct ObstacleSpec {
  std::string name, place;
  std::variant<Plane, Capsule, MeshSource, FigureSpec> shape;
  Transform placement;
  Motion motion;
  double friction = 0;
  /// Above 0, a figure yields to the cloth, with this stiffness in Pa/m.
  double flesh = 0;
  std::optional<Look> look = {};
};

struct TimeSpec {
  double duration = 0, step = 0.01, frame_rate = 25;
  /// Above 0, the cloth only settles: pins and obstacles stay at their start, gravity comes on
  /// gently, and the run ends at the first frame in which no vertex is faster than this, in m/s.
  double settle = 0;
};

struct CollisionSpec {
  Factory<Detector> detector;
  Factory<Ccd> ccd;
  Factory<Response> response;
  /// Mid-surfaces stay `offset` apart, and contact acts from `offset + distance`.
  double offset = 0, distance = 1e-3;
  /// What repairs the start, if anything does.
  Factory<Untangler> untangler = {};
  /// Whether each pair's distance follows from its fabrics. Then `distance` is the largest that any
  /// pair has, and is that of pairs with hair.
  bool by_thickness = false;

  double range() const { return offset + distance; }
  /// The distance that makes contact act from a thickness between mid-surfaces. An offset that
  /// takes up all the thickness still leaves a thin layer, which the barrier needs.
  double distance_for(double thickness) const { return std::max(thickness - offset, offset / 50); }
};

struct ParallelSpec {
  /// The same bits on any rank count.
  bool reproducible = false;
  bool rebalance = true;
  /// In steps, or 0 for whenever it pays.
  std::int64_t rebalance_every = 0;
};

/// In wall seconds.
struct CheckpointSpec {
  double every = 300;
  /// 0 for none.
  double wall_limit = 0;
};

struct OutputSpec {
  /// What the cloth's frames hold beside the positions and the triangles.
  Words fields{"object", "rest", "velocity", "contact_force", "pressure", "rank", "stretch"};
  bool single_precision = false;
};

/// Free vertices start up to `size` away along each axis, in metres.
struct PerturbSpec {
  double size = 0;
  std::int64_t seed = 0;
};

/// How patterns are sewn, in SI units.
struct SewSpec {
  double speed = 0.2, weld_distance = 1e-3, drag = 10, step = 0.04;
  /// The longest that a garment is left to settle, and the speed at which it has.
  double fit = 3, settle = 1e-3;
  /// When the seams began to close.
  double since = 0;
};

/// What to simulate. It is small, and the same on every rank.
struct Scene {
  std::string file;
  TimeSpec time;
  Vec3 gravity{0, 0, -9.81};
  /// The rate at which velocity decays, in 1/s.
  double drag = 0;
  std::optional<Air> air;
  Factory<Integrator> integrator;
  CollisionSpec collision;
  ParallelSpec parallel;
  CheckpointSpec checkpoint;
  OutputSpec output;
  std::vector<ClothSpec> cloths;
  std::vector<HairSpec> hairs;
  std::vector<ObstacleSpec> obstacles;
  std::optional<TrackSpec> track;
  PerturbSpec perturb;
  SewSpec sew;
  /// The input with every default filled in.
  Value resolved;
};

/// Sets `collision.distance` from the fabrics, if it goes by their thickness. Call it after they
/// change.
void fit_contact_distance(Scene& scene);

}  // namespace weft
