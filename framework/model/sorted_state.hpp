#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/model/state.hpp"

namespace weft {

/// A state in order of permanent id, which so fits any partition of its model. It is how state
/// migrates, and what a checkpoint stores.
struct SortedState {
  struct Field {
    State::Domain domain = State::Domain::run;
    int components = 1;
    /// For this rank's `Blocks` of the cloth's vertices or triangles, or any share of the pairs.
    std::vector<double> block;
    /// Of a vertex field, if the model has edge unknowns: those of the three sides of each triangle
    /// in this rank's block.
    std::vector<double> sides;
    /// The same on every rank: for the obstacles' vertices, or for the run.
    std::vector<double> common;
  };

  double time = 0;
  /// The registered fields, and "position" and "velocity".
  std::map<std::string, Field> fields;
};

/// Collective.
SortedState sort_state(const Model& model, const State& state);
/// Collective. With ghosts up to date.
State unsort_state(const Model& model, const SortedState& sorted);

/// Collective. Whether each field has the sizes that a model gives it.
bool fits(const Model& model, const SortedState& sorted);

}  // namespace weft
