#pragma once

#include "framework/model/remeshing.hpp"
#include "objects/cloth/adapt/bisection.hpp"

namespace weft {

/// Collective. Gives permanent ids to the pieces of an adapted mesh and to their vertices, and maps
/// the old mesh to them. In each object, the vertices that stay come first, and the parts of a
/// triangle take its place in the order. `vertex_count` is what `bisect` has returned.
Remeshing number_pieces(const Model& model, std::span<const Piece> pieces,
                        std::span<const std::uint8_t> removed, VertexId vertex_count);

}  // namespace weft
