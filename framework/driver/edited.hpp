#pragma once

#include <memory>

#include "framework/driver/simulation.hpp"
#include "framework/editing/mesh_edit.hpp"

namespace weft {

/// Collective. A simulation that goes on from another, with one cloth's mesh changed. It reads no
/// file. Nothing is dragged in it, and contacts have no history. Where the edit leaves cloth
/// crossed, that is untangled, and if it cannot be, the edit is refused.
std::unique_ptr<Simulation> edited(const Simulation& simulation, const MeshEdit& edit);

}  // namespace weft
