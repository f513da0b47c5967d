#pragma once

#include <memory>
#include <span>

#include "framework/interfaces/energy.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// Draws the model's open seams shut, and its tacks to their points.
std::unique_ptr<Energy> seam_energy(const Model& model);

/// Ties the vertices of the obstacles that yield to their targets.
std::unique_ptr<Energy> flesh_energy(const Model& model);

/// Collective. How far the furthest of those is from its target.
double largest_deviation(const Model& model, double time, std::span<const Vec3> x);

}  // namespace weft
