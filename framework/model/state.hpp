#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// A vector for each local vertex.
using VertexField = std::vector<Vec3>;

/// Everything that changes in a simulation. Plugins keep their history here and nowhere else, so a
/// copy of the state is all that it takes to go back.
struct State {
  /// What a field has values for. Those on pairs come and go, through `remember_pairs`.
  enum class Domain { vertex, triangle, run, pair };

  struct Field {
    Domain domain = Domain::run;
    int components = 1;
    std::vector<double> values;
  };

  /// The name of a field that is 1 at each vertex whose pin has been released.
  static constexpr const char* released_field = "pin.released";

  double time = 0;
  /// Between steps, ghosts and obstacles are up to date.
  VertexField x, v;
  std::map<std::string, Field> fields;

  /// The values of a field, `components` to each local vertex or triangle, or to the whole run.
  /// The first call registers it, filled with zeros, and every rank must make that call in the same
  /// step. When the state moves, a vertex's values come from its owner, and a triangle's from the
  /// rank that counts it.
  std::span<double> field(const Model& model, const std::string& name, Domain domain,
                          int components);
  /// A field of a vector at each vertex.
  std::span<Vec3> vectors(const Model& model, const std::string& name) {
    return as_vectors(field(model, name, Domain::vertex, 3));
  }
};

/// Collective. The box around all the cloth and hair.
Box cloth_extent(const Model& model, const State& state);

/// Collective. Gives each owned alias the values of its original, in an array with `components` to
/// each local vertex.
void copy_to_aliases(const Model& model, std::span<double> values, int components);
void copy_to_aliases(const Model& model, std::span<Vec3> values);
/// Collective. The state as users see it, in which each alias has its original's position and
/// velocity. In the state that is simulated an alias stays at its start, as any vertex of no
/// triangle does.
State with_aliases_placed(const Model& model, State state);

/// At time 0.
State initial_state(const Model& model);

}  // namespace weft
