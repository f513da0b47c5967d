#pragma once

#include <memory>

#include "framework/interfaces/energy.hpp"

namespace weft {

/// Stretching, bending and twisting of one of the scene's hairs. It is no stiffer in tension than
/// it need be for its own weight to stretch it by `stretch` at most.
std::unique_ptr<Energy> rod_energy(const Model& model, int hair, double stretch);

}  // namespace weft
