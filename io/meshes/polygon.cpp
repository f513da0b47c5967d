#include "io/meshes/polygon.hpp"

#include <algorithm>
#include <numeric>

namespace weft {

std::vector<std::array<int, 3>> triangulate_polygon(std::span<const Vec3> corners) {
  Vec3 normal;
  for (std::size_t k = 2; k < corners.size(); ++k)
    normal += cross(corners[k - 1] - corners[0], corners[k] - corners[0]);
  const double flat = 1e-10 * squared_norm(normal);
  const auto turn = [&](int a, int b, int c) {
    return dot(cross(corners[b] - corners[a], corners[c] - corners[a]), normal);
  };

  std::vector<int> left(corners.size());
  std::iota(left.begin(), left.end(), 0);
  const auto corner_at = [&](std::size_t k) {
    return std::array{left[k - 1], left[k % left.size()], left[(k + 1) % left.size()]};
  };
  const auto is_ear = [&](const std::array<int, 3>& t) {
    return turn(t[0], t[1], t[2]) > flat && std::ranges::none_of(left, [&](int p) {
             return p != t[0] && p != t[1] && p != t[2] && turn(t[0], t[1], p) >= -flat &&
                    turn(t[1], t[2], p) >= -flat && turn(t[2], t[0], p) >= -flat;
           });
  };
  std::vector<std::array<int, 3>> triangles;
  bool tangled = false;  // once no ear is left, the rest is a fan
  while (left.size() >= 3) {
    std::size_t ear = 1;
    while (!tangled && left.size() > 3 && !is_ear(corner_at(ear))) tangled = ++ear > left.size();
    if (tangled) ear = 1;
    triangles.push_back(corner_at(ear));
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(ear % left.size()));
  }
  return triangles;
}

}  // namespace weft
