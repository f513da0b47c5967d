#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "framework/geometry/mesh.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// A coarse animation that the cloth follows. Every rank reads all of it, and may throw
/// `InputError`.
class TrackedSeries {
 public:
  virtual ~TrackedSeries() = default;
  virtual Mesh rest() const = 0;
  /// Returns the object of each vertex, or an empty list if all are 0.
  virtual std::vector<std::int32_t> objects() const = 0;
  /// Returns the positions at a time, interpolated linearly between frames.
  virtual std::vector<Vec3> positions(double time) = 0;
};

struct TrackSpec {
  std::string place;
  std::function<std::unique_ptr<TrackedSeries>()> open;
  /// The stiffness of the springs on the averages, over the cloth's inertia in one step.
  double stiffness = 10;
  /// The distance between the patches that are averaged over, in metres, or 0 to go by the fabric.
  double spacing = 0;
};

/// Reads the table `[track]`. The series is not opened before it is needed.
TrackSpec read_track(const Setting& table, const std::filesystem::path& folder,
                     const TimeSpec& time);

}  // namespace weft
