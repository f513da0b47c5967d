#pragma once

#include <functional>
#include <vector>

#include "framework/contact/moving_ball.hpp"
#include "framework/contact/surface.hpp"
#include "framework/core/profile.hpp"
#include "framework/interfaces/detector.hpp"

namespace weft {

/// Keeps every pair that could come into contact while each vertex stays in a padded tube around
/// one straight move, with all of them equally far along it. When some vertices leave their tubes,
/// it searches again around those alone.
class Tube {
 public:
  /// Sees each candidate as it is found, with the positions at the start of the move, and returns
  /// true to end this rank's search there.
  using Screen = std::function<bool(const ContactPair&, std::span<const Vec3>)>;

  /// If `needs_every_pair`, what the detector's backup finds is kept as well.
  Tube(Surface& surface, Detector& detector, bool needs_every_pair, Profile& profile)
      : surface_(surface),
        detector_(detector),
        backup_(detector.backup()),
        needs_every_pair_(needs_every_pair),
        profile_(profile),
        work_(profile.work) {}

  /// Collective. Makes sure that it holds a move, which comes extended to the guests. True if the
  /// candidates have changed; there may then be more guests. If the screen has ended the search
  /// on any rank, call `forget` on all of them.
  bool cover(std::span<const Vec3> x, std::span<const Vec3> move, const Screen& screen = {});
  /// The next move starts afresh.
  void forget() { is_known_ = false; }

  std::span<Candidate> candidates() { return candidates_; }
  /// Those that only the backup found.
  std::span<const Candidate> missed() const { return missed_; }
  bool may_miss() const { return backup_ != nullptr; }

 private:
  /// Collective. The stretch of the axis that is nearest to a move.
  std::pair<double, double> progress(std::span<const Vec3> x, std::span<const Vec3> move) const;
  /// Collective. Whether any vertex leaves its tube. Those that come close to that are `fresh_`.
  bool find_strays(std::span<const Vec3> x, std::span<const Vec3> move, double from, double to);
  void search(const Screen& screen);
  /// Adds the candidates that the detector reports, and returns false if the screen ended that.
  bool detect(const Screen& screen, std::vector<std::uint64_t>& reported);
  void drop_stale(std::vector<Candidate>& candidates) const;
  void find_missed(std::vector<std::uint64_t>& reported);
  void add_planes();

  Surface& surface_;
  Detector& detector_;
  std::unique_ptr<Detector> backup_;
  bool needs_every_pair_;
  Profile& profile_;
  Work& work_;
  bool is_known_ = false;
  /// The axis runs from `origin_` by `path_`.
  std::vector<Vec3> origin_, path_;
  /// The vertices that have just been given a new axis.
  std::vector<std::uint8_t> fresh_;
  std::vector<MovingBall> balls_;
  std::vector<Candidate> candidates_, missed_;
};

}  // namespace weft
