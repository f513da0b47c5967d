#include "collision/detectors/curved_cloth.hpp"

#include <algorithm>

namespace weft {
namespace {

/// The normal is quadratic in time, so it stays among its three Bezier points.
NormalCone cone_over_move(const Element& element, const ClothShape& shape) {
  const auto [a, b, c] = element.vertices;
  const Vec3 u = shape.x[b] - shape.x[a], v = shape.x[c] - shape.x[a],
             du = shape.move[b] - shape.move[a], dv = shape.move[c] - shape.move[a];
  const NormalCone start = NormalCone::of(cross(u, v));
  if (du == Vec3{} && dv == Vec3{}) return start;
  return merged(merged(start, NormalCone::of(cross(u + du, v + dv))),
                NormalCone::of(cross(u + du, v) + cross(u, v + dv)));
}

}  // namespace

CurvedCloth::CurvedCloth(const ElementGroups& groups, double widest_angle)
    : widest_angle_(widest_angle) {
  std::vector<Element> elements = groups.own.elements;
  std::vector<Vec3> centres(elements.size());
  std::ranges::transform(groups.own.boxes, centres.begin(), &SweptBox::centre);
  for (const Element& element : groups.shape.fringe.elements) {
    elements.push_back(element);
    centres.push_back(groups.shape.x[element.vertices[0]]);
  }
  tree_ = PatchTree(std::move(elements), groups.shape.rest, centres);
  boxes_.resize(tree_.nodes().size());
  cones_.resize(boxes_.size());
}

void CurvedCloth::take_boxes(const ElementGroups& groups, double margin) {
  margin_ = margin;
  const ClothShape& shape = groups.shape;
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
      if (!shape_->x.empty()) cones_[n] = cone_over_move(tree_.elements()[n], *shape_);
      continue;
    }
    boxes_[n] = merged(boxes_[a], boxes_[b]);
    const bool may_be_flat =
        node.is_patch && std::max(cones_[a].angle, cones_[b].angle) <= widest_angle_;
    cones_[n] = may_be_flat ? merged(cones_[a], cones_[b]) : NormalCone{};
  }
}

std::int64_t CurvedCloth::traverse(const ClothShape& shape, const Visit& visit) {
  shape_ = &shape;
  visit_ = &visit;
  is_moving_ = std::ranges::any_of(shape.move, [](const Vec3& move) { return move != Vec3{}; });
  visits_ = 0;
  refit();
  if (!boxes_.empty()) search_within(static_cast<std::int32_t>(boxes_.size()) - 1);
  return visits_;
}

bool CurvedCloth::is_flat(const NormalCone& cone, std::span<const std::int32_t> contour) {
  const auto is_simple = [&](double time) {
    return contour_test_.is_simple(tree_, contour, *shape_, time, cone.axis,
                                   shape_->reach + margin_);
  };
  return cone.angle <= widest_angle_ && is_simple(0) && (!is_moving_ || is_simple(1));
}

void CurvedCloth::search_within(std::int32_t node) {
  ++visits_;
  const PatchTree::Node& patch = tree_.nodes()[node];
  if (patch.is_leaf() || is_flat(cones_[node], patch.contour)) return;
  const auto [a, b] = patch.children;
  search_within(a);
  search_within(b);
  search_between(a, b, patch.is_patch);
}

void CurvedCloth::search_between(std::int32_t a, std::int32_t b, bool may_adjoin) {
  ++visits_;
  if (!overlap(boxes_[a], boxes_[b])) return;
  const PatchTree::Node &first = tree_.nodes()[a], &second = tree_.nodes()[b];
  if (may_adjoin && std::max(cones_[a].angle, cones_[b].angle) <= widest_angle_) {
    may_adjoin = tree_.join_contours(first, second, joined_);
    if (may_adjoin && is_flat(merged(cones_[a], cones_[b]), joined_)) return;
  }
  if (first.is_leaf() && second.is_leaf()) return (*visit_)(a, b);
  const bool splits_first = first.size() > second.size();
  for (const std::int32_t child : (splits_first ? first : second).children)
    search_between(child, splits_first ? b : a, may_adjoin);
}

}  // namespace weft
