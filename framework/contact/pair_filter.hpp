#pragma once

#include <bit>
#include <utility>

#include "framework/contact/pair.hpp"
#include "framework/contact/surface.hpp"

namespace weft {

/// The two distances that define contact for one pair, in metres.
struct PairRange {
  /// The mid-surfaces must stay further apart than this.
  double offset;
  /// The force of contact acts over this distance beyond the offset.
  double distance;

  double reach() const { return offset + distance; }
};

/// Whether either side of a pair is of an object that has `Matter` in place of a fabric.
inline bool involves_matter(const Surface& surface, const ContactPair& pair) {
  return surface.model().has_others() && (surface.object_of(pair.vertices[0]).has_matter() ||
                                          surface.object_of(pair.vertices[3]).has_matter());
}

/// The share of the largest distance that contact acts over between two obstacles. It is small, so
/// that a dish does not feel the table through the cloth that lies between them.
inline constexpr double bare_share = 0.25;

/// Returns a pair's range before `ContactPair::scale` shrinks it.
inline PairRange full_range_of(const Surface& surface, const ContactPair& pair) {
  const CollisionSpec& collision = surface.model().scene.collision;
  const LocalIndex first = pair.vertices[0], last = pair.vertices[3];
  const Thickness &a = surface.thicknesses()[first], &b = surface.thicknesses()[last];

  double distance = collision.distance;
  if (collision.by_thickness && !involves_matter(surface, pair))
    distance = a.fabric + b.fabric > 0 ? collision.distance_for((a.fabric + b.fabric) / 2)
                                       : bare_share * distance;
  return {a.radius + b.radius + collision.offset, distance};
}

inline PairRange range_of(const Surface& surface, const ContactPair& pair) {
  const PairRange full = full_range_of(surface, pair);
  return {pair.scale * full.offset, pair.scale * full.distance};
}

/// Computes `ContactPair::scale`. Contact within one cloth begins at no more than half the rest
/// distance, so that a mesh finer than the contact distance does not push itself apart.
inline float rest_scale(const Surface& surface, const ContactPair& pair) {
  const auto vertex = [&](int k) -> const Vertex& { return surface[pair.vertices[k]].vertex; };
  if (vertex(0).object != vertex(3).object) return 1;
  const Object& object = surface.object_of(pair.vertices[0]);
  const double share = object.matter.kept_share, range = full_range_of(surface, pair).reach();
  const PairPoints rest{vertex(0).rest, vertex(1).rest, vertex(2).rest, vertex(3).rest};
  // Most pairs are plainly far apart along the line between two of their vertices.
  const Vec3 roughly = rest[0] - rest[3];
  const double ahead = lead(pair.kind, rest, roughly), far = range / share;
  if (ahead > 0 && ahead * ahead > far * far * squared_norm(roughly)) return 1;
  const double ratio = share * norm(closest(pair.kind, rest).separation) / range;
  return static_cast<float>(std::min(1.0, ratio));
}

/// Says whether stitches that are still open will give two primitives a common vertex. Such pairs
/// are exempt from contact, because panels often start with their sewn edges touching.
inline bool is_joined(const Surface& surface, const ContactPair& pair) {
  const int split = pair.kind == PairKind::edge_edge ? 2 : 1;
  for (int i = 0; i < split; ++i) {
    for (int j = split; j < 4; ++j) {
      if (surface[pair.vertices[i]].group == surface[pair.vertices[j]].group) return true;
    }
  }
  return false;
}

/// Says whether two primitives of one cloth meet along a line of lasting stitches. That is so if,
/// with the stitches shut, their parts on that line are within about one edge of each
/// other. Such pairs are exempt from contact, as those that share a vertex are.
inline bool meet_at_stitches(const Surface& surface, const ContactPair& pair) {
  const auto number = [&](int k) { return surface[pair.vertices[k]].sewn; };
  const std::int32_t highest = std::max({number(0), number(1), number(2), number(3)});
  if (highest < SewnPlaces::between ||
      surface[pair.vertices[0]].vertex.object != surface[pair.vertices[3]].vertex.object)
    return false;
  const int split = pair.kind == PairKind::edge_edge ? 2 : 1;
  PairPoints points;
  double area = 0;
  for (const auto& [first, end] : {std::pair{0, split}, {split, 4}}) {
    int stand_in = first;
    while (stand_in < end && number(stand_in) == SewnPlaces::inside) ++stand_in;
    if (stand_in == end) return false;
    for (int k = first; k < end; ++k) {
      const ContactVertex& vertex =
          surface[pair.vertices[number(k) == SewnPlaces::inside ? stand_in : k]];
      points[k] = vertex.sewn < 0 ? vertex.vertex.rest : surface.sewn_places()[vertex.sewn];
      area = std::max(area, vertex.triangle_area);
    }
  }
  // Two rims with no stitch here may only be parting, as at a neckline, so they must lie on each
  // other.
  return squared_norm(closest(pair.kind, points).separation) < (highest >= 0 ? 3 : 0.01) * area;
}

/// Says whether a pair is exempt from contact by its stitches, or by a region that does not
/// collide.
inline bool is_exempt(const Surface& surface, const ContactPair& pair) {
  return surface.has_exemptions() &&
         (std::ranges::any_of(pair.vertices, [&](LocalIndex v) { return !surface[v].collides; }) ||
          meet_at_stitches(surface, pair));
}

/// Says whether two objects can touch. Real bodies cross themselves, so two obstacles meet only if
/// one is free.
inline bool can_touch(const Object& a, const Object& b) {
  return !a.is_obstacle() || !b.is_obstacle() || (&a != &b && (a.is_free() || b.is_free()));
}

/// Says whether a vertex is driven and its object has `Matter::is_rooted`. A primitive with only
/// such vertices does not collide with obstacles.
inline bool is_rooted(const Surface& surface, LocalIndex v) {
  return surface[v].vertex.motion >= 0 && surface.object_of(v).matter.is_rooted;
}

inline bool is_root_on_obstacle(const Surface& surface, const ContactPair& pair) {
  const auto [a, b, c, d] = pair.vertices;
  if (surface.object_of(a).is_obstacle())
    return is_rooted(surface, c) && is_rooted(surface, d) &&
           (pair.kind == PairKind::edge_edge || is_rooted(surface, b));
  return surface.object_of(d).is_obstacle() && is_rooted(surface, a) &&
         (pair.kind != PairKind::edge_edge || is_rooted(surface, b));
}

/// Orders a pair in the same way on every rank, and says whether it swapped the two. The edge with
/// the lower ids comes first, and so does the lone point with the higher id.
inline bool order_by_id(const Surface& surface, ContactPair& pair) {
  auto& [a, b, c, d] = pair.vertices;
  if (pair.kind == PairKind::point_edge && b == c && surface[a].vertex.id < surface[b].vertex.id) {
    pair.vertices = {b, a, a, a};
    return true;
  }
  if (pair.kind != PairKind::edge_edge || surface[a].vertex.id < surface[c].vertex.id) return false;
  std::swap(a, c);
  std::swap(b, d);
  return true;
}

}  // namespace weft
