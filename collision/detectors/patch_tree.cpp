#include "collision/detectors/patch_tree.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "framework/geometry/box_tree.hpp"

namespace weft {
namespace {

// Smaller leaves would cull a few more pairs near a fold, which costs more than testing them.
constexpr std::size_t most_in_leaf = 64;

}  // namespace

PatchTree::PatchTree(std::vector<Element> elements, std::span<const Vec3> rest,
                     std::span<const Vec3> centres)
    : elements_(std::move(elements)),
      across_(3 * elements_.size(), -1),
      leaf_of_(elements_.size(), -1) {
  if (!rest.empty()) link_sides(rest.size());
  const std::vector<std::int32_t> by_leaf = grow_leaves();
  join_parts(grow_patches(rest), centres);
  give_places(by_leaf, centres);
}

void PatchTree::link_sides(std::size_t vertex_count) {
  // For each vertex, a linked list of the sides that leave it and have no partner yet.
  std::vector<std::int32_t> newest(vertex_count, -1), older(across_.size());
  for (std::int32_t side = 0; side < std::ssize(across_); ++side) {
    const auto [from, to] = ends(side);
    if (from == to || elements_[side / 3].corners != 3) continue;
    std::int32_t* twin = &newest[to];
    while (*twin >= 0 && (ends(*twin)[1] != from || *twin / 3 == side / 3)) twin = &older[*twin];
    if (*twin < 0) {
      older[side] = std::exchange(newest[from], side);
      continue;
    }
    across_[side] = *twin / 3;
    across_[*twin] = side / 3;
    *twin = older[*twin];
  }
}

void PatchTree::add_leaf(std::size_t count, std::vector<std::int32_t> contour, bool is_patch) {
  const auto triangles = static_cast<std::int32_t>(count);
  nodes_.push_back({.last = (triangles + 7) / 8 * 8,
                    .count = triangles,
                    .is_patch = is_patch,
                    .contour = std::move(contour)});
}

/// Each leaf that is a patch grows breadth first, from the first triangle that is in no leaf yet.
std::vector<std::int32_t> PatchTree::grow_leaves() {
  std::vector<std::int32_t> by_leaf, contour;
  for (std::int32_t t = 0; t < std::ssize(elements_); ++t) {
    if (across(3 * t) >= 0 || across(3 * t + 1) >= 0 || across(3 * t + 2) >= 0) continue;
    leaf_of_[t] = 0;
    by_leaf.push_back(t);
  }
  if (!by_leaf.empty()) add_leaf(by_leaf.size(), {}, false);
  for (std::int32_t seed = 0; seed < std::ssize(elements_); ++seed) {
    if (leaf_of_[seed] >= 0) continue;
    const auto leaf = static_cast<std::int32_t>(nodes_.size());
    const std::size_t first = by_leaf.size();
    leaf_of_[seed] = leaf;
    by_leaf.push_back(seed);
    contour.clear();
    for (std::size_t k = first; k < by_leaf.size(); ++k) {
      for (std::int32_t side = 3 * by_leaf[k]; side < 3 * by_leaf[k] + 3; ++side) {
        const std::int32_t next = across_[side];
        if (next >= 0 && leaf_of_[next] < 0 && by_leaf.size() - first < most_in_leaf) {
          leaf_of_[next] = leaf;
          by_leaf.push_back(next);
        }
        if (next < 0 || leaf_of_[next] != leaf) contour.push_back(side);
      }
    }
    add_leaf(by_leaf.size() - first, contour, true);
  }
  return by_leaf;
}

std::int32_t PatchTree::add_parent(std::int32_t a, std::int32_t b) {
  nodes_.push_back(
      {.children = {a, b}, .last = nodes_[a].size() + nodes_[b].size(), .is_patch = false});
  return static_cast<std::int32_t>(nodes_.size()) - 1;
}

/// Level by level, each patch joins the unpaired neighbour with which it is roundest. Gives the
/// roots.
std::vector<std::int32_t> PatchTree::grow_patches(std::span<const Vec3> rest) {
  std::vector<std::int32_t> level(nodes_.size()), roots;
  std::iota(level.begin(), level.end(), 0);
  if (rest.empty()) return level;
  // Of each triangle on a contour, its patch at the start of the level.
  std::vector<std::int32_t> patch_of = leaf_of_;
  std::vector<double> areas(2 * level.size()), perimeters(areas.size());
  std::vector<bool> is_joined(areas.size(), false);
  const auto length = [&](std::int32_t side) {
    return norm(rest[ends(side)[0]] - rest[ends(side)[1]]);
  };
  for (std::int32_t t = 0; t < std::ssize(elements_); ++t) {
    const auto [a, b, c] = elements_[t].vertices;
    areas[leaf_of_[t]] += norm(cross(rest[b] - rest[a], rest[c] - rest[a])) / 2;
  }
  for (const std::int32_t leaf : level) {
    for (const std::int32_t side : nodes_[leaf].contour) perimeters[leaf] += length(side);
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
  std::vector<Vec3> of_leaves(nodes_.size()), places(roots.size());
  for (std::size_t t = 0; t < centres.size(); ++t) of_leaves[leaf_of_[t]] = centres[t];
  std::ranges::transform(roots, places.begin(), [&](std::int32_t n) {
    while (!nodes_[n].is_leaf()) n = nodes_[n].children[0];
    return of_leaves[n];
  });
  std::vector<std::int32_t> level = spatial_order(places);
  for (std::int32_t& n : level) n = roots[n];
  while (level.size() > 1) {
    for (std::size_t k = 0; k < level.size(); k += 2)
      level[k / 2] = k + 1 < level.size() ? add_parent(level[k], level[k + 1]) : level[k];
    level.resize((level.size() + 1) / 2);
  }
}

void PatchTree::give_places(std::span<const std::int32_t> by_leaf, std::span<const Vec3> centres) {
  for (auto node = nodes_.rbegin(); node != nodes_.rend() && !node->is_leaf(); ++node) {
    std::int32_t first = node->first;
    for (const std::int32_t n : node->children) {
      Node& child = nodes_[n];
      child.last = first + child.size();
      child.first = std::exchange(first, child.last);
    }
  }
  placed_.assign(nodes_.empty() ? 0 : nodes_.back().last, -1);
  for (auto leaf = nodes_.begin(); !by_leaf.empty(); ++leaf) {
    std::vector<Vec3> in_leaf(leaf->count);
    std::ranges::transform(by_leaf.first(leaf->count), in_leaf.begin(),
                           [&](std::int32_t t) { return centres[t]; });
    std::ranges::transform(spatial_order(in_leaf), placed_.begin() + leaf->first,
                           [&](std::int32_t k) { return by_leaf[k]; });
    by_leaf = by_leaf.subspan(leaf->count);
  }
  places_across_.resize(across_.size());
  std::ranges::transform(across_, places_across_.begin(),
                         [&](std::int32_t t) { return t < 0 ? -1 : nodes_[leaf_of_[t]].first; });
}

bool PatchTree::leads_into(std::int32_t side, const Node& patch) const {
  return places_across_[side] >= patch.first && places_across_[side] < patch.last;
}

bool PatchTree::adjoin(const Node& a, const Node& b) const {
  if (a.contour.size() > b.contour.size()) return adjoin(b, a);
  return std::ranges::any_of(a.contour, [&](std::int32_t side) { return leads_into(side, b); });
}

void PatchTree::join_contours(const Node& a, const Node& b,
                              std::vector<std::int32_t>& contour) const {
  contour.clear();
  for (const auto& [from, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const std::int32_t side : from->contour) {
      if (!leads_into(side, *other)) contour.push_back(side);
    }
  }
}

}  // namespace weft
