#include "collision/detectors/wide_tree.hpp"

#include <algorithm>

#include "framework/algebra/active_set.hpp"
#include "framework/geometry/box_tree.hpp"

namespace weft {
namespace {

constexpr int refits_per_sort = 128;

Float8 low_halves(Float8 u, Float8 v) {
  return __builtin_shufflevector(u, v, 0, 1, 2, 3, 8, 9, 10, 11);
}
Float8 high_halves(Float8 u, Float8 v) {
  return __builtin_shufflevector(u, v, 4, 5, 6, 7, 12, 13, 14, 15);
}

struct NoLimits {
  static unsigned mine(int /*level*/, std::int32_t /*node*/) { return 0xFFU; }
  static unsigned theirs(int /*level*/, std::int32_t /*node*/) { return 0xFFU; }
  static bool are_alike() { return true; }
};

struct TwoRuns {
  WideTree::Places a, b;

  /// Gives a bit for each of a node's boxes that holds one of these places.
  static unsigned boxes_with(WideTree::Places places, int level, std::int32_t node) {
    const int first = std::clamp((places.first >> 3 * level) - 8 * node, 0, 8),
              last = std::clamp(((places.last - 1) >> 3 * level) + 1 - 8 * node, 0, 8);
    return (1U << last) - (1U << first);
  }
  unsigned mine(int level, std::int32_t node) const { return boxes_with(a, level, node); }
  unsigned theirs(int level, std::int32_t node) const { return boxes_with(b, level, node); }
  bool are_alike() const { return a.first == b.first; }
};

}  // namespace

void WideTree::Node::set(const std::array<SweptBox, 8>& boxes) {
  for (int first = 0; const auto time : {&SweptBox::start, &SweptBox::end}) {
    const auto early = transposed(boxes[0].*time, boxes[1].*time, boxes[2].*time, boxes[3].*time),
               late = transposed(boxes[4].*time, boxes[5].*time, boxes[6].*time, boxes[7].*time);
    for (int k = 0; k < 3; ++k) {
      bounds[first + k] = low_halves(early[k], late[k]);
      bounds[first + 3 + k] = high_halves(early[k], late[k]);
    }
    first += 6;
  }
}

SweptBox WideTree::Node::whole() const {
  const auto least = [&](int first) {
    const auto axis = [&](int k) {
      const Float8 low = bounds[first + k], high = bounds[first + 3 + k];
      return min(low_halves(low, high), high_halves(low, high));
    };
    const auto [a, b, c, d] = transposed(axis(0), axis(1), axis(2), Float8{});
    return min(min(a, b), min(c, d));
  };
  return {least(0), least(6)};
}

inline unsigned WideTree::Node::meets(const Node& other, int lane) const {
  Mask8 apart{};
  for (int k = 0; k < 6; ++k) {
    const int opposite = (k + 3) % 6;
    apart |= min(bounds[k] + other.bounds[opposite][lane],
                 bounds[6 + k] + other.bounds[6 + opposite][lane]) > 0;
  }
  return ~lane_bits(apart) & 0xFFU;
}

void WideTree::update(const ElementGroup& group) {
  if (levels_.empty() || group.elements_revision != elements_revision_ ||
      places_.size() != group.boxes.size()) {
    sort(group);
  } else if (group.changed && group.boxes_revision == boxes_revision_ + 1) {
    refit_changed(group);
  } else if (group.boxes_revision != boxes_revision_) {
    ++refits_ == refits_per_sort ? sort(group) : refit(group);
  }
  mark(group.fresh, fresh_);
  elements_revision_ = group.elements_revision;
  boxes_revision_ = group.boxes_revision;
}

void WideTree::sort(const ElementGroup& group) {
  if (!is_order_given_) {
    std::vector<Vec3> centres(group.boxes.size());
    std::ranges::transform(group.boxes, centres.begin(), &SweptBox::centre);
    order_ = spatial_order(centres);
  }
  places_.resize(group.boxes.size());
  for (std::int32_t k = 0; k < std::ssize(order_); ++k) {
    if (order_[k] >= 0) places_[order_[k]] = k;
  }
  levels_.clear();
  for (std::size_t count = order_.size(); levels_.empty() || count > 1;) {
    count = std::max<std::size_t>(1, (count + 7) / 8);
    levels_.emplace_back(count);
  }
  std::vector<std::uint8_t> is_lively(places_.size(), 1);
  for (std::size_t e = 0; e < group.passive.size(); ++e) is_lively[e] -= group.passive[e];
  mark(is_lively, lively_);
  refits_ = 0;
  refit(group);
}

void WideTree::mark(std::span<const std::uint8_t> flags, Marks& marks) const {
  marks.resize(levels_.size());
  for (std::size_t level = 0; level < levels_.size(); ++level)
    marks[level].assign(levels_[level].size(), 0);
  ActiveSet{false, flags}.for_each(static_cast<LocalIndex>(places_.size()), [&](LocalIndex e) {
    marks[0][places_[e] >> 3] |= 1U << (places_[e] & 7);
  });
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    for (std::size_t i = 0; i < marks[level - 1].size(); ++i)
      marks[level][i / 8] |= (marks[level - 1][i] != 0 ? 1U : 0U) << i % 8;
  }
}

