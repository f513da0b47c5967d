#include "collision/detectors/patch_tree.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "framework/geometry/box_tree.hpp"

namespace weft {

PatchTree::PatchTree(std::vector<Element> elements, std::span<const Vec3> rest,
                     std::span<const Vec3> centres)
    : elements_(std::move(elements)), across_(3 * elements_.size(), -1) {
  nodes_.reserve(2 * elements_.size());
  for (std::int32_t t = 0; t < std::ssize(elements_); ++t)
    nodes_.emplace_back().contour = {3 * t, 3 * t + 1, 3 * t + 2};
  if (!rest.empty()) link_sides();
  join_parts(grow_patches(rest), centres);
  give_places();
}

void PatchTree::link_sides() {
  std::vector<std::pair<std::array<LocalIndex, 2>, std::int32_t>> sides;
  for (std::int32_t side = 0; side < std::ssize(across_); ++side) {
    const auto [a, b] = ends(side);
    if (a != b && elements_[side / 3].corners == 3)
      sides.push_back({{std::min(a, b), std::max(a, b)}, side});
  }
  std::ranges::sort(sides);
  for (std::size_t k = 1; k < sides.size(); ++k) {
    const std::int32_t a = sides[k - 1].second, b = sides[k].second;
    if (sides[k - 1].first != sides[k].first || ends(a) == ends(b) || across_[a] >= 0 ||
        a / 3 == b / 3)
      continue;
    across_[a] = b / 3;
    across_[b] = a / 3;
  }
}

std::int32_t PatchTree::add_parent(std::int32_t a, std::int32_t b) {
  nodes_.push_back({{a, b}, 0, nodes_[a].size() + nodes_[b].size(), false});
  return static_cast<std::int32_t>(nodes_.size()) - 1;
}

/// Level by level, each patch joins the unpaired neighbour with which it is roundest. Gives the
/// roots.
std::vector<std::int32_t> PatchTree::grow_patches(std::span<const Vec3> rest) {
  std::vector<std::int32_t> level(elements_.size()), roots;
  std::iota(level.begin(), level.end(), 0);
  if (rest.empty()) return level;
  // Of each triangle on a contour, its patch at the start of the level.
  std::vector<std::int32_t> patch_of = level;
  std::vector<double> areas(2 * level.size()), perimeters(areas.size());
  std::vector<bool> is_joined(areas.size(), false);
  const auto length = [&](std::int32_t side) {
    return norm(rest[ends(side)[0]] - rest[ends(side)[1]]);
  };
  for (const std::int32_t t : level) {
    const auto [a, b, c] = elements_[t].vertices;
    areas[t] = norm(cross(rest[b] - rest[a], rest[c] - rest[a])) / 2;
    perimeters[t] = length(3 * t) + length(3 * t + 1) + length(3 * t + 2);
  }
  std::vector<std::pair<std::int32_t, double>> borders;
  while (!level.empty()) {
    std::ranges::stable_sort(level, {}, [&](std::int32_t n) { return nodes_[n].size(); });
    std::vector<std::int32_t> next;
    for (const std::int32_t n : level) {
      if (is_joined[n]) continue;
      borders.clear();
      for (const std::int32_t side : nodes_[n].contour) {
        if (across_[side] < 0) continue;
        const auto known = std::ranges::find(borders, patch_of[across_[side]],
                                             [](const auto& border) { return border.first; });
        (known != borders.end() ? *known : borders.emplace_back(patch_of[across_[side]], 0))
            .second += length(side);
      }
      std::tuple<double, std::int32_t, double> best{HUGE_VAL, -1, 0};
      for (const auto& [other, shared] : borders) {
        const double perimeter = perimeters[n] + perimeters[other] - 2 * shared;
        if (!is_joined[other])
          best = std::min(
              best, {perimeter * perimeter / (areas[n] + areas[other] + 1e-200), other, perimeter});
      }
      const auto [roundness, other, perimeter] = best;
      if (other < 0) {
        (borders.empty() ? roots : next).push_back(n);
        continue;
      }
      const std::int32_t parent = add_parent(n, other);
      is_joined[n] = is_joined[other] = nodes_[parent].is_patch = true;
      areas[parent] = areas[n] + areas[other];
      perimeters[parent] = perimeter;
      for (const std::int32_t child : {n, other}) {
        std::ranges::copy_if(nodes_[child].contour, std::back_inserter(nodes_[parent].contour),
                             [&, twin = n + other - child](std::int32_t side) {
                               return across_[side] < 0 || patch_of[across_[side]] != twin;
                             });
      }
      next.push_back(parent);
    }
    for (const std::int32_t n : next) {
      for (const std::int32_t side : nodes_[n].contour) patch_of[side / 3] = n;
    }
    level = std::move(next);
  }
  return roots;
}

void PatchTree::join_parts(std::vector<std::int32_t> roots, std::span<const Vec3> centres) {
  std::vector<Vec3> places(roots.size());
  std::ranges::transform(roots, places.begin(), [&](std::int32_t n) {
    while (!nodes_[n].is_leaf()) n = nodes_[n].children[0];
    return centres[n];
  });
  std::vector<std::int32_t> level = spatial_order(places);
  for (std::int32_t& n : level) n = roots[n];
  while (level.size() > 1) {
    for (std::size_t k = 0; k < level.size(); k += 2)
      level[k / 2] = k + 1 < level.size() ? add_parent(level[k], level[k + 1]) : level[k];
    level.resize((level.size() + 1) / 2);
  }
}

void PatchTree::give_places() {
  for (auto node = nodes_.rbegin(); node != nodes_.rend() && !node->is_leaf(); ++node) {
    std::int32_t first = node->first;
    for (const std::int32_t n : node->children) {
      Node& child = nodes_[n];
      child.last = first + child.size();
      child.first = std::exchange(first, child.last);
    }
  }
}

bool PatchTree::join_contours(const Node& a, const Node& b,
                              std::vector<std::int32_t>& contour) const {
  const auto append = [&](const Node& from, const Node& other) {
    for (const std::int32_t side : from.contour) {
      const std::int32_t place = across_[side] < 0 ? -1 : nodes_[across_[side]].first;
      if (place < other.first || place >= other.last) contour.push_back(side);
    }
  };
  const bool is_a_shorter = a.contour.size() < b.contour.size();
  const Node &shorter = is_a_shorter ? a : b, &longer = is_a_shorter ? b : a;
  contour.clear();
  append(shorter, longer);
  if (contour.size() == shorter.contour.size()) return false;
  append(longer, shorter);
  return true;
}

}  // namespace weft
