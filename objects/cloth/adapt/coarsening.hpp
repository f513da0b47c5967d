#pragma once

#include "framework/contact/near_pairs.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// Collective. Flags the local vertices whose bisection is to be undone. Such a vertex is the
/// newest corner of all its triangles, which are much finer than `fineness` asks. It is also close
/// to the middle of its edge, and can go there without pressing on anything.
std::vector<std::uint8_t> vertices_to_remove(const Model& model, NearPairs& pairs, State& state,
                                             std::span<const double> fineness);

/// Collective. Passes the momentum of those vertices on to the ends of their edges, which will get
/// their mass.
void hand_over_momentum(const Model& model, std::span<const std::uint8_t> removed, State& state);

}  // namespace weft
