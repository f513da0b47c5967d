#include "collision/responses/foresight.hpp"

namespace weft {
namespace {

// Where pairs are to land, over the contact distance.
constexpr double landing_share = 0.6;

}  // namespace

double Foresight::Spring::distance(std::span<const Vec3> x) const {
  Vec3 sum;
  for (int k = 0; k < 4; ++k) sum += weights[k] * x[pair.vertices[k]];
  return dot(sum, normal);
}

void Foresight::update(std::vector<Hit>& hits) {
  // These held their pairs together, not apart.
  std::erase_if(springs_, [&](const Spring& spring) {
    return spring.distance(pairs_.x()) + spring.distance(pairs_.move()) > spring.rest_distance;
  });
  // Only a vertex's first hit counts, since it would never get as far as the others.
  const Model& model = pairs_.surface().model();
  std::vector<double> first(model.vertex_count(), -1);
  std::fill_n(first.begin(), model.owned_count(), 1);
  for (const auto& [pair, time] : hits) {
    for (const LocalIndex v : pair.vertices) {
      if (v < model.owned_count()) first[v] = std::min(first[v], time);
    }
  }
  model.mesh.halo.update(first);
  pairs_.surface().extend(first);

  std::erase_if(hits, [&](const Hit& hit) {
    return std::ranges::none_of(hit.pair.vertices,
                                [&](LocalIndex v) { return first[v] == hit.time; });
  });
  sort_by_ids(pairs_.surface(), hits);
  for (const Hit& hit : hits) add(hit);
}

void Foresight::add(const Hit& hit) {
  const auto& [pair, time] = hit;
  const auto [weights, separation] =
      closest(pair.kind, moved(pair.points(pairs_.x()), pair.points(pairs_.move()), time));
  const PairRange range = range_of(pairs_.surface(), pair);
  springs_.push_back(
      {pair, weights, normalized(separation), range.offset + landing_share * range.distance});
}

void Foresight::linearize(std::span<const Vec3> /*x*/, Linearization& sum) {
  if (!sum.may_steer) springs_.clear();
  sum.is_steered |= !springs_.empty();
  for (const Spring& spring : springs_) {
    const double stiffness = barrier_.stiffness_of(spring.pair);
    const Vec3 pull =
        stiffness * (spring.distance(pairs_.x()) - spring.rest_distance) * spring.normal;
    for (int k = 0; k < 4; ++k) sum.add_gradient(spring.pair.vertices[k], spring.weights[k] * pull);
    sum.couplings.push_back(
        {spring.pair.vertices, spring.weights, stiffness * outer(spring.normal, spring.normal)});
  }
}

}  // namespace weft
