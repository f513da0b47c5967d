#include "framework/contact/crossings.hpp"

#include <algorithm>

#include "framework/contact/detect_until.hpp"
#include "framework/contact/pair_filter.hpp"
#include "framework/geometry/predicates.hpp"

namespace weft {

namespace {

bool may_cross(const Surface& surface, const Element& first, const Element& second) {
  if (first.corners == 1) return false;
  const Object& other = surface.object_of(second.vertices[0]);
  if (!other.is_obstacle()) return true;
  return other.shape == Object::Shape::triangles &&
         can_touch(surface.object_of(first.vertices[0]), other) &&
         !(is_rooted(surface, first.vertices[0]) && is_rooted(surface, first.vertices[1]));
}

}  // namespace

std::vector<Crossing> CrossingSearch::find(std::span<const Vec3> x) {
  std::vector<Crossing> crossings;
  scan(x, [&](const Crossing& crossing) {
    crossings.push_back(crossing);
    return false;
  });
  std::ranges::sort(crossings, {}, &Crossing::ids);
  return crossings;
}

bool CrossingSearch::scan(std::span<const Vec3> x,
                          const std::function<bool(const Crossing&)>& is_enough) {
  if (surface_.has_idle_guests()) surface_.dismiss_guests();
  x_.assign(x.begin(), x.end());
  std::vector<Vec3> still(x.size());
  std::vector<std::uint8_t> fresh(x.size(), 1);
  surface_.sweep(x_, still, fresh, 0);
  const auto has_piercing_side = [&](const Element& edges, const Element& face) {
    return pierces(edges, 0, face) || pierces(edges, 1, face) || pierces(edges, 2, face);
  };
  const ElementGroup& own = surface_.groups().own;
  const auto test = [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
    for (const auto [i, j] : pairs) {
      const Element &a = own.elements[i], &b = other.elements[j];
      if (!may_cross(surface_, a, b) || !may_cross(surface_, b, a)) continue;
      if (!has_piercing_side(a, b) && !has_piercing_side(b, a)) continue;
      if (is_enough(own.ids[i] < other.ids[j] ? Crossing{{a, b}, {own.ids[i], other.ids[j]}}
                                              : Crossing{{b, a}, {other.ids[j], own.ids[i]}}))
        return true;
    }
    return false;
  };
  bool is_cut_short = false;
  until_stopped([&] { is_cut_short = detect_until(detector_, surface_.groups(), test); });
  stop_if_asked(surface_.model().comm);
  return is_cut_short;
}

bool CrossingSearch::pierces(const Element& edges, int k, const Element& face) const {
  const LocalIndex p = edges.vertices[k], q = edges.vertices[(k + 1) % 3];
  for (const LocalIndex v : face.vertices) {
    if (surface_[v].group == surface_[p].group || surface_[v].group == surface_[q].group)
      return false;
  }
  const auto [a, b, c] = face.vertices;
  const auto is_spared = [&](PairKind kind, const std::array<LocalIndex, 4>& vertices) {
    return is_exempt(surface_, {vertices, kind});
  };
  return segment_meets_triangle(x_[p], x_[q], x_[a], x_[b], x_[c]) &&
         !is_spared(PairKind::point_triangle, {p, a, b, c}) &&
         !is_spared(PairKind::point_triangle, {q, a, b, c}) &&
         !is_spared(PairKind::edge_edge, {p, q, a, b}) &&
         !is_spared(PairKind::edge_edge, {p, q, b, c}) &&
         !is_spared(PairKind::edge_edge, {p, q, c, a});
}

bool is_buried(const Model& model, const Object& plane, std::span<const LocalIndex> vertices,
               std::span<const Vec3> x) {
  const std::span<const Vec3> corners = x.subspan(model.first_local(plane), 3);
  return std::ranges::any_of(vertices, [&](LocalIndex v) {
    return orientation(corners[0], corners[1], corners[2], x[v]) <= 0;
  });
}

}  // namespace weft
