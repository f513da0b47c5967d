#pragma once

#include <functional>
#include <memory>
#include <string>

#include "framework/geometry/mesh.hpp"

namespace weft {

/// A coarse animation that the cloth follows. Every rank reads all of it, and may throw
/// `InputError`.
class TrackedSeries {
 public:
  virtual ~TrackedSeries() = default;
  virtual Mesh rest() const = 0;
  /// Of each vertex, or empty if all are 0.
  virtual std::vector<std::int32_t> objects() const = 0;
  /// Between frames they move in straight lines.
  virtual std::vector<Vec3> positions(double time) = 0;
};

struct TrackSpec {
  std::string place;
  std::function<std::unique_ptr<TrackedSeries>()> open;
  /// Of the springs on the local averages, over the cloth's inertia in one step.
  double stiffness = 1000;
};

}  // namespace weft
