#pragma once

#include <array>
#include <vector>

#include "framework/interfaces/response.hpp"

namespace weft {

/// A pair that a move brings as close as it may come, after a share `time` of it.
struct Hit {
  ContactPair pair;
  double time;
};

/// Puts hits into an order that does not depend on the partition.
void sort_by_ids(const Surface& surface, std::vector<Hit>& hits);

/// Collective. Returns the hits that are the first of some vertex, which would never get as far as
/// its others.
std::vector<Hit> first_hits(const Surface& surface, std::span<const Hit> hits);

/// Finds, by the scene's CCD, the pairs that a move would bring too close.
class MoveCheck {
 public:
  /// One move may close a gap to this share of what it was, or of the contact distance if that is
  /// less.
  static constexpr double least_share = 0.1;

  explicit MoveCheck(const CollisionContext& context) : context_(context) {}

  /// Collective. Returns the hits with a vertex that this rank owns, in any order.
  std::vector<Hit>& find_hits(std::span<const Vec3> x, std::span<const Vec3> move);
  /// Returns those of the last move again. The caller may reorder them.
  std::vector<Hit>& hits() { return hits_; }
  /// Returns the time of the last move's earliest hit on any rank, or 1.
  double safe_share() const { return safe_share_; }
  /// Says whether, on any rank, the last move would have closed a pair that is already as close as
  /// it can get.
  bool is_jammed() const { return is_jammed_; }

  /// Forgets the last move, as if it had been free.
  void forget() {
    safe_share_ = 1;
    is_jammed_ = false;
  }

 private:
  static constexpr std::size_t batch_size = 128;

  void check(const NearList& batch);
  double go_on_until_near(const ContactPair& pair, const CcdQuery& whole, double time) const;

  CollisionContext context_;
  std::vector<Hit> hits_;
  double safe_share_ = 1;
  bool is_jammed_ = false;
  std::array<const ContactPair*, batch_size> asked_{};
  std::array<CcdQuery, batch_size> queries_;
  std::array<double, batch_size> times_{};
};

}  // namespace weft
