#pragma once

#include "framework/model/model.hpp"

namespace weft {

// Garments as they hang. Every function is collective.

/// This rank's share of an object, which starts where it is in `x`, with its seams welded.
MeshShare worn_share(const Model& model, const Object& object, std::span<const Vec3> x);

/// The distance that each of the model's stitches still spans.
std::vector<double> stitch_lengths(const Model& model, std::span<const Vec3> x);

/// Moves each vertex of a pattern that the first rank has to where an earlier garment has the same
/// point of the same panel. Where a panel has grown, its nearest triangle is extended.
void start_on(const Comm& comm, const MeshShare& garment, MeshShare& pattern);

}  // namespace weft
