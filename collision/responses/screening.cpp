#include "collision/responses/screening.hpp"

#include <algorithm>

#include "framework/core/smoothstep.hpp"

namespace weft {
namespace {

// A surface starts to be hidden at the first multiple of the nearest one's distance, and is wholly
// hidden from the second.
constexpr double level_ratio = 1.15, behind_ratio = 1.4;
// It must also lie in the same direction. These are the cosines of 30 and 15 degrees.
constexpr double aside_cosine = 0.866, ahead_cosine = 0.966;

}  // namespace

double Screening::share_past(const Sides& nearest, const Vec3& separation) {
  const Vec3& near = nearest[dot(separation, nearest[0]) < 0 ? 1 : 0];
  const double along = dot(separation, near), near2 = squared_norm(near);
  if (along <= level_ratio * near2) return 1;
  const double cosine = along / std::sqrt(near2 * squared_norm(separation));
  return 1 -
         ramp(along / near2, level_ratio, behind_ratio) * ramp(cosine, aside_cosine, ahead_cosine);
}

void Screening::update(const NearPairs& pairs, std::span<const Contact> contacts,
                       const SingleCount& count) {
  const Surface& surface = pairs.surface();
  const Model& model = surface.model();
  const ActiveSet active = pairs.active();
  nearest_.resize(model.vertex_count());
  active.for_each(model.owned_count(), [&](LocalIndex v) { nearest_[v] = {}; });

  // Only a vertex's owner has all its contacts.
  std::vector<const Contact*> pressing;
  for (std::size_t c = 0; c < contacts.size(); ++c) {
    const Contact& contact = contacts[c];
    const LocalIndex point = contact.pair.vertices[0];
    if (contact.pair.kind == PairKind::point_triangle && count[c].times > 0 &&
        contact.gap() < contact.range.distance && surface[point].area > 0 && model.mesh.owns(point))
      pressing.push_back(&contact);
  }
  for (const std::size_t side : {0, 1}) {
    for (const Contact* const contact : pressing) {
      const LocalIndex point = contact->pair.vertices[0];
      const Vec3& separation = contact->closest.separation;
      Sides& nearest = nearest_[point];
      if (!active.has(point) || (side == 1 && dot(separation, nearest[0]) >= 0)) continue;
      if (nearest[side] == Vec3{} || squared_norm(separation) < squared_norm(nearest[side]))
        nearest[side] = separation;
    }
  }
  surface.spread(nearest_);
}

}  // namespace weft
