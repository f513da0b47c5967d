#include "solvers/catenary/fill.hpp"

#include <algorithm>

#include "framework/geometry/box_tree.hpp"
#include "framework/geometry/distance.hpp"

namespace weft {
namespace {

using Sample = Thread::Sample;
// Subdivision stops here, however thick a triangle still is.
constexpr int most_depth = 48;

/// Part of a thread, which is straight on the flat cloth.
struct Side {
  Thread thread;
  Vec3 from, to;
  double first = 0, last = 1;

  Sample at(double share) const { return thread.along(std::lerp(first, last, share)); }
  Side part(double begin, double end) const {
    return {thread, from + begin * (to - from), from + end * (to - from),
            std::lerp(first, last, begin), std::lerp(first, last, end)};
  }
};
/// Each begins where the one before ends.
using Cell = std::array<Side, 3>;

Side side_of(const Web& web, int from, int to) {
  return {web.thread(from, to), web.pegs[from].flat, web.pegs[to].flat};
}

/// From corner k to the middle of the opposite side.
Side median(const Cell& cell, int k, double elasticity) {
  const Side half = cell[(k + 1) % 3].part(0.5, 1);
  return {Thread::elastic(cell[k].at(0).point, half.at(0).point, norm(half.from - cell[k].from),
                          elasticity),
          cell[k].from, half.from};
}

/// A thread runs from each corner through the node to the opposite side. Each places the node by
/// the length along it. The node takes the mean of their level positions, and the highest height.
Sample at_once(const Cell& cell, const std::array<Vec3, 3>& corners, const Vec3& node,
               double elasticity) {
  const auto weights = point_triangle(node, cell[0].from, cell[1].from, cell[2].from).weights;
  const Vec3 shares{-weights[1], -weights[2], -weights[3]};
  Vec3 mean;
  Sample highest{{0, 0, -HUGE_VAL}};
  for (int k = 0; k < 3; ++k) {
    const Side& opposite = cell[(k + 1) % 3];
    const double way = shares[(k + 1) % 3] + shares[(k + 2) % 3];
    if (way < 1e-12) return cell[k].at(0);
    const double share = shares[(k + 2) % 3] / way;
    if (way > 1 - 1e-12) return opposite.at(share);
    const Sample sample =
        Thread::elastic(corners[k], opposite.at(share).point,
                        norm(opposite.part(share, 1).from - cell[k].from), elasticity)
            .along(way);
    mean += sample.point / 3;
    if (sample.point.z > highest.point.z) highest = sample;
  }
  return {{mean.x, mean.y, highest.point.z}, highest.tension};
}

class Subdivision {
 public:
  Subdivision(Fill method, double elasticity, std::span<const Vec3> nodes, double cell,
              std::span<Sample> samples)
      : method_(method), elasticity_(elasticity), nodes_(nodes), cell_(cell), samples_(samples) {}

  void fill(const Cell& cell, std::span<std::size_t> members, int depth = 0) const {
    if (members.empty()) return;
    double longest = 0;
    for (const Side& side : cell) longest = std::max(longest, norm(side.to - side.from));
    if (depth == most_depth || norm(cross(cell[1].from - cell[0].from,
                                          cell[2].from - cell[0].from)) < longest * cell_ / 2) {
      for (const std::size_t n : members) samples_[n] = closest(cell, nodes_[n]);
      return;
    }
    Vec3 heights;
    for (int k = 0; k < 3; ++k)
      heights[k] =
          (method_ == Fill::medians ? median(cell, k, elasticity_).at(2.0 / 3) : cell[k].at(0))
              .point.z;
    const int k =
        heights.x >= std::max(heights.y, heights.z) ? 0 : (heights.y >= heights.z ? 1 : 2);
    const Side cut = median(cell, k, elasticity_);
    const Side& opposite = cell[(k + 1) % 3];
    const auto beyond = std::ranges::partition(members, [&](std::size_t n) {
      return cross(cut.to - cut.from, nodes_[n] - cut.from).z <= 0;
    });
    fill({cell[k], opposite.part(0, 0.5), cut.part(1, 0)},
         members.first(members.size() - beyond.size()), depth + 1);
    fill({cut, opposite.part(0.5, 1), cell[(k + 2) % 3]}, beyond, depth + 1);
  }

 private:
  static Sample closest(const Cell& cell, const Vec3& node) {
    const Side& side = *std::ranges::min_element(cell, {}, [&](const Side& each) {
      return squared_norm(point_edge(node, each.from, each.to).separation);
    });
    return side.at(-point_edge(node, side.from, side.to).weights[2]);
  }

  Fill method_;
  double elasticity_;
  std::span<const Vec3> nodes_;
  double cell_;
  std::span<Sample> samples_;
};

}  // namespace

std::vector<Sample> fill_web(const Web& web, Fill method, std::span<const Vec3> nodes,
                             double cell) {
  // Pegs that are all in line have threads in place of triangles, and a lone one has only itself.
  std::vector<std::array<int, 3>> pieces = web.triangles;
  for (std::size_t k = 0; k < web.threads.size() && web.triangles.empty(); ++k)
    pieces.push_back({web.threads[k][0], web.threads[k][1], web.threads[k][1]});
  if (pieces.empty()) pieces.push_back({0, 0, 0});
  std::vector<Box> boxes(pieces.size());
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    for (const int peg : pieces[p]) boxes[p].add(web.pegs[peg].flat);
  }

  const BoxTree tree(boxes);
  std::vector<Vec3> feet(nodes.size());
  std::vector<std::vector<std::size_t>> members(pieces.size());
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    double distance = HUGE_VAL;
    std::size_t nearest = 0;
    tree.near({nodes[n], nodes[n]}, distance, [&](std::int32_t p) {
      const Vec3 away = point_triangle(nodes[n], web.pegs[pieces[p][0]].flat,
                                       web.pegs[pieces[p][1]].flat, web.pegs[pieces[p][2]].flat)
                            .separation;
      if (norm(away) >= distance) return;
      distance = norm(away);
      nearest = p;
      feet[n] = nodes[n] - away;
    });
    members[nearest].push_back(n);
  }

  std::vector<Sample> samples(nodes.size());
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    const auto [a, b, c] = pieces[p];
    const Cell sides{side_of(web, a, b), side_of(web, b, c), side_of(web, c, a)};
    if (b != c && method != Fill::at_once) {
      Subdivision(method, web.elasticity, feet, cell, samples).fill(sides, members[p]);
      continue;
    }
    for (const std::size_t n : members[p])
      samples[n] = b == c
                       ? sides[0].at(-point_edge(feet[n], sides[0].from, sides[0].to).weights[2])
                       : at_once(sides, {web.pegs[a].point, web.pegs[b].point, web.pegs[c].point},
                                 feet[n], web.elasticity);
  }
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    if (const double drop = norm(nodes[n] - feet[n]); drop > 1e-9 * cell)
      samples[n] = {samples[n].point - Vec3{0, 0, drop}, 0};
  }
  return samples;
}

}  // namespace weft
