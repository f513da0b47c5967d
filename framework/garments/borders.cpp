#include "framework/garments/borders.hpp"

#include <fmt/format.h>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"

namespace weft {
namespace {

// Corners on the two sides of a seam are matched if they are within this share of the edge length.
constexpr double snap_share = 0.3;
// A segment is halved if the curve leaves its middle by this share of its length.
constexpr double most_sag = 0.1;
constexpr int curve_halvings = 4;

std::vector<double> knot_between(std::vector<double> a, const std::vector<double>& b,
                                 double share) {
  for (std::size_t side = 0; side < a.size(); ++side)
    a[side] = (1 - share) * a[side] + share * b[side];
  return a;
}

}  // namespace

void Borders::Chain::add(const PanelEdge* edge) {
  edges.push_back(edge);
  breaks.push_back(breaks.back() + edge->length());
}

bool Borders::Chain::is_bent_between(double from, double to) const {
  const double middle = (from + to) / 2;
  const std::size_t k =
      std::min<std::size_t>(std::ranges::upper_bound(breaks, middle) - breaks.begin(),
                            edges.size()) -
      1;
  const auto at = [&](double distance) { return edges[k]->at(distance - breaks[k]); };
  return norm(at(middle) - 0.5 * (at(from) + at(to))) > most_sag * norm(at(to) - at(from));
}

Borders::Borders(const SewingPattern& pattern) : pattern_(pattern) {
  for (int seam = 0; seam < std::ssize(pattern.seams); ++seam) add_seam(seam);
  for (const Panel& panel : pattern.panels) {
    panel.for_each_row([&](const PanelLoop& row, bool) {
      for (const PanelEdge& edge : row) {
        if (!uses_.try_emplace(&edge, std::array{static_cast<int>(tracks_.size()), 0, 0}).second)
          continue;
        Track& track = tracks_.emplace_back(Track{{Chain{}}});
        track.sides[0].add(&edge);
        lay_knots(track, false);
      }
    });
  }
  for (int round = 0; round < curve_halvings; ++round) follow_curves();
}

void Borders::add_seam(int number) {
  const Seam& seam = pattern_.seams[number];
  const std::array chains{chain_of(seam, 0), chain_of(seam, 1)};
  courses_.push_back({{chains[0].edges, chains[1].edges},
                      {chains[0].length(), chains[1].length()},
                      is_reversed(seam, chains)});
  tracks_.emplace_back();
  for (int side = 0; side < 2; ++side) {
    const auto use = uses_.find(chains[side].edges[0]);
    if (use == uses_.end()) continue;
    const auto [earlier, known, place] = use->second;
    Track& track = tracks_[earlier];
    if (track.sides[known].edges != chains[side].edges) continue;
    track.sides.push_back(chains[1 - side]);
    track.seams.push_back(number);
    claim(seam, 1 - side, earlier);
    return extend_knots(track, known, courses_.back().is_reversed);
  }
  Track& track = tracks_.back();
  for (int side = 0; side < 2; ++side) {
    track.sides.push_back(chains[side]);
    track.seams.push_back(number);
    claim(seam, side, number);
  }
  lay_knots(track, courses_.back().is_reversed);
}

/// Gives the edges of a track's last side to it.
void Borders::claim(const Seam& seam, int side, int track) {
  const std::vector<Chain>& sides = tracks_[track].sides;
  for (int k = 0; const PanelEdge* edge : sides.back().edges) {
    if (!uses_.try_emplace(edge, std::array{track, static_cast<int>(sides.size()) - 1, k++}).second)
      throw InputError(
          fmt::format("{}: the edge '{}' of panel '{}' is sewn twice; a later seam may repeat one "
                      "whole side of an earlier one, so keep one seam, or divide the edge",
                      seam.place, printable(edge->name),
                      printable(pattern_.panels[seam.sides[side].panel].name)));
  }
}

void Borders::extend_knots(Track& track, int known, bool is_reversed) const {
  const Chain& chain = track.sides.back();
  auto& knots = track.knots;
  for (std::vector<double>& knot : knots) {
    const double share = knot[known] / track.sides[known].length();
    knot.push_back(chain.length() * (is_reversed ? 1 - share : share));
  }
  // Each corner of the new side takes a knot that is near it, or else gets one of its own.
  const auto is_break = [&](double distance) {
    return std::ranges::count(chain.breaks, distance) > 0;
  };
  for (const double corner : std::span(chain.breaks).subspan(1, chain.breaks.size() - 2)) {
    const auto before = std::ranges::adjacent_find(
                   knots,
                   [&](const auto& a, const auto& b) {
                     return (a.back() - corner) * (b.back() - corner) <= 0;
                   }),
               after = before + 1;
    const double share = (corner - before->back()) / (after->back() - before->back());
    if (const auto near = share < 0.5 ? before : after;
        std::min(share, 1 - share) < snap_share &&
        (!is_break(near->back()) || near->back() == corner)) {
      near->back() = corner;
    } else {
      knots.insert(after, knot_between(*before, *after, share))->back() = corner;
    }
  }
  // A side that is gathered onto the others needs more knots than they do.
  for (std::size_t k = 1; k < knots.size(); ++k) {
    while (std::abs(knots[k].back() - knots[k - 1].back()) > 1.3 * pattern_.edge_length)
      knots.insert(knots.begin() + static_cast<std::ptrdiff_t>(k),
                   knot_between(knots[k - 1], knots[k], 0.5));
  }
}

Borders::Chain Borders::chain_of(const Seam& seam, int side) const {
  const Panel& panel = pattern_.panels.at(seam.sides[side].panel);
  std::vector<std::vector<const PanelEdge*>> named;
  for (const std::string& name : seam.sides[side].edges) {
    std::vector<const PanelEdge*>& pieces = named.emplace_back();
    std::vector<std::string> known;
    panel.for_each_row([&](const PanelLoop& row, bool) {
      for (const PanelEdge& edge : row) {
        if (edge.name == name) pieces.push_back(&edge);
        if (std::ranges::count(known, edge.name) == 0) known.push_back(edge.name);
      }
    });
    if (pieces.empty())
      throw InputError(fmt::format("{}: panel '{}' has no edge '{}'; {}", seam.place,
                                   printable(panel.name), printable(name),
                                   suggestion(name, known)));
    std::ranges::stable_sort(pieces, {}, &PanelEdge::order);
  }
  // They may have been listed against the direction of the loop.
  const auto gap = [&](int a, int b) {
    return norm(named[a].back()->points.back() - named[b].front()->points.front());
  };
  if (named.size() > 1 && gap(1, 0) < gap(0, 1)) std::ranges::reverse(named);
  Chain chain;
  for (const auto& pieces : named) {
    for (const PanelEdge* edge : pieces) chain.add(edge);
  }
  return chain;
}

bool Borders::is_reversed(const Seam& seam, const std::array<Chain, 2>& sides) const {
  if (seam.ends != Seam::Ends::nearest) return seam.ends == Seam::Ends::opposite;
  const auto placed = [&](int side, double share) {
    const Chain& chain = sides[side];
    const double distance = share * chain.length();
    const std::size_t k =
        std::ranges::upper_bound(chain.breaks, distance) - chain.breaks.begin() - 1;
    return pattern_.panels[seam.sides[side].panel].position(
        chain.edges[k]->at(distance - chain.breaks[k]));
  };
  double saving = 0;
  for (const double share : {0.01, 0.25, 0.75, 0.99})
    saving += squared_norm(placed(0, share) - placed(1, share)) -
              squared_norm(placed(0, share) - placed(1, 1 - share));
  return saving > 0;
}

void Borders::lay_knots(Track& track, bool is_reversed) const {
  const Chain &first = track.sides.front(), &second = track.sides.back();
  std::vector<double> others = second.breaks;
  if (is_reversed) std::ranges::reverse(others);
  const auto share_of = [&](double distance) {
    return std::abs(distance - others[0]) / second.length();
  };
  const double snap = snap_share * pattern_.edge_length / std::max(first.length(), second.length());

  track.knots = {{0, others[0]}};
  for (std::size_t i = 1, j = 1; i < first.breaks.size();) {
    const bool ends_first = i + 1 == first.breaks.size(), ends_second = j + 1 == others.size();
    const double lead = share_of(others[j]) - first.breaks[i] / first.length();
    const double a = track.knots.back()[0], b = track.knots.back()[1];
    std::array next{first.breaks[i], others[j]};
    if (ends_first == ends_second && std::abs(lead) <= snap) {
      ++i;
      ++j;
    } else if (!ends_first && (ends_second || lead > 0)) {
      const double left = (next[1] - b) * (next[0] - a) / (share_of(next[1]) * first.length() - a);
      next[1] = std::abs(left) < std::abs(next[1] - b) ? b + left : (b + next[1]) / 2;
      ++i;
    } else {
      const double left = (next[0] - a) * (share_of(next[1]) - share_of(b)) /
                          (next[0] / first.length() - share_of(b));
      next[0] = left > 0 && left < next[0] - a ? a + left : (a + next[0]) / 2;
      ++j;
    }
    const int count = static_cast<int>(
        std::ceil(std::max(next[0] - a, std::abs(next[1] - b)) / pattern_.edge_length - 1e-9));
    for (int k = 1; k < count; ++k)
      track.knots.push_back({a + (next[0] - a) * k / count, b + (next[1] - b) * k / count});
    track.knots.push_back({next[0], next[1]});
  }
}

void Borders::follow_curves() {
  std::set<Span> bent;
  for (int t = 0; t < std::ssize(tracks_); ++t) {
    const auto& [sides, knots, seams] = tracks_[t];
    for (int k = 0; k + 1 < std::ssize(knots); ++k) {
      for (std::size_t side = 0; side < sides.size(); ++side) {
        if (std::abs(knots[k + 1][side] - knots[k][side]) > pattern_.edge_length / 4 &&
            sides[side].is_bent_between(knots[k][side], knots[k + 1][side]))
          bent.emplace(t, k);
      }
    }
  }
  halve(bent);
}

void Borders::halve(const std::set<Span>& spans) {
  for (auto span = spans.rbegin(); span != spans.rend(); ++span) {
    auto& knots = tracks_[span->first].knots;
    knots.insert(knots.begin() + span->second + 1,
                 knot_between(knots[span->second], knots[span->second + 1], 0.5));
  }
}

std::vector<std::vector<Borders::Sample>> Borders::samples(int panel) const {
  std::vector<std::vector<Sample>> loops;
  pattern_.panels[panel].for_each_row([&](const PanelLoop& loop, bool is_line) {
    std::vector<Sample>& samples = loops.emplace_back();
    for (const PanelEdge& edge : loop) {
      const auto [track, side, number] = uses_.at(&edge);
      const auto& [sides, knots, seams] = tracks_[track];
      const int count = static_cast<int>(knots.size()),
                way = knots.back()[side] > knots.front()[side] ? 1 : -1;
      const double begin = sides[side].breaks[number], end = sides[side].breaks[number + 1];
      for (int k = way > 0 ? 0 : count - 1; knots[k][side] < end; k += way) {
        if (knots[k][side] >= begin)
          samples.push_back({edge.at(knots[k][side] - begin), track, side, k, k + way});
      }
    }
    if (!is_line || is_closed(loop)) return;
    const Sample last = samples.back();
    samples.push_back({loop.back().points.back(), last.track, last.side, last.to, last.to});
  });
  return loops;
}

}  // namespace weft
