#include "collision/detectors/wide_tree.hpp"

#include <algorithm>

#include "framework/contact/pair_filter.hpp"
#include "framework/geometry/box_tree.hpp"

namespace weft {
namespace {

constexpr int refits_per_sort = 128;

float least_lane(Float8 v) {
  v = min(v, __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
  v = min(v, __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
  return std::min(v[0], v[1]);
}

/// The lane of a `SweptBox` half that holds bound k.
constexpr int lane_of(int k) { return k < 3 ? k : k + 1; }

}  // namespace

void WideTree::Node::set(int lane, const SweptBox& box) {
  for (int k = 0; k < 6; ++k) {
    bounds[k][lane] = box.start[lane_of(k)];
    bounds[6 + k][lane] = box.end[lane_of(k)];
  }
}

SweptBox WideTree::Node::whole() const {
  SweptBox box;
  for (int k = 0; k < 6; ++k) {
    box.start[lane_of(k)] = least_lane(bounds[k]);
    box.end[lane_of(k)] = least_lane(bounds[6 + k]);
  }
  return box;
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
  const bool new_elements =
      group.elements_revision != elements_revision_ || order_.size() != group.boxes.size();
  if (new_elements || group.boxes_revision != boxes_revision_) {
    if (new_elements || ++refits_ == refits_per_sort) {
      std::vector<Vec3> centres(group.boxes.size());
      std::ranges::transform(group.boxes, centres.begin(), &SweptBox::centre);
      order_ = spatial_order(centres);
      refits_ = 0;
    }
    refit(group);
  }
  mark_fresh(group);
  elements_revision_ = group.elements_revision;
  boxes_revision_ = group.boxes_revision;
}

void WideTree::mark_fresh(const ElementGroup& group) {
  fresh_.resize(levels_.size());
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    fresh_[level].assign(levels_[level].size(), 0);
    const std::size_t count = level == 0 ? order_.size() : fresh_[level - 1].size();
    for (std::size_t i = 0; i < count; ++i) {
      if ((level == 0 ? group.fresh[order_[i]] : fresh_[level - 1][i]) != 0)
        fresh_[level][i / 8] |= 1U << i % 8;
    }
  }
}

void WideTree::refit(const ElementGroup& group) {
  const auto fill = [&](std::size_t level, std::size_t count, auto&& box_of) {
    if (levels_.size() <= level) levels_.emplace_back();
    std::vector<Node>& nodes = levels_[level];
    nodes.resize(std::max<std::size_t>(1, (count + 7) / 8));
    for (std::size_t i = 0; i < 8 * nodes.size(); ++i)
      nodes[i / 8].set(static_cast<int>(i % 8), i < count ? box_of(i) : SweptBox{});
  };
  fill(0, order_.size(), [&](std::size_t i) { return group.boxes[order_[i]]; });
  std::size_t level = 0;
  for (; levels_[level].size() > 1; ++level) {
    fill(level + 1, levels_[level].size(),
         [&](std::size_t i) { return levels_[level][i].whole(); });
  }
  levels_.resize(level + 1);
}

void WideTree::overlaps(const WideTree& other, PairBatch& batch) const {
  if (order_.empty() || other.order_.empty()) return;
  descend(other, static_cast<int>(levels_.size()) - 1, 0,
          static_cast<int>(other.levels_.size()) - 1, 0, batch);
}

void WideTree::descend(const WideTree& other, int level, std::int32_t node, int other_level,
                       std::int32_t other_node, PairBatch& batch) const {
  const Node &mine = levels_[level][node], &theirs = other.levels_[other_level][other_node];
  const bool same = &mine == &theirs;
  std::array<unsigned, 8> met{};  // by lane of theirs
  const unsigned my_fresh = fresh_[level][node],
                 their_fresh = other.fresh_[other_level][other_node];
  if ((my_fresh | their_fresh) == 0) return;
  ++batch.node_visits;
  unsigned any_mine = 0, any_theirs = 0;
  for (int j = 0; j < 8; ++j) {
    met[j] = mine.meets(theirs, j) & (my_fresh | -(their_fresh >> j & 1U));
    if (same) met[j] &= ((level == 0 ? 1U : 2U) << j) - 1;
    any_mine |= met[j];
    any_theirs |= (met[j] != 0 ? 1U : 0U) << j;
  }
  // The taller tree goes down alone, until the two are level.
  if (level > other_level) {
    for_each_bit(any_mine, [&](int i) {
      descend(other, level - 1, 8 * node + i, other_level, other_node, batch);
    });
  } else if (level < other_level) {
    for_each_bit(any_theirs, [&](int j) {
      descend(other, level, node, other_level - 1, 8 * other_node + j, batch);
    });
  } else {
    std::uint64_t all = 0;
    for (int j = 0; j < 8; ++j) all |= std::uint64_t{met[j]} << (8 * j);
    for (; all != 0; all &= all - 1) {
      const int bit = std::countr_zero(all);
      const std::int32_t a = 8 * node + bit % 8, b = 8 * other_node + bit / 8;
      if (level == 0) {
        batch.add(order_[a], other.order_[b]);
      } else {
        descend(other, level - 1, a, level - 1, b, batch);
      }
    }
  }
}

}  // namespace weft
