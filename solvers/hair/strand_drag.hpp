#pragma once

#include <memory>

#include "framework/interfaces/energy.hpp"

namespace weft {

/// The air's drag on one of the hairs of a scene that has air.
std::unique_ptr<Energy> strand_drag(const Model& model, int hair);

}  // namespace weft
