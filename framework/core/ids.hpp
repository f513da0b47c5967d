#pragma once

#include <cstdint>

namespace weft {

/// Permanent: objects in scene order, cloth before obstacles, and vertices in file order.
using VertexId = std::int64_t;
/// Permanent, in the same order as `VertexId`.
using TriangleId = std::int64_t;
/// A place in one rank's arrays. It lasts until the next repartition.
using LocalIndex = std::int32_t;

inline constexpr LocalIndex no_index = -1;

}  // namespace weft
