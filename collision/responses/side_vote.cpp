#include "collision/responses/side_vote.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <unordered_map>

#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

// Weights are counted in whole units of this, so that their sum does not depend on its order.
constexpr double weight_unit = 0x1p-40;

using Label = std::uint64_t;

/// Each ballot is here twice, as seen from each of its primitives, so it does not matter which of
/// them comes first. View 2k + p is from primitive p of ballot k.
class Regions {
 public:
  explicit Regions(std::span<const Ballot> ballots) : parents_(2 * ballots.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    std::vector<std::pair<std::uint64_t, std::size_t>> meetings;
    for (std::size_t k = 0; k < ballots.size(); ++k) {
      const auto& [pair, sides, weight, since] = ballots[k];
      const std::span all(pair.vertices);
      const std::size_t first_count = pair.kind == PairKind::edge_edge ? 2 : 1;
      const std::uint64_t alike = sides[0] == sides[1] ? 1 : 0;
      for (const std::uint64_t a : all.first(first_count)) {
        for (const std::uint64_t b : all.subspan(first_count)) {
          // From the lower vertex; joining two views joins their opposites too.
          meetings.emplace_back(alike << 63 | std::min(a, b) << 31 | std::max(a, b),
                                2 * k + (a < b ? 0 : 1));
        }
      }
    }
    std::ranges::sort(meetings);
    for (std::size_t m = 1; m < meetings.size(); ++m) {
      if (meetings[m].first != meetings[m - 1].first) continue;
      const std::size_t a = meetings[m - 1].second, b = meetings[m].second;
      is_divided_ |= ballots[a / 2].sides[a % 2] != ballots[b / 2].sides[b % 2];
      parents_[root(a)] = root(b);
      parents_[root(a ^ 1)] = root(b ^ 1);
    }
  }

  bool is_divided() const { return is_divided_; }
  std::size_t root(std::size_t view) {
    while (parents_[view] != view) view = parents_[view] = parents_[parents_[view]];
    return view;
  }

 private:
  std::vector<std::size_t> parents_;
  bool is_divided_ = false;
};

Label name_of(const Surface& surface, std::span<const Ballot> ballots, std::size_t view) {
  Label hash = 0;
  for (const double number : permanent_key(surface, ballots[view / 2].pair)) {
    hash = (hash + static_cast<Label>(number) + 1) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 31) * 0xBF58476D1CE4E5B9U;
    hash ^= hash >> 29;
  }
  return hash << 1 | view % 2;
}

/// Collective. For each view, the least name in its region on any rank.
std::vector<Label> label_regions(const Surface& surface, std::span<const Ballot> ballots,
                                 Regions& regions) {
  const Comm& comm = surface.model().comm;
  std::vector<Label> names(2 * ballots.size()), labels(names.size(), ~Label{0});
  std::unordered_map<Label, std::size_t> shared;
  std::set<std::pair<int, std::size_t>> sharers;
  for (std::size_t view = 0; view < names.size(); ++view) {
    names[view] = name_of(surface, ballots, view);
    labels[regions.root(view)] = std::min(labels[regions.root(view)], names[view]);
    for (const LocalIndex v : ballots[view / 2].pair.vertices) {
      if (const int owner = surface[v].address.rank; owner >= 0 && owner != comm.rank()) {
        shared[names[view]] = view;
        sharers.emplace(owner, view);
      }
    }
  }
  // Labels only fall, so this ends.
  for (bool has_changed = true; comm.any(has_changed);) {
    Mail<std::array<Label, 2>> mail;
    for (const auto& [rank, view] : sharers)
      mail[rank].push_back({names[view], labels[regions.root(view)]});
    has_changed = false;
    for (const auto& [name, label] : deliver(comm, std::move(mail))) {
      Label& known = labels[regions.root(shared.at(name))];
      has_changed |= label < known;
      known = std::min(known, label);
    }
  }
  for (std::size_t view = 0; view < labels.size(); ++view)
    labels[view] = labels[regions.root(view)];
  return labels;
}

struct Tally {
  Label region = 0;
  std::int64_t votes = 0;
  /// Of the oldest voter.
  double since = HUGE_VAL, side = 0;
  Label name = 0;

  void add(const Tally& more) {
    const std::int64_t sum = votes + more.votes;
    if (std::tie(more.since, more.name) < std::tie(since, name)) *this = more;
    votes = sum;
  }
  /// 0 if nobody voted.
  double verdict() const {
    return votes == 0 ? side : std::copysign(1.0, static_cast<double>(votes));
  }
};

}  // namespace

std::vector<bool> find_outvoted(const NearPairs& pairs, std::span<const Ballot> ballots) {
  const Comm& comm = pairs.surface().model().comm;
  std::vector<bool> outvoted(ballots.size(), false);
  Regions regions(ballots);
  if (!comm.any(regions.is_divided())) return outvoted;
  const std::vector<Label> labels = label_regions(pairs.surface(), ballots, regions);

  std::map<Label, Tally> mine, counted;
  for (std::size_t view = 0; view < labels.size(); ++view) {
    const auto& [pair, sides, weight, since] = ballots[view / 2];
    Tally& tally = mine[labels[view]];
    if (weight > 0 && pairs.counts(pair))
      tally.add({labels[view], std::llround(sides[view % 2] * weight / weight_unit), since,
                 sides[view % 2], name_of(pairs.surface(), ballots, view)});
  }
  const auto counter = [&](Label region) { return static_cast<int>(region / 2 % comm.size()); };
  Mail<Tally> mail;
  std::vector<Label> asked;
  for (auto& [region, tally] : mine) {
    tally.region = region;
    mail[counter(region)].push_back(tally);
    asked.push_back(region);
  }
  for (const Tally& tally : deliver(comm, std::move(mail))) counted[tally.region].add(tally);
  const std::vector<double> verdicts =
      ask(comm, asked, counter, [&](Label region) { return counted.at(region).verdict(); });
  for (std::size_t k = 0; k < ballots.size(); ++k)
    outvoted[k] = verdicts[std::ranges::lower_bound(asked, labels[2 * k]) - asked.begin()] ==
                  -ballots[k].sides[0];
  return outvoted;
}

}  // namespace weft
