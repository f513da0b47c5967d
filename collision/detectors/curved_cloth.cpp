#include "collision/detectors/curved_cloth.hpp"

#include <algorithm>

namespace weft {
namespace {

// Neighbours in a flat sheet come into contact at half of their rest distance. A patch is therefore
// searched if one of its triangles is crushed to less than this share of its rest area.
constexpr double least_area_share = 2.0 / 3;

/// A triangle's normal is quadratic in time, so it stays among its three Bezier points.
NormalBox normals_over_move(const PatchTree& tree, const PatchTree::Node& leaf,
                            const ClothShape& shape, std::span<const double> crushed_norms2) {
  NormalBounds bounds;
  const std::int32_t end = leaf.first + leaf.count;
  for (std::int32_t place = leaf.first; place < end; place += Lanes::width) {
    IndexLanes triangles{};
    std::array<IndexLanes, 3> corners{};
    for (int lane = 0; lane < Lanes::width; ++lane) {
      triangles[lane] = tree.placed()[std::min(place + lane, end - 1)];
      const Element& element = tree.elements()[triangles[lane]];
      for (int k = 0; k < 3; ++k) corners[k][lane] = element.vertices[k];
    }
    const Vec3Lanes x = gather(shape.x, corners[0]), move = gather(shape.move, corners[0]),
                    u = gather(shape.x, corners[1]) - x, v = gather(shape.x, corners[2]) - x,
                    late_u = u + gather(shape.move, corners[1]) - move,
                    late_v = v + gather(shape.move, corners[2]) - move;
    const Lanes least_norm2 = gather(crushed_norms2, triangles);
    bounds.add(cross(u, v), least_norm2);
    bounds.add(cross(late_u, v) + cross(u, late_v));
    bounds.add(cross(late_u, late_v), least_norm2);
  }
  return bounds.box();
}

}  // namespace

CurvedCloth::CurvedCloth(const ElementGroups& groups, double widest_angle)
    : least_cosine_(std::cos(widest_angle)) {
  std::vector<Element> elements = groups.own.elements;
  std::vector<Vec3> centres(elements.size());
  std::ranges::transform(groups.own.boxes, centres.begin(), &SweptBox::centre);
  for (const Element& element : groups.shape.fringe.elements) {
    elements.push_back(element);
    centres.push_back(groups.shape.x[element.vertices[0]]);
  }
  tree_ = PatchTree(std::move(elements), groups.shape.rest, centres);
  box_tree_ = WideTree(tree_.placed());
  // `box_tree_` is given either `grown_` or the own group, and must refit all when they swap.
  grown_.elements_revision = groups.own.elements_revision + 1;
  normals_.resize(tree_.nodes().size());
  states_.resize(normals_.size(), Kept::nothing);
  is_wanted_.resize(normals_.size());
  const std::span<const Vec3> rest = groups.shape.rest;
  crushed_norms2_.resize(tree_.elements().size());
  for (std::int32_t t = 0; t < std::ssize(crushed_norms2_); ++t) {
    if (!tree_.nodes()[tree_.leaf_of(t)].is_patch) continue;
    const auto [a, b, c] = tree_.elements()[t].vertices;
    crushed_norms2_[t] =
        squared_norm(least_area_share * cross(rest[b] - rest[a], rest[c] - rest[a]));
  }
}

void CurvedCloth::take_boxes(const ElementGroups& groups, double margin) {
  const ClothShape& shape = groups.shape;
  const ElementGroup& own = groups.own;
  if (shape.reach + margin > reach_) std::ranges::replace(states_, Kept::flatness, Kept::normals);
  reach_ = shape.reach + margin;
  has_margin_ = margin > 0;
  for (std::int32_t t = 0; t < std::ssize(tree_.elements()); ++t) {
    if (t >= std::ssize(own.fresh) || own.fresh[t] != 0) states_[tree_.leaf_of(t)] = Kept::nothing;
  }
  if (!has_margin_ && shape.fringe.elements.empty()) return box_tree_.update(own);

  const auto more = static_cast<float>(margin / 2);
  const Float8 growth{more, more, more, 0, more, more, more, 0};
  grown_.boxes.clear();
  for (const SweptBox& box : own.boxes)
    grown_.boxes.push_back({box.start - growth, box.end - growth});
  for (const Element& element : shape.fringe.elements) {
    SweptBox& box = grown_.boxes.emplace_back();
    for (const LocalIndex v : element.vertices)
      box.add(SweptBox::around(shape.x[v], shape.x[v] + shape.move[v], reach_ / 2));
  }
  grown_.fresh.assign(grown_.boxes.size(), 1);
  if (!has_margin_) std::ranges::copy(own.fresh, grown_.fresh.begin());
  ++grown_.boxes_revision;
  box_tree_.update(grown_);
}

void CurvedCloth::renew_normals() {
  for (std::size_t n = 0; n < normals_.size(); ++n) {
    const PatchTree::Node& node = tree_.nodes()[n];
    const auto [a, b] = node.children;
    if (node.is_leaf()) {
      if (states_[n] == Kept::nothing && node.is_patch)
        normals_[n] = normals_over_move(tree_, node, *shape_, crushed_norms2_);
    } else if (states_[a] == Kept::nothing || states_[b] == Kept::nothing) {
      states_[n] = Kept::nothing;
      if (node.is_patch) normals_[n] = merged(normals_[a], normals_[b]);
    }
  }
}

void CurvedCloth::traverse(const ClothShape& shape, PairBatch& batch) {
  shape_ = &shape;
  batch_ = &batch;
  is_moving_ = std::ranges::any_of(shape.move, [](const Vec3& move) { return move != Vec3{}; });
  renew_normals();
  for (std::size_t n = 0; n < states_.size(); ++n)
    is_wanted_[n] = has_margin_ || states_[n] == Kept::nothing;
  std::ranges::replace(states_, Kept::nothing, Kept::normals);
  if (!states_.empty()) search_within(static_cast<std::int32_t>(states_.size()) - 1);
}

bool CurvedCloth::is_flat(const NormalCone& cone, std::span<const std::int32_t> contour) {
  const auto is_simple = [&](double time) {
    return contour_test_.is_simple(tree_, contour, *shape_, time, cone.axis, reach_);
  };
  return cone.cosine >= least_cosine_ && is_simple(0) && (!is_moving_ || is_simple(1));
}

void CurvedCloth::search_within(std::int32_t node) {
  ++batch_->node_visits;
  const PatchTree::Node& patch = tree_.nodes()[node];
  if (!is_wanted_[node] || states_[node] == Kept::flatness) return;
  if (is_flat(normals_[node].cone(), patch.contour)) {
    states_[node] = Kept::flatness;
    return;
  }
  if (patch.is_leaf()) return search_boxes(patch, patch);
  const auto [a, b] = patch.children;
  search_within(a);
  search_within(b);
  search_between(a, b);
}

void CurvedCloth::search_between(std::int32_t a, std::int32_t b) {
  ++batch_->node_visits;
  if (!is_wanted_[a] && !is_wanted_[b]) return;
  const PatchTree::Node &first = tree_.nodes()[a], &second = tree_.nodes()[b];
  if (!tree_.adjoin(first, second)) return search_boxes(first, second);
  if (const NormalCone cone = merged(normals_[a], normals_[b]).cone();
      cone.cosine >= least_cosine_) {
    tree_.join_contours(first, second, joined_);
    if (is_flat(cone, joined_)) return;
  }
  if (first.is_leaf() && second.is_leaf()) return search_boxes(first, second);
  const bool splits_first = second.is_leaf() || (!first.is_leaf() && first.size() > second.size());
  for (const std::int32_t child : (splits_first ? first : second).children)
    search_between(child, splits_first ? b : a);
}

void CurvedCloth::search_boxes(const PatchTree::Node& a, const PatchTree::Node& b) const {
  box_tree_.overlaps({a.first, a.last}, {b.first, b.last}, *batch_);
}

}  // namespace weft
