#pragma once

#include <optional>

#include "framework/mesh/mesh_share.hpp"

namespace weft {

/// The two sides of a seam are no further apart than the thinnest fabrics are thick, in metres.
inline constexpr double widest_seam = 1e-4;

/// Collective. Joins a cloth where an exporter has split it at its seams, and keeps the numbers of
/// its vertices: of those that are joined, all but the first become aliases. The mesh has this
/// rank's `Blocks` of the vertices, and gets the aliases among them.
///
/// A seam is where two border edges lie end to end on each other, within `widest_seam` and a
/// fiftieth of the size of their triangles. So pieces that touch at a point are not joined, and no
/// mesh is too fine. Nor are edges whose triangles lie flat on each other, as those of stacked
/// layers do.
///
/// Nor is an edge with an end among the sorted ids in `stitched`.
///
/// A join that would crush or repeat a triangle is left out. If there is one, this returns a vertex
/// on it.
std::optional<VertexId> join_split_seams(const Comm& comm, MeshShare& mesh,
                                         std::span<const VertexId> stitched = {});

}  // namespace weft
