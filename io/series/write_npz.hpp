#pragma once

#include <set>

#include "framework/geometry/place.hpp"
#include "io/series/series.hpp"

namespace weft {

/// For each vertex of a dense mesh, where it is on a coarse one.
struct CoarseMap {
  std::vector<std::array<VertexId, 3>> vertices;
  std::vector<Vec3> weights;
};

/// The skeleton of a body through a series.
struct BodyPoses {
  /// For each joint, an earlier one or -1.
  std::vector<std::int64_t> parents;
  /// By frame and joint: where it is, and its turn against its parent as a rotation vector.
  std::vector<std::vector<Vec3>> joints, turns;
};

/// What an npz file holds beside a series' frames. Each part may be empty.
struct NpzExtras {
  CoarseMap map;
  BodyPoses poses = {};
  /// The objects among the obstacles that yield.
  std::set<int> yielding = {};
};

/// Writes a series and its obstacles as an npz file. Throws `RunError`.
void write_npz(const std::filesystem::path& path, const Series& series, const NpzExtras& extras);

}  // namespace weft
