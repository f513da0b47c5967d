#pragma once

#include <algorithm>
#include <any>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/geometry/box.hpp"
#include "framework/geometry/deforming_mesh.hpp"
#include "framework/mesh/mesh_share.hpp"
#include "framework/model/fabric.hpp"
#include "framework/model/motion.hpp"
#include "framework/model/selection.hpp"

namespace weft {

class Bending;
class Ccd;
class Detector;
class Effect;
class Integrator;
class Membrane;
class Response;
class Untangler;
struct AdaptSpec;
struct Look;
struct SewingPattern;

/// The time for which a pin holds or a load acts, in seconds. Each end takes effect with the first
/// step that begins at or after it.
struct Period {
  double from = 0, until = HUGE_VAL;

  bool is_always() const { return from == 0 && std::isinf(until); }
  /// Whether it covers the step that begins at a time.
  bool covers(double start) const { return start + slop >= from && start + slop < until; }

  /// Keeps rounding from moving an end to the next step.
  static constexpr double slop = 1e-11;
};

struct PinSpec {
  Selection selection;
  Motion motion;
  /// Which of the scene's obstacles carries it, in place of the motion, or -1.
  int follow = -1;
  Period period = {};
  /// Of a spring at each vertex, in N/m, or 0 if the pin is rigid.
  double stiffness = 0;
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
  /// The time over which the load grows from zero, in seconds.
  double ramp = 0;
  Period period = {};

  /// The share of the load that acts at the end of a step.
  double share_at(double start, double end) const {
    if (!period.covers(start)) return 0;
    return end - period.from < ramp ? std::max(0.0, end - period.from) / ramp : 1;
  }
};

/// Rest lengths that go linearly from 1 to some factors between two times.
struct Shrink {
  /// Along the warp and along the weft.
  Vec2 factors{1, 1};
  double start = 0, stop = 0;

  Vec2 at(double time) const {
    const double share =
        time >= stop ? 1 : std::max(0.0, time - start) / std::max(stop - start, 1e-300);
    return {1 + share * (factors.x - 1), 1 + share * (factors.y - 1)};
  }
};

/// A part of a cloth with properties of its own. Where regions overlap, each property comes from
/// the last one that sets it.
struct RegionSpec {
  Selection selection;
  std::optional<Fabric> fabric = {};
  /// Set if its fabric needs another membrane than the cloth's.
  Factory<Membrane> membrane = {};
  std::optional<double> friction = {};
  std::optional<Shrink> shrink = {};
  std::optional<bool> collides = {};
  /// The model sets this to the cloth that it adds for the fabric; see `ClothSpec::host`.
  int material = -1;
};

struct Air {
  Vec3 wind;
  double density = 1.2;
  /// The drag coefficient of a flat plate that faces the flow.
  double drag_coefficient = 1.2;
};

/// One panel of a garment. Whatever it does not set comes from its cloth.
struct PanelSpec {
  std::string name;
  std::optional<Fabric> fabric;
  std::shared_ptr<const Look> look;
  /// Set if its fabric needs another membrane than the cloth's.
  Factory<Membrane> membrane = {};
};

/// What the tables of all kinds of object have in common.
struct ObjectSpec {
  /// `place` is where its table is, such as "scene.toml:12: cloth.0", for messages.
  std::string name, place;
  double friction = 0;
  /// How it is drawn, or null if the scene does not say.
  std::shared_ptr<const Look> look;
  /// An obstacle has no pins, and a velocity only if it is free.
  Vec3 velocity;
  std::vector<PinSpec> pins;
};

struct ClothSpec : ObjectSpec {
  std::variant<Grid, SharedMeshSource> shape;
  int refine = 0;
  /// Set if the mesh adapts. Its shape, once refined, is then the coarsest mesh that it can have.
  std::shared_ptr<const AdaptSpec> adapt;
  /// If the run goes on from an earlier state, the mesh to which each copy had adapted by then.
  std::vector<SharedMeshSource> adapted;
  Fabric fabric;
  Factory<Membrane> membrane;
  Factory<Bending> bending;
  /// The placement of each copy.
  std::vector<Transform> copies;
  /// The direction of the warp, in radians from the texture's u axis towards its v axis.
  double grain = 0;
  std::vector<LoadSpec> loads;
  std::vector<RegionSpec> regions;
  std::optional<Shrink> shrink;
  /// The names of the groups that its pins, loads and regions select.
  Words groups;
  /// The panels, if the cloth is a pattern or a garment. A garment is any cloth that does not start
  /// in its rest shape.
  std::vector<PanelSpec> panels;
  /// The pattern, if the cloth has not been sewn yet.
  std::shared_ptr<const SewingPattern> pattern;
  /// An earlier garment, on which that pattern's panels start.
  SharedMeshSource drape;
  /// The model adds a cloth with no copies for each panel or region that has its own fabric. This
  /// is the cloth that such a part is of, or else -1.
  int host = -1;
};

/// An object that is neither cloth nor an obstacle. Only its `ObjectKind` knows what it is.
struct OtherSpec : ObjectSpec {
  /// The name of that plugin.
  std::string kind;
  /// Whatever else the plugin has read from the object's table.
  std::any details;
  /// Contact with it acts over this distance, in metres, unless the scene gives one.
  double contact_distance = 1e-3;
  /// If it is set, it gives the mesh that the object had in an earlier run, as a checkpoint does.
  SharedMeshSource stored = {};
};

/// A plane obstacle. The half-space behind its normal is solid.
struct Plane {
  Vec3 point, normal;
};

/// The points within `radius` of a segment. With equal ends it is a sphere.
struct Capsule {
  Vec3 from, to;
  double radius = 0;
};

/// The motions that are left to a free rigid body.
struct Freedom {
  /// Along x, y and z.
  std::array<bool, 3> shifts{true, true, true};
  bool turns = true;
};

struct ObstacleSpec : ObjectSpec {
  std::variant<Plane, Capsule, MeshSource, std::shared_ptr<const DeformingSource>> shape;
  Transform placement;
  Motion motion;
  /// Above 0, a deforming mesh yields to the cloth, with this stiffness in Pa/m.
  double yield_stiffness = 0;
  /// Above 0, a mesh may have lines and lone points, and its surface lies this far out, in metres.
  double radius = 0;
  /// Above 0, it is a free rigid body with this mass in kilograms.
  double mass = 0;
  /// On the centre of mass of a free body, in newtons.
  Vec3 force = {};
  Freedom freedom = {};