void WideTree::refit_node(const ElementGroup& group, std::size_t level, std::size_t node) {
  const std::size_t first = 8 * node, end = level == 0 ? order_.size() : levels_[level - 1].size();
  std::array<SweptBox, 8> boxes;
  for (std::size_t i = first; i < std::min(first + 8, end); ++i) {
    if (level > 0) {
      boxes[i - first] = levels_[level - 1][i].whole();
    } else if (order_[i] >= 0) {
      boxes[i - first] = group.boxes[order_[i]];
    }
  }
  levels_[level][node].set(boxes);
}

void WideTree::refit(const ElementGroup& group) {
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    for (std::size_t node = 0; node < levels_[level].size(); ++node) refit_node(group, level, node);
  }
}

void WideTree::refit_changed(const ElementGroup& group) {
  std::vector<std::int32_t> below(group.changed->size()), nodes;
  std::ranges::transform(*group.changed, below.begin(), [&](std::int32_t e) { return places_[e]; });
  for (std::size_t level = 0; level < levels_.size(); ++level, below.swap(nodes)) {
    std::vector<bool> is_listed(levels_[level].size());
    nodes.clear();
    for (const std::int32_t box : below) {
      if (is_listed[box / 8]) continue;
      is_listed[box / 8] = true;
      nodes.push_back(box / 8);
      refit_node(group, level, box / 8);
    }
  }
}

void WideTree::overlaps(const WideTree& other, PairBatch& batch) const {
  if (order_.empty() || other.order_.empty()) return;
  descend(other, static_cast<int>(levels_.size()) - 1, 0,
          static_cast<int>(other.levels_.size()) - 1, 0, NoLimits{}, batch);
}

void WideTree::overlaps(Places a, Places b, PairBatch& batch) const {
  // Each side starts at the lowest node that holds all of its run.
  const auto level_of = [](Places run) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(run.first ^ (run.last - 1)) | 1U) -
                            1) /
           3;
  };
  const int level = level_of(a), other_level = level_of(b);
  descend(*this, level, a.first >> 3 * (level + 1), other_level, b.first >> 3 * (other_level + 1),
          TwoRuns{a, b}, batch);
}

template <class Limits>
void WideTree::descend(const WideTree& other, int level, std::int32_t node, int other_level,
                       std::int32_t other_node, const Limits& limits, PairBatch& batch) const {
  const Node &mine = levels_[level][node], &theirs = other.levels_[other_level][other_node];
  const bool same = &mine == &theirs && limits.are_alike();
  const unsigned my_fresh = fresh_[level][node],
                 their_fresh = other.fresh_[other_level][other_node];
  const unsigned my_lively = lively_[level][node],
                 their_lively = other.lively_[other_level][other_node];
  if ((my_fresh | their_fresh) == 0) return;
  ++batch.node_visits;
  const unsigned my_part = limits.mine(level, node);
  unsigned their_part =
      limits.theirs(other_level, other_node) & (my_fresh != 0 ? 0xFFU : their_fresh);
  // Usually few of their boxes meet the one around all of mine.
  if (level + 1 < std::ssize(levels_))
    their_part &= theirs.meets(levels_[level + 1][node / 8], node % 8);
  std::uint64_t met = 0;  // a byte for each of their boxes
  for_each_bit(their_part, [&](int j) {
    const unsigned bits = mine.meets(theirs, j) & (my_fresh | -(their_fresh >> j & 1U)) &
                          (my_lively | -(their_lively >> j & 1U));
    met |= std::uint64_t{bits} << 8 * j;
  });
  constexpr std::uint64_t each_byte = 0x0101010101010101, below_diagonal = 0x7F3F1F0F07030100,
                          diagonal = 0x8040201008040201;
  met &= my_part * each_byte;
  if (same) met &= level == 0 ? below_diagonal : below_diagonal | diagonal;
  // The taller tree goes down alone, until the two are level.
  if (level != other_level) {
    for (int k = 0; k < 8; ++k) {
      if (level > other_level && (met & each_byte << k) != 0)
        descend(other, level - 1, 8 * node + k, other_level, other_node, limits, batch);
      if (level < other_level && (met >> 8 * k & 0xFFU) != 0)
        descend(other, level, node, other_level - 1, 8 * other_node + k, limits, batch);
    }
  } else {
    for (; met != 0; met &= met - 1) {
      const int bit = std::countr_zero(met);
      const std::int32_t a = 8 * node + bit % 8, b = 8 * other_node + bit / 8;
      if (level == 0) {
        batch.add(order_[a], other.order_[b]);
      } else {
        descend(other, level - 1, a, level - 1, b, limits, batch);
      }
    }
  }
}

}  // namespace weft
