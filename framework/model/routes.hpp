#pragma once

#include "framework/model/model.hpp"
#include "framework/parallel/id_route.hpp"

namespace weft {

/// Which of a rank's vertices and triangles a route serves.
enum class Held {
  /// Those that it owns or counts, to be collected.
  own,
  /// The halo too, to be fetched.
  all,
  /// As `own`, without the obstacles that yield.
  cloth,
};

/// Collective. Without edge unknowns.
IdRoute vertex_route(const Model& model, Held held);
IdRoute triangle_route(const Model& model, Held held);

/// This rank's own part of the whole mesh, or of one of its objects with ids from 0.
MeshShare own_share(const Model& model);
MeshShare own_share(const Model& model, const Object& object);
/// The same, as a source of a scene would give it.
MeshShare unpinned_share(const Model& model, const Object& object);

}  // namespace weft
