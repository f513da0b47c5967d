#pragma once

#include <bit>
#include <utility>

#include "framework/contact/pair.hpp"
#include "framework/contact/surface.hpp"

namespace weft {

/// The distances that govern a pair.
struct PairRange {
  /// It must stay further apart than this.
  double offset;
  /// Contact acts over this much more.
  double distance;

  double reach() const { return offset + distance; }
};

inline PairRange range_of(const Surface& surface, const ContactPair& pair) {
  const CollisionSpec& collision = surface.model().scene.collision;
  const double radii =
      surface.object_of(pair.vertices[0]).radius + surface.object_of(pair.vertices[3]).radius;
  return {radii + pair.scale * collision.offset, pair.scale * collision.distance};
}

/// `ContactPair::scale`: contact within one cloth starts at no more than half the rest distance, so
/// a mesh that is finer than the contact distance does not push itself apart.
inline float rest_scale(const Surface& surface, const ContactPair& pair) {
  const auto vertex = [&](int k) -> const Vertex& { return surface[pair.vertices[k]].vertex; };
  if (vertex(0).object != vertex(3).object) return 1;
  const CollisionSpec& collision = surface.model().scene.collision;
  const PairPoints rest{vertex(0).rest, vertex(1).rest, vertex(2).rest, vertex(3).rest};
  const double ratio =
      0.5 * norm(closest(pair.kind, rest).separation) / (collision.offset + collision.distance);
  return static_cast<float>(std::min(1.0, ratio));
}

/// Calls `visit(k)` for each bit k that is set.
template <class Visit>
void for_each_bit(unsigned bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Calls `visit(pair)` for the primitives that two elements carry, if they share no vertex, their
/// boxes overlap, and this rank owns one of their vertices. Obstacles never meet each other, since
/// `a` is always cloth.
template <class Visit>
void for_each_pair(const Surface& surface, const Element& a, const SweptBox& box_a,
                   const Element& b, const SweptBox& box_b, Visit&& visit) {
  const LocalIndex owned = surface.model().owned_count();
  const auto offer = [&](PairKind kind, LocalIndex i, LocalIndex j, LocalIndex k, LocalIndex l) {
    if (std::min({i, j, k, l}) < owned) visit(ContactPair{{i, j, k, l}, kind});
  };
  const auto points_against = [&](const Element& from, const Element& to, const SweptBox& box) {
    if (to.corners == 1) return;
    for_each_bit(from.points, [&](int k) {
      const LocalIndex p = from.vertices[k];
      if (to.has(p) || !overlap(surface.box(p), box)) return;
      offer(to.corners == 3 ? PairKind::point_triangle : PairKind::point_edge, p, to.vertices[0],
            to.vertices[1], to.vertices[2]);
    });
  };
  points_against(a, b, box_b);
  points_against(b, a, box_a);
  for_each_bit(a.edges, [&](int i) {
    const LocalIndex p = a.vertices[i], q = a.vertices[i == 2 ? 0 : i + 1];
    const SweptBox box = merged(surface.box(p), surface.box(q));
    for_each_bit(b.edges, [&](int j) {
      const LocalIndex r = b.vertices[j], s = b.vertices[j == 2 ? 0 : j + 1];
      if (p == r || p == s || q == r || q == s) return;
      if (overlap(box, merged(surface.box(r), surface.box(s))))
        offer(PairKind::edge_edge, p, q, r, s);
    });
  });
}

/// Puts the edge with the lower ids first. Corners already come in a permanent order.
inline void order_by_id(const Surface& surface, ContactPair& pair) {
  if (pair.kind != PairKind::edge_edge) return;
  auto& [a, b, c, d] = pair.vertices;
  if (surface[a].vertex.id < surface[c].vertex.id) return;
  std::swap(a, c);
  std::swap(b, d);
}

}  // namespace weft
