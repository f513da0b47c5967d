#pragma once

#include <memory>

#include "framework/interfaces/energy.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// Collective. Makes the energy that keeps the model's lasting stitches shut.
std::unique_ptr<Energy> stitch_energy(const Model& model);

}  // namespace weft
