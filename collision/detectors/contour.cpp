#include "collision/detectors/contour.hpp"

#include <algorithm>

#include "framework/geometry/distance.hpp"

namespace weft {

bool ContourTest::is_simple(const PatchTree& tree, std::span<const std::int32_t> contour,
                            const ClothShape& shape, double time, const Vec3& axis, double reach) {
  // Askew, so that a grid's straight border does not stand square to the sweep.
  const Vec3 any = perpendicular(axis), u = 0.96 * any + 0.28 * cross(axis, any),
             v = cross(axis, u);
  const auto seen = [&](LocalIndex vertex) {
    const Vec3 x = shape.x[vertex] + time * shape.move[vertex];
    return Vec3{dot(x, u), dot(x, v), 0};
  };
  sides_.clear();
  for (const std::int32_t side : contour) {
    const std::array<LocalIndex, 2> ends = tree.ends(side);
    const Vec3 from = seen(ends[0]), to = seen(ends[1]);
    sides_.push_back({ends, from, to, min(from, to), max(from, to)});
  }
  return count_anticlockwise_loops() == 1 && !has_close_sides(shape.rest, reach);
}

int ContourTest::count_anticlockwise_loops() {
  const auto start_of = [](const Side& side) { return side.ends[0]; };
  std::ranges::sort(sides_, {}, start_of);
  int count = 0;
  for (auto first = sides_.begin(); first != sides_.end(); ++first) {
    double area = 0;
    for (auto side = first; side != sides_.end() && !side->is_traced;) {
      side->is_traced = true;
      area += cross(side->from - first->from, side->to - first->from).z;
      const auto onward = std::ranges::equal_range(sides_, side->ends[1], {}, start_of);
      side = std::ranges::find(onward, false, &Side::is_traced);
      if (side == onward.end()) break;
    }
    count += area > 0 ? 1 : 0;
  }
  return count;
}

bool ContourTest::has_close_sides(std::span<const Vec3> rest, double reach) {
  std::ranges::sort(sides_, {}, [](const Side& side) { return side.low.x; });
  for (auto a = sides_.begin(); a != sides_.end(); ++a) {
    const auto [p, q] = a->ends;
    for (auto b = a + 1; b != sides_.end() && b->low.x <= a->high.x + reach; ++b) {
      const auto [r, s] = b->ends;
      if (b->low.y > a->high.y + reach || a->low.y > b->high.y + reach || p == r || p == s ||
          q == r || q == s)
        continue;
      const double distance = norm(edge_edge(a->from, a->to, b->from, b->to).separation);
      if (distance <= 1e-7 * norm(a->high - a->low)) return true;
      if (distance <= reach &&
          norm(edge_edge(rest[p], rest[q], rest[r], rest[s]).separation) > 3 * reach)
        return true;
    }
  }
  return false;
}

}  // namespace weft
