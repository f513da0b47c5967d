#include "framework/geometry/box_tree.hpp"

#include <algorithm>
#include <bit>

namespace weft {
namespace {

struct Item {
  std::array<float, 3> position;
  std::int32_t index;
};

void split(std::span<Item> items) {
  if (items.size() <= 2) return;
  Box box;
  for (const auto& [p, index] : items) box.add(Vec3{p[0], p[1], p[2]});
  const std::size_t half = std::bit_ceil(items.size()) / 2;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis = box.longest_axis()](const Item& i) { return i.position[axis]; });
  split(items.first(half));
  split(items.subspan(half));
}

}  // namespace

std::vector<std::int32_t> spatial_order(std::span<const Vec3> points) {
  std::vector<Item> items;
  items.reserve(points.size());
  for (const Vec3& p : points) {
    items.push_back({{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)},
                     static_cast<std::int32_t>(items.size())});
  }
  split(items);
  std::vector<std::int32_t> order(items.size());
  std::ranges::transform(items, order.begin(), &Item::index);
  return order;
}

BoxTree::BoxTree(std::span<const Box> boxes)
    : first_leaf_(std::bit_ceil(boxes.size())), nodes_(2 * first_leaf_) {
  std::vector<Vec3> centres(boxes.size());
  std::ranges::transform(boxes, centres.begin(), &Box::centre);
  order_ = spatial_order(centres);
  for (std::size_t i = 0; i < boxes.size(); ++i) nodes_[first_leaf_ + i] = boxes[order_[i]];
  for (std::size_t node = first_leaf_ - 1; node > 0; --node) {
    nodes_[node] = nodes_[2 * node];
    nodes_[node].add(nodes_[2 * node + 1]);
  }
}

}  // namespace weft
