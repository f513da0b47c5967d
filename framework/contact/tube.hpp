#pragma once

#include <vector>

#include "framework/contact/moving_ball.hpp"
#include "framework/contact/surface.hpp"
#include "framework/core/work.hpp"
#include "framework/interfaces/detector.hpp"

namespace weft {

/// Keeps every pair that could come into contact while each vertex stays in a padded tube around
/// one straight move, with all of them equally far along it. When some vertices leave their tubes,
/// it searches again around those alone.
class Tube {
 public:
  Tube(Surface& surface, Detector& detector, Work& work)
      : surface_(surface), detector_(detector), work_(work) {}

  /// Collective. Makes sure that it holds a move, which comes extended to the guests. True if the
  /// candidates have changed; there may then be more guests.
  bool cover(std::span<const Vec3> x, std::span<const Vec3> move);
  /// The next move starts afresh.
  void forget() { is_known_ = false; }

  std::span<Candidate> candidates() { return candidates_; }

 private:
  /// Collective. The stretch of the axis that is nearest to a move.
  std::pair<double, double> progress(std::span<const Vec3> x, std::span<const Vec3> move) const;
  /// Collective. Whether any vertex leaves its tube. Those that come close to that are `fresh_`.
  bool find_strays(std::span<const Vec3> x, std::span<const Vec3> move, double from, double to);
  void search();
  void add_planes();

  Surface& surface_;
  Detector& detector_;
  Work& work_;
  bool is_known_ = false;
  /// The axis runs from `origin_` by `path_`.
  std::vector<Vec3> origin_, path_;
  /// The vertices that have just been given a new axis.
  std::vector<std::uint8_t> fresh_;
  std::vector<MovingBall> balls_;
  std::vector<Candidate> candidates_;
};

}  // namespace weft
