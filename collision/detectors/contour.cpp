#include "collision/detectors/contour.hpp"

#include <algorithm>
#include <utility>

#include "framework/geometry/distance.hpp"

namespace weft {

bool ContourTest::is_simple(const PatchTree& tree, std::span<const std::int32_t> contour,
                            const ClothShape& shape, double time, const Vec3& axis, double reach) {
  const Vec3 u = perpendicular(axis), v = cross(axis, u);
  // Positions are taken from a point of the contour, since its boxes are in single precision.
  const Vec3 origin = contour.empty() ? Vec3{} : shape.x[tree.ends(contour[0])[0]];
  const auto seen = [&](LocalIndex vertex) {
    const Vec3 x = shape.x[vertex] + time * shape.move[vertex] - origin;
    return Vec3{dot(x, u), dot(x, v), 0};
  };
  sides_.clear();
  newest_from_.resize(shape.x.size(), -1);
  for (const std::int32_t side : contour) {
    const std::array<LocalIndex, 2> ends = tree.ends(side);
    const Vec3 from = seen(ends[0]), to = seen(ends[1]);
    const std::int32_t older =
        std::exchange(newest_from_[ends[0]], static_cast<std::int32_t>(sides_.size()));
    sides_.push_back({ends, from, to, older});
  }
  return count_anticlockwise_loops() == 1 && !has_close_sides(shape.rest, reach);
}

int ContourTest::count_anticlockwise_loops() {
  int count = 0;
  for (const Side& first : sides_) {
    double area = 0;
    // Each side leaves its list when it is traced, so all the lists end up empty.
    for (LocalIndex at = first.ends[0]; newest_from_[at] >= 0;) {
      const Side& side = sides_[newest_from_[at]];
      newest_from_[at] = side.older;
      area += cross(side.from - first.from, side.to - first.from).z;
      at = side.ends[1];
      if (at == first.ends[0]) break;
    }
    count += area > 0 ? 1 : 0;
  }
  return count;
}

unsigned ContourTest::Boxes::meet(const Boxes& others, std::size_t lane) const {
  Mask8 apart{};
  for (int k = 0; k < 4; ++k) apart |= bounds[k] + others.bounds[k ^ 2][lane] > 0;
  return ~lane_bits(apart) & 0xFFU;
}

bool ContourTest::has_close_sides(std::span<const Vec3> rest, double reach) {
  of_sides_.assign((sides_.size() + 7) / 8, {});
  of_eights_.assign((of_sides_.size() + 7) / 8, {});
  for (std::size_t s = 0; s < sides_.size(); ++s) {
    const Vec3 low = min(sides_[s].from, sides_[s].to), high = max(sides_[s].from, sides_[s].to);
    for (int k = 0; const double bound : {low.x, low.y, -high.x, -high.y}) {
      const auto padded = static_cast<float>(bound - reach / 2);
      of_sides_[s / 8].bounds[k][s % 8] = padded;
      Float8& around = of_eights_[s / 64].bounds[k++];
      around[s / 8 % 8] = std::min<float>(around[s / 8 % 8], padded);
    }
  }
  bool found = false;
  const auto test = [&](std::size_t early, std::size_t late) {
    for (std::size_t b = 8 * late; b < std::min(8 * late + 8, sides_.size()); ++b) {
      const unsigned before = early < late ? 0xFFU : (1U << b % 8) - 1;
      for_each_bit(of_sides_[early].meet(of_sides_[late], b % 8) & before, [&](int a) {
        found = found || are_close(sides_[8 * early + a], sides_[b], rest, reach);
      });
    }
  };
  for (std::size_t late = 0; late < of_sides_.size() && !found; ++late) {
    for (std::size_t row = 0; row <= late / 8; ++row) {
      for_each_bit(of_eights_[row].meet(of_eights_[late / 8], late % 8), [&](int k) {
        if (8 * row + k <= late) test(8 * row + k, late);
      });
    }
  }
  return found;
}

bool ContourTest::are_close(const Side& a, const Side& b, std::span<const Vec3> rest,
                            double reach) {
  const auto [p, q] = a.ends;
  const auto [r, s] = b.ends;
  if (p == r || p == s || q == r || q == s) return false;
  const double distance = norm(edge_edge(a.from, a.to, b.from, b.to).separation);
  if (distance <= 1e-7 * norm(a.to - a.from)) return true;
  return distance <= reach &&
         norm(edge_edge(rest[p], rest[q], rest[r], rest[s]).separation) > 3 * reach;
}

}  // namespace weft
