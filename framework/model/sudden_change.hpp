#pragma once

#include "framework/model/state.hpp"

namespace weft {

/// A field that the state has from when a program changes the forces on the cloth until the next
/// step. A scheme that looks back over earlier steps should then start afresh.
inline constexpr const char* sudden_change_field = "sudden_change";

/// Collective.
inline void note_sudden_change(const Model& model, State& state) {
  state.field(model, sudden_change_field, State::Domain::run, 1)[0] = 1;
}

/// Collective. Whether there has been one, which is then forgotten.
inline bool take_sudden_change(State& state) { return state.fields.erase(sudden_change_field) > 0; }

}  // namespace weft
