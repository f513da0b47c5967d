#pragma once

#include "framework/geometry/place.hpp"
#include "io/series/series.hpp"

namespace weft {

/// Opens an npz file. An array that it lacks may come from the rest mesh. Throws `InputError`.
std::unique_ptr<Series> open_npz(const std::filesystem::path& path, const SeriesOptions& options);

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

/// Writes a series and its obstacles as an npz file, with the map and the poses unless they are
/// empty. Throws `RunError`.
void write_npz(const std::filesystem::path& path, const Series& series, const CoarseMap& map,
               const BodyPoses& poses = {});

}  // namespace weft
