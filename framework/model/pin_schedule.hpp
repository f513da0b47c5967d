#pragma once

#include <span>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// Whether a cloth has a pin that is soft, or that holds only for a while.
bool has_scheduled_pins(const Model& model, const Object& object);

/// Collective. For each vertex of the local mesh, returns the last pin that selects it and holds in
/// the step that begins at a time, or -1. It looks only at cloths that have scheduled pins.
std::vector<std::int32_t> scheduled_pins(const Model& model, double time);

/// Collective. Has the rigid ones among those pins drive their vertices, frees the other vertices
/// of those cloths, and sets `Model::pin_time`. It leaves out vertices that are dragged, or that
/// have a flag in `released`, which may be empty. If this returns true, the model must be laid out
/// again.
bool follow_pin_schedule(Model& model, double time, std::span<const double> released);

/// Whether a pin takes hold or lets go between the steps that begin at two times.
bool has_pin_change(const Scene& scene, double before, double now);
/// Whether a load starts or stops between them.
bool has_load_change(const Scene& scene, double before, double now);

}  // namespace weft
