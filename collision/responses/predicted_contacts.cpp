#include "collision/responses/predicted_contacts.hpp"

#include <utility>

#include "collision/responses/pair_geometry.hpp"

namespace weft {
namespace {

// Where pairs are to arrive, over the contact distance. A guard is softer, and so goes further in.
constexpr double landing_share = 0.97, guard_landing_share = 0.8;
// The least room, over the contact distance.
constexpr double least_room_share = 0.1;
// A spring goes once a move uses less than this share of its room.
constexpr double idle_share = 0.1;

}  // namespace

double PredictedContacts::Spring::distance(std::span<const Vec3> x) const {
  return dot(weighted_sum(vertices, weights, x), normal);
}

void PredictedContacts::update(std::span<const Hit> hits) {
  for (Spring& spring : springs_) {
    const double used = -spring.distance(pairs_.move()) / spring.room(pairs_.x());
    spring.load *= used > idle_share ? used : 0;
  }
  std::erase_if(springs_, [](const Spring& spring) { return spring.load == 0; });
  for (const Hit& hit : first_hits(pairs_.surface(), hits)) springs_.push_back(spring_for(hit));

  // A pair that is hit again takes its new geometry, and needs both forces.
  std::ranges::stable_sort(springs_, {}, &Spring::key);
  for (std::size_t k = 1; k < springs_.size(); ++k) {
    if (springs_[k].key == springs_[k - 1].key)
      springs_[k].load += std::exchange(springs_[k - 1].load, 0);
  }
  std::erase_if(springs_, [](const Spring& spring) { return spring.load == 0; });
}

/// Its first force is what would stop the pair if only its own inertia drove it.
PredictedContacts::Spring PredictedContacts::spring_for(const Hit& hit) const {
  const auto& [pair, time] = hit;
  const auto [weights, separation] =
      closest(pair.kind, moved(pair.points(pairs_.x()), pair.points(pairs_.move()), time));
  const PairRange range = range_of(pairs_.surface(), pair);
  const bool is_guard = laws_.of({pair, {}, 0, range}).kind == PairLaw::Kind::guard;
  Spring spring{permanent_key(pairs_.surface(), pair),
                pair.vertices,
                weights,
                normalized(separation),
                range.offset + (is_guard ? guard_landing_share : landing_share) * range.distance,
                least_room_share * range.distance};
  const double overshoot =
      spring.goal - spring.distance(pairs_.x()) - spring.distance(pairs_.move());
  spring.load = laws_.inertia_of(pair) * std::max(spring.least_room, overshoot);
  return spring;
}

void PredictedContacts::linearize(std::span<const Vec3> /*x*/, Linearization& sum) {
  if (!sum.may_steer) clear();
  sum.is_steered |= !springs_.empty();
  for (const Spring& spring : springs_) {
    const double stiffness = spring.load / spring.room(pairs_.x());
    sum.couplings.push_back(
        {spring.vertices, spring.weights, stiffness * outer(spring.normal, spring.normal)});
  }
}

}  // namespace weft
