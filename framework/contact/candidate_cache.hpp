#pragma once

#include <functional>
#include <vector>

#include "framework/algebra/movers.hpp"
#include "framework/contact/broad_phase.hpp"
#include "framework/contact/moving_ball.hpp"
#include "framework/contact/surface.hpp"
#include "framework/core/profile.hpp"

namespace weft {

/// Caches the candidate pairs of the broad phase. Each vertex has a padded region around one
/// straight move, and the cache holds every pair that could touch while all vertices stay in their
/// regions, at the same fraction of that move. When some leave, it searches again around those
/// alone.
class CandidateCache {
 public:
  /// A callback that sees each candidate as it is found, with the positions at the start of the
  /// move. It returns true to end this rank's search early.
  using Screen = std::function<bool(const ContactPair&, std::span<const Vec3>)>;

  /// `backup` is the detector's `Detector::backup`, and may be null. With `needs_every_pair`, the
  /// pairs that only the backup finds become candidates too.
  CandidateCache(Surface& surface, BroadPhase& detector, std::unique_ptr<BroadPhase> backup,
                 bool needs_every_pair, Profile& profile)
      : surface_(surface),
        detector_(detector),
        backup_(std::move(backup)),
        needs_every_pair_(needs_every_pair),
        profile_(profile),
        work_(profile.work) {}

  /// Collective. Updates the cache so that it covers a move, given for the collision halo too. It
  /// returns true if the candidates changed, in which case that halo may have grown. If `screen`
  /// ended the search on any rank, the caller must call `forget` on all ranks.
  bool cover(std::span<const Vec3> x, std::span<const Vec3> move, const Screen& screen = {});
  /// Until the next call, only the vertices in the active set will move. They must not be those of
  /// the obstacles that every rank has.
  void narrow(const ActiveSet& active) {
    unchecked_.narrow(active);
    unboxed_.narrow(active);
    resting_count_ = 0;
  }
  /// Puts the candidates that have no vertex in the active set first. That set includes the guests.
  /// That lasts until the next `narrow`, or the search that follows one.
  void set_aside(const ActiveSet& active);
  /// The number of candidates that have been set aside.
  std::size_t resting_count() const { return resting_count_; }

  /// Sets how far apart the pairs that it holds may be. The surface's margin must allow for that.
  void set_range(SearchRange range) {
    range_ = range;
    forget();
  }
  /// Suits the cache to steps that are divided into this many small ones. Their moves are short and
  /// alike, so it pads the regions more, and lets them run on beyond the present move.
  void expect_small_steps(double count);

  /// Empties the cache, so that the next call of `cover` searches everywhere.
  void forget() { is_known_ = false; }
  bool is_known() const { return is_known_; }

  std::span<Candidate> candidates() { return candidates_; }
  /// Returns the candidates that the backup found and the detector did not.
  std::span<const Candidate> missed() const { return missed_; }
  bool may_miss() const { return backup_ != nullptr; }

 private:
  /// Collective. Returns the fractions of the cached move that best fit the ends of a new one.
  std::pair<double, double> progress(std::span<const Vec3> x, std::span<const Vec3> move,
                                     const ActiveSet& moving) const;
  /// Collective. Says whether any vertex leaves its region, and marks those near its rim `fresh_`.
  bool find_strays(std::span<const Vec3> x, std::span<const Vec3> move, const ActiveSet& moving,
                   double from, double to);
  /// Collective. Returns by what factor the new paths may be longer than a move that covers those
  /// fractions of the old ones. It may mark more vertices `fresh_`.
  double look_ahead(std::span<const Vec3> move, double from, double to);
  void search(const ActiveSet& moved, const Screen& screen);
  /// Adds the candidates that the detector reports, and returns false if the screen ended that.
  bool detect(const Screen& screen, std::vector<std::uint64_t>& reported);
  void drop_stale(std::vector<Candidate>& candidates, std::size_t first) const;
  void find_missed(std::vector<std::uint64_t>& reported);
  void add_planes(const ActiveSet& moved);

  Surface& surface_;
  BroadPhase& detector_;
  std::unique_ptr<BroadPhase> backup_;
  bool needs_every_pair_;
  Profile& profile_;
  Work& work_;
  SearchRange range_;
  double padding_share_ = 1;
  bool is_known_ = false, is_stepping_finely_ = false;
  /// The cached move takes each vertex from `origin_` to `origin_` + `path_`.
  std::vector<Vec3> origin_, path_;
  /// Marks the vertices whose regions have just been renewed.
  std::vector<std::uint8_t> fresh_;
  std::vector<Candidate> candidates_, missed_;
  std::size_t resting_count_ = 0;
  /// The vertices that may have moved since the last `cover`, and since the last search. No other
  /// has a path.
  Movers unchecked_, unboxed_;
};

}  // namespace weft
