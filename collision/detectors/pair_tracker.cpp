#include "collision/detectors/pair_tracker.hpp"

#include <algorithm>
#include <utility>

namespace weft {

void PairTracker::watch(const ClothShape& shape) {
  starts_.assign(shape.x.begin(), shape.x.begin() + std::ssize(shape.rest));
  ends_ = starts_;
  for (std::size_t v = 0; v < ends_.size(); ++v) ends_[v] += shape.move[v];
  has_tracks_ = false;
}

void PairTracker::start(const CurvedCloth& cloth, std::vector<ElementPair> pairs) {
  has_tracks_ = !starts_.empty();
  std::ranges::sort(pairs, {}, &ElementPair::own);
  tried_for_.assign(cloth.tree().elements().size(), -1);
  tracks_.clear();
  const Visit ignore = [](std::int32_t, std::int32_t) {};
  for (const ElementPair& pair : pairs) {
    if (tried_for_[pair.other] == pair.own) continue;
    tracks_.push_back(pair);
    spread(cloth, pair, ignore);
  }
}

std::optional<double> PairTracker::closing(const ClothShape& shape) const {
  if (starts_.empty()) return std::nullopt;
  double furthest = 0;
  for (const bool at_end : {false, true}) {
    const auto shift = [&](std::size_t v) {
      return at_end ? shape.x[v] + shape.move[v] - ends_[v] : shape.x[v] - starts_[v];
    };
    Vec3 mean;
    for (std::size_t v = 0; v < starts_.size(); ++v)
      mean += shift(v) / static_cast<double>(starts_.size());
    for (std::size_t v = 0; v < starts_.size(); ++v)
      furthest = std::max(furthest, squared_norm(shift(v) - mean));
  }
  return 2 * std::sqrt(furthest);
}

void PairTracker::follow(const CurvedCloth& cloth, const Visit& visit) {
  std::ranges::fill(tried_for_, -1);
  for (ElementPair& track : tracks_) {
    const SweptBox& box = cloth.box(track.own);
    // A triangle that overlaps is closer than any that does not.
    const auto distance = [&](std::int32_t t) {
      return std::pair(!overlap(box, cloth.box(t)),
                       squared_norm(cloth.box(t).centre() - box.centre()));
    };
    for (std::int32_t from = -1; from != track.other;) {
      from = track.other;
      for (int k = 0; k < 3; ++k) {
        const std::int32_t next = cloth.tree().across(3 * from + k);
        if (next >= 0 && distance(next) < distance(track.other)) track.other = next;
      }
    }
    spread(cloth, track, visit);
  }
}

void PairTracker::spread(const CurvedCloth& cloth, ElementPair track, const Visit& visit) {
  const auto offer = [&](std::int32_t t) {
    if (t >= 0 && std::exchange(tried_for_[t], track.own) != track.own &&
        overlap(cloth.box(track.own), cloth.box(t)))
      waiting_.push_back(t);
  };
  for (offer(track.other); !waiting_.empty();) {
    const std::int32_t t = waiting_.back();
    waiting_.pop_back();
    if (t > track.own) visit(track.own, t);
    for (int k = 0; k < 3; ++k) offer(cloth.tree().across(3 * t + k));
  }
}

}  // namespace weft
