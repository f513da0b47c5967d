#pragma once

#include <memory>

#include "framework/interfaces/object_kind.hpp"

namespace weft {

/// The keys that make an `[[obstacle]]` a free rigid body, and describe it.
inline const Words free_body_keys{"mass", "velocity", "force", "free"};

/// Reads those keys into an obstacle whose shape has been read. `scene` has the obstacles before
/// it.
void read_free_body(const Setting& table, const Scene& scene, ObstacleSpec& obstacle);

/// Collective. Adds a free body to a model. `mesh` has its surface, or the ends of its axis.
void add_free_body(ModelBuilder& builder, Object object, Mesh mesh);

/// Collective. Makes the energy of the forces that the scene puts on its free bodies.
std::unique_ptr<Energy> body_forces(const Model& model);

}  // namespace weft
