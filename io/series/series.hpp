#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "framework/geometry/mesh.hpp"

namespace weft {

struct SeriesFrame {
  double time = 0;
  Mesh cloth;
  /// Empty if there are none.
  Mesh obstacles;
  /// Both principal stretches of each cloth triangle, if the series stores them.
  std::vector<double> stretch;
  /// The object of each cloth vertex, and the pressure on it, likewise.
  std::vector<double> object, pressure = {};
};

/// Frames on disk, read one at a time by one process. Throws `InputError`.
class Series {
 public:
  virtual ~Series() = default;
  virtual std::int64_t frame_count() const = 0;
  virtual SeriesFrame frame(std::int64_t number) const = 0;
};

/// A run directory, a folder of OBJ or PLY frames in natural order, or a single mesh. Frames
/// without times are `frame_rate` to the second. There is at least one frame.
std::unique_ptr<Series> open_series(const std::filesystem::path& path, double frame_rate = 25);

}  // namespace weft
