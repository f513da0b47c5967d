#pragma once

#include <optional>

#include "framework/contact/near_pairs.hpp"
#include "framework/model/remeshing.hpp"

namespace weft {

/// Collective. Returns new meshes for the cloth, if a change is due and is needed. They come from
/// splitting edges at their middles, which leaves the surface where it is, and from undoing such
/// splits where that is safe. So they intersect nothing, and are the same on any number of ranks.
std::optional<Remeshing> adapt_cloth(const Model& model, NearPairs& pairs, State& state);

}  // namespace weft
