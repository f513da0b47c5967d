#pragma once

#include <vector>

#include "framework/model/selection.hpp"
#include "solvers/hybrid/segmentation.hpp"

namespace weft {

/// Collective. For each owned vertex of loose cloth on a limb, the sphere in which it may move at
/// time 0 and stay `clearance` off the limb.
std::vector<Ball> sleeve_spheres(const Model& model, const Wearer& wearer,
                                 const Segmentation& segmentation, double clearance);

}  // namespace weft
