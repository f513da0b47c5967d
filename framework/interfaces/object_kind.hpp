#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "framework/interfaces/energy.hpp"
#include "framework/interfaces/observer.hpp"
#include "framework/model/model_builder.hpp"
#include "framework/model/remeshing.hpp"

namespace weft {

class NearPairs;

/// One `[[table]]` of an object in a scene file.
struct ObjectTable {
  /// The table's keys. Call `keys.allow` first, with the common keys among those allowed.
  Setting keys;
  /// Paths in the scene are relative to this.
  std::filesystem::path folder;
  /// Reads the common keys: `name`, `friction` and `look`, and unless the object is an obstacle,
  /// `velocity` and `pin`.
  std::function<ObjectSpec()> read_common;
};

/// Values for the output at each local vertex, with `components` numbers to each.
struct PointField {
  std::string name;
  int components = 1;
  std::vector<double> values;
  /// Whether it is one whole number that never changes during a run.
  bool is_label = false;
};

/// Where a series is to be written.
struct SeriesTarget {
  std::filesystem::path folder;
  /// The most frames that are still to come, or 0 if that is not known.
  std::int64_t frames_to_come = 0;
  /// On a resume, this many of the frames on disk stay.
  std::int64_t kept = 0;
};

/// A plugin for a kind of thing that a scene can hold. The name under which it is registered is the
/// name of its tables in a scene file, and of its series in a run. examples/beads has a small one.
///
/// weft partitions its vertices, gives them contact with all other objects, solves for them, and
/// stores them in checkpoints. The plugin is made anew for each use, and so must keep no state.
class ObjectKind : public TableReader {
 public:
  static constexpr const char* kind = "object";

  /// Returns the role of its objects. Only weft's own kinds can be cloth or obstacles.
  virtual Object::Role role() const { return Object::Role::other; }

  /// Returns the name of an object whose table gives none, or an empty string for the kind's name.
  /// The table has not been checked yet.
  virtual std::string usual_name(const Setting& /*keys*/) const { return ""; }

  /// Checks one table, and appends the object to `scene.others`. Every rank calls it, so it must
  /// not communicate. The scene already has its obstacles, and all that is not an object. It should
  /// not open large files, since a resumed run must do without them.
  virtual void read(const ObjectTable& table, Scene& scene) const = 0;

  /// Collective. Adds the scene's objects of this kind to a model, in the scene's order. It must
  /// use `OtherSpec::stored` for the mesh of an object that has it.
  virtual void add_objects(ModelBuilder& builder) const = 0;

  /// Collective. Makes the energies of those objects. The driver calls it at the start and after
  /// each repartition, also when there are none. The model outlives the energies.
  virtual std::vector<std::unique_ptr<Energy>> energies(const Model& /*model*/) const { return {}; }

  /// Collective. The driver calls it before each step of a scene that `is_adaptive`, and puts in
  /// the meshes that it returns. They must not intersect. Only weft's own cloth can have new
  /// meshes.
  virtual std::optional<Remeshing> adapt(const Model& /*model*/, NearPairs& /*pairs*/,
                                         State& /*state*/) const {
    return std::nullopt;
  }

  /// Collective. Returns fields to write beside the positions, velocities and forces of contact.
  /// Every frame must have the same ones.
  virtual std::vector<PointField> point_fields(const Frame& /*frame*/) const { return {}; }

  /// Collective. Returns a writer for the kind's series. If it returns null, weft writes the
  /// objects' triangles, lines or points itself. Each segment must then join a vertex to the next
  /// one.
  virtual std::unique_ptr<Observer> writer(const Model& /*model*/,
                                           const SeriesTarget& /*target*/) const {
    return nullptr;
  }

  /// Returns what `weft check` prints after an object's name.
  virtual std::string describe(const Model& /*model*/, const Object& object) const {
    return ": " + std::to_string(object.vertex_count) + " vertices";
  }

  /// Returns the tables of a small scene with this kind in it, for `weft plugin test`.
  virtual std::string example() const = 0;
};

/// Returns each registered kind with its name, in order of role and then of name.
std::vector<std::pair<std::string, std::unique_ptr<ObjectKind>>> object_kinds();

/// Collective. Has every kind add its objects, and returns the model that they make.
Model build_model(const Comm& comm, Scene scene);

}  // namespace weft