  /// Returns null unless the obstacle changes its shape.
  const DeformingSource* deforming() const {
    const auto* const source = std::get_if<std::shared_ptr<const DeformingSource>>(&shape);
    return source != nullptr ? source->get() : nullptr;
  }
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
  /// The plugin that repairs an intersecting start. It is empty if the scene asks for no repair.
  Factory<Untangler> untangler = {};
  /// Whether each pair's distance follows from its fabrics. Then `distance` is the largest that any
  /// pair has, and is that of pairs with an object that has no fabric.
  bool by_thickness = false;

  double range() const { return offset + distance; }
  /// The distance that makes contact act from a thickness between mid-surfaces. An offset that
  /// takes up all the thickness still leaves a thin layer, which the barrier needs.
  double distance_for(double thickness) const { return std::max(thickness - offset, offset / 50); }
};

struct ParallelSpec {
  /// Whether the results must have the same bits on any number of ranks.
  bool reproducible = false;
  bool rebalance = true;
  /// The number of steps between partitions, or 0 to partition whenever that pays.
  std::int64_t rebalance_every = 0;
};

/// When to write checkpoints, in seconds of wall time.
struct CheckpointSpec {
  double every = 300;
  /// The run stops with a checkpoint before this limit. It is 0 if there is none.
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

/// What to simulate. It is small, and the same on every rank. A simulation never changes its scene:
/// a new world, fabric or mesh comes as a new scene.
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
  std::vector<OtherSpec> others;
  std::vector<ObstacleSpec> obstacles;
  PerturbSpec perturb;
  /// One for each plugin of that kind, in order of name.
  std::vector<Factory<Effect>> effects;
  /// What plugins have read from tables of their own, by the table's name; see `TableReader`.
  std::map<std::string, std::any> tables;
  /// The input with every default filled in.
  Value resolved;

  /// Returns the places in `others` of the objects of one kind.
  std::vector<int> others_of(const std::string& kind) const;

  /// Returns what a plugin has put in `tables` under a name, or null.
  template <class Spec>
  const Spec* table(const std::string& name) const {
    const auto found = tables.find(name);
    return found == tables.end() ? nullptr : std::any_cast<Spec>(&found->second);
  }
};

/// Whether any cloth's mesh changes as the run goes on.
bool is_adaptive(const Scene& scene);

/// Sets `collision.distance` from the fabrics, if it goes by their thickness. Call it after they
/// change.
void fit_contact_distance(Scene& scene);

}  // namespace weft
