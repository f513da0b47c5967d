#pragma once

#include "solvers/wrinkles/curves/skeleton.hpp"

namespace weft {

/// Collective. On the first rank, square pictures over the guide's texture coordinates: "height",
/// in which white is `full_height`, and "normal", in tangent space with x along u and y towards v.
/// Charts are padded by a few texels.
std::map<std::string, Image> bump_maps(const Comm& comm, const Charts& charts,
                                       const GuideSurface& surface, const Skeleton& skeleton,
                                       int size, double full_height);

}  // namespace weft
