#pragma once

#include "framework/model/model.hpp"
#include "framework/parallel/id_route.hpp"

namespace weft {

/// Which of a rank's vertices and triangles a route serves.
enum class Held {
  /// The vertices that it owns and the cells that it counts, for `IdRoute::collect`.
  own,
  /// Those and the halo's, for `IdRoute::fetch`.
  all,
  /// Like `own`, for the cloth alone.
  cloth,
};

/// Collective. These return the route between local arrays and arrays by permanent id. The first
/// leaves out the extra unknowns.
IdRoute vertex_route(const Model& model, Held held);
IdRoute triangle_route(const Model& model, Held held);

/// Returns the vertices of an object that this rank owns, with ids from 0.
std::vector<Vertex> own_vertices(const Model& model, const Object& object);

/// Collective. Returns a selection in an object that also holds the originals of its aliases.
Selection with_originals(const Model& model, const Object& object, const Selection& selection);

/// An `EdgeStitch` by local indices: its vertex, and then the two ends of its edge.
struct LocalStitch {
  std::array<LocalIndex, 3> vertices;
  double share;
};
/// Returns the lasting stitches that have an owned vertex, in their order.
std::vector<LocalStitch> local_stitches(const Model& model);

/// Return this rank's own part of the whole mesh, or of one object with ids from 0.
MeshShare own_share(const Model& model);
MeshShare own_share(const Model& model, const Object& object);
/// Like `own_share`, with the pins taken off, so that it can be the mesh of a new scene.
MeshShare unpinned_share(const Model& model, const Object& object);

}  // namespace weft
