#include "collision/detectors/curved_cloth.hpp"

#include <algorithm>

namespace weft {
namespace {

// Two patches that do not adjoin, of at most this many triangles each, are tested pair by pair.
constexpr std::int32_t small_patch = 16;

/// The normal is quadratic in time, so it stays among its three Bezier points.
NormalBox normals_over_move(const Element& element, const ClothShape& shape) {
  const auto [a, b, c] = element.vertices;
  const Vec3 u = shape.x[b] - shape.x[a], v = shape.x[c] - shape.x[a],
             du = shape.move[b] - shape.move[a], dv = shape.move[c] - shape.move[a];
  const NormalBox start = NormalBox::of(cross(u, v));
  if (du == Vec3{} && dv == Vec3{}) return start;
  return merged(merged(start, NormalBox::of(cross(u + du, v + dv))),
                NormalBox::of(cross(u + du, v) + cross(u, v + dv)));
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
  boxes_.resize(tree_.nodes().size());
  normals_.resize(boxes_.size());
  states_.resize(boxes_.size(), Kept::nothing);
  is_wanted_.resize(boxes_.size());
  placed_.resize(tree_.elements().size());
  for (std::int32_t t = 0; t < std::ssize(placed_); ++t) placed_[tree_.nodes()[t].first] = t;
}

void CurvedCloth::take_boxes(const ElementGroups& groups, double margin) {
  const ClothShape& shape = groups.shape;
  if (shape.reach + margin > reach_) std::ranges::replace(states_, Kept::flatness, Kept::normals);
  reach_ = shape.reach + margin;
  for (std::size_t t = 0; t < tree_.elements().size(); ++t) {
    if (t >= groups.own.fresh.size() || groups.own.fresh[t] != 0) states_[t] = Kept::nothing;
  }
  const auto more = static_cast<float>(margin / 2);
  const Float8 growth{more, more, more, 0, more, more, more, 0};
  auto box = boxes_.begin();
  for (const SweptBox& own : groups.own.boxes) *box++ = {own.start - growth, own.end - growth};
  for (const Element& element : shape.fringe.elements) {
    *box = {};
    for (const LocalIndex v : element.vertices)
      box->add(
          SweptBox::around(shape.x[v], shape.x[v] + shape.move[v], (shape.reach + margin) / 2));
    ++box;
  }
}

void CurvedCloth::refit() {
  for (std::size_t n = 0; n < boxes_.size(); ++n) {
    const PatchTree::Node& node = tree_.nodes()[n];
    const auto [a, b] = node.children;
    if (node.is_leaf()) {
      if (states_[n] == Kept::nothing && !shape_->x.empty())
        normals_[n] = normals_over_move(tree_.elements()[n], *shape_);
      continue;
    }
    boxes_[n] = merged(boxes_[a], boxes_[b]);
    if (states_[a] != Kept::nothing && states_[b] != Kept::nothing) continue;
    states_[n] = Kept::nothing;
    if (node.is_patch) normals_[n] = merged(normals_[a], normals_[b]);
  }
}

std::int64_t CurvedCloth::traverse(const ClothShape& shape, bool needs_all, const Visit& visit) {
  shape_ = &shape;
  visit_ = &visit;
  is_moving_ = std::ranges::any_of(shape.move, [](const Vec3& move) { return move != Vec3{}; });
  visits_ = 0;
  refit();
  for (std::size_t n = 0; n < states_.size(); ++n)
    is_wanted_[n] = needs_all || states_[n] == Kept::nothing;
  std::ranges::replace(states_, Kept::nothing, Kept::normals);
  if (!boxes_.empty()) search_within(static_cast<std::int32_t>(boxes_.size()) - 1);
  return visits_;
}

bool CurvedCloth::is_flat(const NormalCone& cone, std::span<const std::int32_t> contour) {
  const auto is_simple = [&](double time) {
    return contour_test_.is_simple(tree_, contour, *shape_, time, cone.axis, reach_);
  };
  return cone.cosine >= least_cosine_ && is_simple(0) && (!is_moving_ || is_simple(1));
}

void CurvedCloth::search_within(std::int32_t node) {
  ++visits_;
  const PatchTree::Node& patch = tree_.nodes()[node];
  if (patch.is_leaf() || !is_wanted_[node] || states_[node] == Kept::flatness) return;
  if (is_flat(normals_[node].cone(), patch.contour)) {
    states_[node] = Kept::flatness;
    return;
  }
  const auto [a, b] = patch.children;
  search_within(a);
  search_within(b);
  search_between(a, b, patch.is_patch);
}

void CurvedCloth::search_between(std::int32_t a, std::int32_t b, bool may_adjoin) {
  ++visits_;
  if (!(is_wanted_[a] || is_wanted_[b]) || !overlap(boxes_[a], boxes_[b])) return;
  const PatchTree::Node &first = tree_.nodes()[a], &second = tree_.nodes()[b];
  const NormalCone cone = may_adjoin ? merged(normals_[a], normals_[b]).cone() : NormalCone{};
  if (cone.cosine >= least_cosine_) {
    may_adjoin = tree_.join_contours(first, second, joined_);
    if (may_adjoin && is_flat(cone, joined_)) return;
  }
  if (first.is_leaf() && second.is_leaf()) return (*visit_)(a, b);
  if (!may_adjoin && std::max(first.size(), second.size()) <= small_patch)
    return test_all_pairs(first, b);
  const bool splits_first = first.size() > second.size();
  for (const std::int32_t child : (splits_first ? first : second).children)
    search_between(child, splits_first ? b : a, may_adjoin);
}

void CurvedCloth::test_all_pairs(const PatchTree::Node& a, std::int32_t b) {
  const PatchTree::Node& other = tree_.nodes()[b];
  for (const std::int32_t t : std::span(placed_).subspan(a.first, a.size())) {
    if (!overlap(boxes_[t], boxes_[b])) continue;
    unsigned met = 0;
    for (int k = 0; k < other.size(); ++k)
      met |= (overlap(boxes_[t], boxes_[placed_[other.first + k]]) ? 1U : 0U) << k;
    for_each_bit(met, [&](int k) { (*visit_)(t, placed_[other.first + k]); });
  }
}

}  // namespace weft
