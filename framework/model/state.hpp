#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// A vector for each local vertex.
using VertexField = std::vector<Vec3>;

/// Everything that changes in a simulation, as one rank sees it. Plugins keep their history here
/// and nowhere else. The driver can then undo a step, repartition the cloth and write a checkpoint
/// with no help from them.
struct State {
  /// What a field has values for: each local vertex, each local triangle and then each segment, the
  /// run as a whole, or pairs in contact. Fields on pairs are written with `remember_pairs`.
  enum class Domain { vertex, triangle, run, pair };

  struct Field {
    Domain domain = Domain::run;
    int components = 1;
    std::vector<double> values;
  };

  /// The name of a field that is 1 at each vertex whose pin has been released.
  static constexpr const char* released_field = "pin.released";

  /// The names of two fields that a run has once a pin has taken hold or let go. They hold each
  /// vertex's `PinGrip`, and `Model::pin_time`.
  static constexpr const char *grip_field = "pin.grip", *pin_time_field = "pin.time";

  double time = 0;
  /// The positions and the velocities of all local vertices. Between steps, those of ghosts and
  /// obstacles are up to date.
  VertexField x, v;
  std::map<std::string, Field> fields;

  /// Returns the values of a named field, with `components` numbers for each local vertex, for each
  /// local triangle, or for the whole run. The first call registers the field and fills it with
  /// zeros, and every rank must make that call in the same step.
  ///
  /// After a repartition or a resume, a vertex has the values that its owner had, and a triangle
  /// those of the rank that counted it. Call this anew in each step: the span does not outlast a
  /// step that is undone.
  ///
  /// When a mesh adapts, the values at vertices are interpolated, and a vertex field whose name
  /// ends in ".v" keeps its momentum, as the velocities do. A triangle's values go to its parts. If
  /// it has three, they are taken to be one for each side, and a side that is new gets 0.
  std::span<double> field(const Model& model, const std::string& name, Domain domain,
                          int components);
  /// Like `field`, for a field that has one vector at each vertex.
  std::span<Vec3> vectors(const Model& model, const std::string& name) {
    return as_vectors(field(model, name, Domain::vertex, 3));
  }
};

/// Collective. Returns the box around all objects but the obstacles.
Box cloth_extent(const Model& model, const State& state);

/// Collective. Gives each owned alias the values of its original, in an array with `components` to
/// each local vertex.
void copy_to_aliases(const Model& model, std::span<double> values, int components);
void copy_to_aliases(const Model& model, std::span<Vec3> values);
/// Collective. Returns the state as users see it, in which each alias has its original's position
/// and velocity. In the state that is simulated an alias stays at its start, as any vertex of no
/// triangle does.
State with_aliases_placed(const Model& model, State state);

/// Returns the state at time 0.
State initial_state(const Model& model);

}  // namespace weft
