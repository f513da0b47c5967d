#pragma once

#include "framework/model/mesh_share.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// Collective. The guides of one of a scene's hairs, as segments with ids from 0. The first rank
/// grows them, clear of the `obstacles`, which need have no more than their figures.
MeshShare grow_hair(const Comm& comm, const Scene& scene, const HairSpec& hair,
                    std::span<const Object> obstacles);

}  // namespace weft
