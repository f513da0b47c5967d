#include "solvers/catenary/web.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "framework/core/error.hpp"

namespace weft {
namespace {

constexpr int drawn_pieces = 32;
using Ends = std::array<int, 2>;

/// Twice the area in grid cells, and so exact.
std::int64_t turn(const Peg& a, const Peg& b, const Peg& c) {
  return (b.i - a.i) * (c.j - a.j) - (b.j - a.j) * (c.i - a.i);
}

/// Each peg with the nearest one in each direction.
std::vector<Ends> all_threads(std::span<const Peg> pegs) {
  std::vector<Ends> threads;
  for (int a = 0; a < std::ssize(pegs) && threads.size() <= Web::most_threads; ++a) {
    std::map<std::pair<std::int64_t, std::int64_t>, std::pair<std::int64_t, int>> nearest;
    for (int b = 0; b < std::ssize(pegs); ++b) {
      const std::int64_t i = pegs[b].i - pegs[a].i, j = pegs[b].j - pegs[a].j,
                         steps = std::gcd(i, j);
      if (b == a) continue;
      auto& known = nearest.try_emplace({i / steps, j / steps}, steps, b).first->second;
      known = std::min(known, {steps, b});
    }
    for (const auto& [direction, found] : nearest) {
      if (found.second > a) threads.push_back({a, found.second});
    }
  }
  std::ranges::sort(threads);
  return threads;
}

/// How far along the first thread the second crosses its line, if it does so between its own ends.
double crossing_share(std::span<const Peg> pegs, const Ends& first, const Ends& second) {
  const auto start = static_cast<double>(turn(pegs[second[0]], pegs[second[1]], pegs[first[0]])),
             end = static_cast<double>(turn(pegs[second[0]], pegs[second[1]], pegs[first[1]]));
  return start * end < 0 ? start / (start - end) : -1;
}

bool cross(std::span<const Peg> pegs, const Ends& a, const Ends& b) {
  return crossing_share(pegs, a, b) > 0 && crossing_share(pegs, b, a) > 0;
}

std::vector<Ends> uncross(const Web& web, const std::vector<Ends>& all) {
  std::vector<Thread> curves;
  curves.reserve(all.size());
  for (const auto& [a, b] : all) curves.push_back(web.thread(a, b));
  const auto height = [&](std::size_t k, std::size_t other) {
    return curves[k].along(crossing_share(web.pegs, all[k], all[other])).point.z;
  };
  std::vector<Ends> kept;
  std::vector<std::pair<double, Ends>> removed;
  for (std::size_t k = 0; k < all.size(); ++k) {
    bool is_lower = false;
    for (std::size_t other = 0; other < all.size() && !is_lower; ++other)
      is_lower = cross(web.pegs, all[k], all[other]) &&
                 std::pair(height(k, other), other) < std::pair(height(other, k), k);
    if (is_lower) removed.emplace_back(-curves[k].along(0.5).point.z, all[k]);
    if (!is_lower) kept.push_back(all[k]);
  }
  std::ranges::sort(removed);
  for (const auto& thread : removed) {
    if (std::ranges::none_of(
            kept, [&](const Ends& other) { return cross(web.pegs, thread.second, other); }))
      kept.push_back(thread.second);
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace

Web::Web(std::vector<Peg> given, double thread_elasticity)
    : pegs(std::move(given)), elasticity(thread_elasticity) {
  if (pegs.size() <= most_pegs) threads = all_threads(pegs);
  if (pegs.size() > most_pegs || threads.size() > most_threads)
    throw InputError(fmt::format(
        "catenaries hang from at most {} pinned vertices, with {} threads between them; pin fewer",
        most_pegs, most_threads));
  threads = uncross(*this, threads);
  for (auto first = threads.begin(); first != threads.end(); ++first) {
    for (auto second = first + 1; second != threads.end() && second->front() == first->front();
         ++second) {
      int a = first->front(), b = first->back(), c = second->back();
      if (!std::ranges::binary_search(threads, Ends{b, c})) continue;
      if (turn(pegs[a], pegs[b], pegs[c]) < 0) std::swap(b, c);
      const auto is_inside = [&](const Peg& p) {
        return std::min({turn(pegs[a], pegs[b], p), turn(pegs[b], pegs[c], p),
                         turn(pegs[c], pegs[a], p)}) > 0;
      };
      if (std::ranges::none_of(pegs, is_inside)) triangles.push_back({a, b, c});
    }
  }
}

double Web::largest_stretch() const {
  double largest = 0;
  for (const auto& [a, b] : threads)
    largest =
        std::max(largest, norm(pegs[a].point - pegs[b].point) / norm(pegs[a].flat - pegs[b].flat));
  return largest;
}

void Web::draw(Lines& lines) const {
  for (const auto& [a, b] : threads) {
    const Thread curve = thread(a, b);
    for (int k = 0; k <= drawn_pieces; ++k)
      lines.points.push_back(curve.along(static_cast<double>(k) / drawn_pieces).point);
    lines.starts.push_back(std::ssize(lines.points));
  }
}

}  // namespace weft
