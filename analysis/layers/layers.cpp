#include "analysis/layers/layers.hpp"

#include <map>
#include <set>

#include "analysis/each_frame.hpp"
#include "analysis/layers/facets.hpp"

namespace weft {
namespace {

/// The area over which the second object is directly in front of the first.
using Votes = std::map<std::pair<std::int32_t, std::int32_t>, double>;

/// Sums over a layer's triangles.
struct Tally {
  double area = 0, height = 0, covered = 0;
  std::vector<double> gaps;
};

void turn_up(const SeriesFrame& start, std::vector<Facet>& facets) {
  std::map<std::int32_t, double> facing_down;
  for (const Facet& facet : facets_of(start))
    facing_down[facet.object] += -facet.area.z - norm(facet.area) / 2;
  for (Facet& facet : facets) {
    if (facing_down[facet.object] > 0) facet.area = -facet.area;
  }
}

void find_neighbours(const std::vector<Facet>& facets, double reach,
                     std::map<std::int32_t, Tally>& tallies, Votes& votes) {
  const FacetRays rays(facets);
  for (const Facet& facet : facets) {
    const Vec3 centre = facet.centre();
    const double area = norm(facet.area);
    Tally& tally = tallies[facet.object];
    tally.area += area;
    tally.height += area * centre.z;
    const std::size_t gaps_before = tally.gaps.size();
    for (const double side : {1, -1}) {
      const auto [met, gap] = rays.first(facet, centre, side / area * facet.area, reach);
      if (met == nullptr || met->object == facet.object || dot(met->area, facet.area) <= 0)
        continue;
      tally.gaps.push_back(gap);
      votes[side > 0 ? std::pair(facet.object, met->object)
                     : std::pair(met->object, facet.object)] += area;
    }
    if (tally.gaps.size() > gaps_before) tally.covered += area;
  }
}

/// By object. Where majorities form a ring, the lowest layer that is left goes next.
std::map<std::int32_t, std::int32_t> order_of(const std::map<std::int32_t, Tally>& tallies,
                                              const Votes& votes) {
  std::map<std::int32_t, std::vector<std::int32_t>> in_front;
  std::map<std::int32_t, int> behind;
  for (const auto& [pair, area] : votes) {
    const auto against = votes.find({pair.second, pair.first});
    if (against != votes.end() && against->second >= area) continue;
    in_front[pair.first].push_back(pair.second);
    ++behind[pair.second];
  }
  const auto key = [&](std::int32_t object) {
    return std::tuple(behind[object] > 0, tallies.at(object).height / tallies.at(object).area,
                      object);
  };
  std::set<decltype(key(0))> left;
  for (const auto& [object, tally] : tallies) left.insert(key(object));
  std::map<std::int32_t, std::int32_t> order;
  while (!left.empty()) {
    const std::int32_t object = std::get<2>(left.extract(left.begin()).value());
    order.emplace(object, static_cast<std::int32_t>(order.size()));
    for (const std::int32_t next : in_front[object]) {
      if (left.erase(key(next)) == 0) continue;
      --behind[next];
      left.insert(key(next));
    }
  }
  return order;
}

void add_pressure(const SeriesFrame& frame, const std::vector<Facet>& facets,
                  const std::map<std::int32_t, Tally>& tallies,
                  std::map<std::int32_t, LayerResult>& results) {
  for (auto& [object, result] : results) result.mean_pressure = result.peak_pressure = 0;
  for (std::size_t t = 0; t < facets.size(); ++t) {
    LayerResult& result = results[facets[t].object];
    const double share = norm(facets[t].area) / (3 * tallies.at(facets[t].object).area);
    for (const VertexId v : frame.cloth.triangles[t]) {
      result.mean_pressure += share * frame.pressure.at(v);
      result.peak_pressure = std::max(result.peak_pressure, frame.pressure[v]);
    }
  }
}

}  // namespace

std::vector<LayerResult> measure_layers(const SeriesFrame& frame, const SeriesFrame& start,
                                        double reach) {
  std::vector<Facet> facets = facets_of(frame);
  turn_up(start, facets);
  std::map<std::int32_t, Tally> tallies;
  Votes votes;
  find_neighbours(facets, reach, tallies, votes);
  const std::map<std::int32_t, std::int32_t> order = order_of(tallies, votes);

  std::map<std::int32_t, double> all_votes, votes_against;
  for (const auto& [pair, area] : votes) {
    for (const std::int32_t object : {pair.first, pair.second}) {
      all_votes[object] += area;
      if (order.at(pair.first) > order.at(pair.second)) votes_against[object] += area;
    }
  }
  std::map<std::int32_t, LayerResult> results;
  for (auto& [object, tally] : tallies) {
    LayerResult& result =
        results[object] = {0, frame.time, object, order.at(object), tally.covered / tally.area};
    if (tally.gaps.empty()) continue;
    std::ranges::sort(tally.gaps);
    result.misplaced = votes_against[object] / all_votes[object];
    result.thickness = tally.gaps[tally.gaps.size() / 2];
    result.least_gap = tally.gaps.front();
  }
  if (!frame.pressure.empty()) add_pressure(frame, facets, tallies, results);
  std::vector<LayerResult> listed(results.size());
  std::ranges::transform(results, listed.begin(), [](const auto& entry) { return entry.second; });
  return listed;
}

std::vector<LayerResult> measure_layers(const Comm& comm, const std::filesystem::path& run,
                                        double reach) {
  const auto measure = [&](const SeriesFrame& frame, const SeriesFrame& start) {
    if (start.object.empty())
      throw InputError(run.string() +
                       ": this does not tell its layers apart; name a run that has 'object' among "
                       "its output.fields");
    return measure_layers(frame, start, reach);
  };
  return measure_each_frame<LayerResult>(comm, run, 25, measure);
}

}  // namespace weft
