#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/algebra/movers.hpp"
#include "framework/contact/broad_phase.hpp"
#include "framework/contact/candidate_cache.hpp"
#include "framework/contact/pair_filter.hpp"
#include "framework/core/profile.hpp"

namespace weft {

/// A pair within range of contact.
struct Contact {
  ContactPair pair;
  Closest closest;
  /// The distance between the mid-surfaces, in metres. It is negative behind a plane.
  double distance = 0;
  PairRange range{};

  double gap() const { return distance - range.offset; }
  /// Returns the unit vector from the second primitive to the first.
  Vec3 normal() const { return closest.separation / distance; }
};

/// A selection of the cached candidate pairs. It is valid until the next query of `NearPairs`.
struct NearList {
  std::span<const Candidate> candidates;
  std::span<const std::int32_t> numbers;

  std::size_t size() const { return numbers.size(); }
  bool empty() const { return numbers.empty(); }
  const ContactPair& operator[](std::size_t k) const { return candidates[numbers[k]].pair; }
};

/// Finds the pairs of primitives that are in contact, or could come into contact during a move. It
/// gives each rank all pairs that have a vertex which the rank owns.
///
/// It caches the detector's candidates, and searches again only around vertices that have moved
/// far. The results never depend on when it last searched. Their vertices are numbered as in
/// `surface()`, so index `x()` with them, and not the positions that were passed in.
class NearPairs {
 public:
  /// `backup` comes from `Detector::backup`, and `needs_every_pair` from the scene's `Response`.
  NearPairs(const Model& model, BroadPhase& detector, Profile& profile,
            std::unique_ptr<BroadPhase> backup = nullptr, bool needs_every_pair = true);

  /// Allows later queries to reach up to these multiples of the contact distance, which must be 1
  /// or more: the first for pairs with a point, and the second for two edges.
  void look_as_far_as(std::array<double, 2> shares);

  /// Tunes the cache for an integrator that divides each step into this many small ones.
  void expect_small_steps(double count) { cache_.expect_small_steps(count); }

  /// Collective. Returns the pairs in contact at `x`, in order of their `permanent_key`.
  const std::vector<Contact>& contacts(std::span<const Vec3> x);
  /// Collective. Visits the same pairs in any order, and needs no memory for a list of them.
  void for_each_contact(std::span<const Vec3> x, const std::function<void(const Contact&)>& visit);
  /// Collective. Like `contacts`, with the contact distance multiplied by `shares`. Those are as in
  /// `look_as_far_as`, and must be within that and the same in every call. The result stays valid
  /// across a call of `contacts` at the same positions.
  const std::vector<Contact>& nearby(std::span<const Vec3> x, std::array<double, 2> shares);
  /// Returns a counter that rises, on all ranks together, whenever `nearby` recomputes its result.
  std::size_t revision() const { return nearby_.revision; }
  /// Collective. Searches again at `x`, and passes each contact to `is_enough` as it is found,
  /// leaving out planes. A rank stops when that returns true, and the result says whether any rank
  /// did. Otherwise `contacts` can reuse the search.
  bool screen_contacts(std::span<const Vec3> x,
                       const std::function<bool(const Contact&)>& is_enough);
  /// Collective. Returns every pair whose gap falls to `share` times the contact distance during
  /// the straight move from `x` to `x` + `move`. It may return other pairs too.
  NearList along(std::span<const Vec3> x, std::span<const Vec3> move, double share = 1);
  /// Collective. Adds to the profile the pairs in contact at `x` that the detector left out.
  void count_missed(std::span<const Vec3> x);

  /// Promises that the list `x` stays as it is, on every rank, until the next call. Queries about
  /// that very list then need no reduction to learn whether anything has moved. `move` is a list
  /// that `along` may have been given since the last call without one; it adds the promise that `x`
  /// lies on that move. All ranks must make the same calls, with lists that have storage even when
  /// empty. A call with no list ends the promise.
  void vouch_for(std::span<const Vec3> x, std::span<const Vec3> move = {});

  /// Collective. Until the next call, queries leave out pairs that have no vertex in the active
  /// set, and may not move any other vertex.
  void narrow(const ActiveSet& active);
  /// Collective. Drops the collision halo's vertices if many are no longer near, which renumbers
  /// them. The driver calls it before each step.
  void tidy();

  const Surface& surface() const { return surface_; }
  /// The positions and the moves of the last query, extended to the collision halo.
  std::span<const Vec3> x() const { return x_; }
  std::span<const Vec3> move() const { return move_; }
  /// The present active set, extended to the collision halo.
  ActiveSet active() const { return {is_whole_, flags_}; }
  /// Whether this rank counts a pair in sums. Exactly one rank does.
  bool counts(const ContactPair& pair) const;

 private:
  struct Answer {
    std::vector<Contact> contacts;
    /// Whether the list is valid for `x_` and the present active set.
    bool is_current = false;
    std::size_t revision = 0;
  };

  const std::vector<Contact>& ask(Answer& answer, std::span<const Vec3> x,
                                  std::array<double, 2> shares);
  /// Collective. Says whether the answers are for other positions than `x`, or there are none.
  bool has_moved(std::span<const Vec3> x);
  /// Visits those of `near_` that are within range. The shares are as in `nearby`.
  template <class Visit>
  void measure_near(std::array<double, 2> shares, Visit&& visit);
  void forget_answers() { contacts_.is_current = nearby_.is_current = false; }
  /// Lists in `near_` the active candidates that their cached axes do not separate. The shares are
  /// as in `nearby`.
  void find_near(std::span<const Vec3> x, std::span<const Vec3> move, std::array<double, 2> shares,
                 const CandidateCache::Screen& screen = {});
  /// Collective. Copies a query's lists, and makes the cache cover them.
  void take_query(std::span<const Vec3> x, std::span<const Vec3> move, const ActiveSet& moving,
                  const CandidateCache::Screen& screen);
  /// Says whether the active vertices' balls are all at one fraction of the move in `swept_`.
  bool is_on_sweep() const;
  /// Lists those of some candidates that their axes do not separate, given each one's number.
  /// `slack` is a further share of the contact distance, which no pair's scale shrinks.
  template <class NumberOf>
  void sift(std::vector<std::int32_t>& list, std::size_t count, NumberOf number_of,
            std::array<double, 2> shares, double slack);

  const Model& model_;
  Profile& profile_;
  Surface surface_;
  CandidateCache cache_;
  std::vector<Vec3> x_, move_;
  /// For the last query, and for the last one that had a move.
  std::vector<MovingBall> balls_, swept_;
  bool is_whole_ = true, has_set_aside_ = true;
  std::vector<std::uint8_t> flags_;
  Movers movers_;
  /// Indices into the cache's candidates.
  std::vector<std::int32_t> near_;
  /// The shares that `nearby` is asked for.
  std::optional<std::array<double, 2>> nearby_shares_;
  /// The candidates that may be `nearby` somewhere on the move in `swept_`, if they are known. A
  /// line search then has no others to test.
  std::vector<std::int32_t> passing_;
  bool knows_passing_ = false;

  Answer contacts_, nearby_;
  /// The list that has been vouched for, and the last move that the cache was made to cover.
  const Vec3 *vouched_ = nullptr, *covered_move_ = nullptr;
  /// Whether the answers are for that list, and whether it lies on that move.
  bool are_answers_vouched_ = false, is_on_covered_move_ = false;
};

}  // namespace weft
