#pragma once

#include <vector>

#include "framework/model/scene.hpp"
#include "io/json.hpp"

namespace weft {

/// What it takes for a running simulation to follow an edit of its scene.
enum class Remedy {
  /// Only its looks, its duration, its world or its fabrics have changed.
  commands,
  /// Frictions or methods have changed too, so a new simulation must take over its state.
  hand_over,
  restart,
};
Remedy remedy_for(const Scene& before, const Scene& after);

/// Returns the `Session` commands that give a simulation the world and the fabrics of `after`.
std::vector<Json> commands_for(const Scene& before, const Scene& after);

/// Says whether garments that were sewn for one scene can be worn in another.
bool sews_alike(const Scene& a, const Scene& b);

}  // namespace weft
