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

/// Calls `visit(owned, other)` for each owned vertex or extra unknown, with every other that shares
/// a triangle, a segment or a lasting stitch with it. A pair comes once for each that it shares.
template <class Visit>
void for_each_neighbour(const Model& model, Visit&& visit) {
  const auto among = [&](std::initializer_list<LocalIndex> members) {
    for (const LocalIndex v : members) {
      for (const LocalIndex other : members) {
        if (model.mesh.owns(v) && other != no_index && other != v) visit(v, other);
      }
    }
  };
  for (const Triangle& t : model.mesh.triangles)
    among({t.vertices[0], t.vertices[1], t.vertices[2], t.edges[0], t.edges[1], t.edges[2]});
  for (const Segment& s : model.mesh.segments) among({s.vertices[0], s.vertices[1], s.unknown});
  for (const auto& [vertices, share] : local_stitches(model))
    among({vertices[0], vertices[1], vertices[2]});
}

/// Return this rank's own part of the whole mesh, or of one object with ids from 0.
MeshShare own_share(const Model& model);
MeshShare own_share(const Model& model, const Object& object);
/// Like `own_share`, with the pins taken off, so that it can be the mesh of a new scene.
MeshShare unpinned_share(const Model& model, const Object& object);

}  // namespace weft
