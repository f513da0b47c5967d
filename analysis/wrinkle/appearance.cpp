#include "analysis/wrinkle/appearance.hpp"

#include "analysis/wrinkle/holders.hpp"
#include "io/series/looks.hpp"

namespace weft {
namespace {

/// Returns the corners of a dense triangle as places in one coarse triangle, so that they lie on
/// the same side of any seam. They stay as they are if no coarse triangle holds all three.
std::array<Place, 3> in_one_triangle(Triangles triangles, Holders& holders,
                                     std::array<Place, 3> places) {
  std::vector<std::int32_t> common = holders.of(places[0]);
  for (const Place& place : {places[1], places[2]}) {
    const std::vector<std::int32_t>& own = holders.of(place);
    std::erase_if(common, [&](std::int32_t t) { return std::ranges::count(own, t) == 0; });
  }
  if (common.empty()) return places;
  for (Place& place : places) {
    Place moved{common.front(), {}};
    for (int k = 0; k < 9; ++k) {
      if (triangles[moved.triangle][k / 3] == triangles[place.triangle][k % 3])
        moved.weights[k / 3] = place.weights[k % 3];
    }
    place = moved;
  }
  return places;
}

}  // namespace

Appearance::Appearance(const Comm& comm, const Guide& guide, const SeriesFrame& first)
    : guide_(guide), coarse_{first.cloth.uv, {}} {
  for (std::size_t t = 0; t < coarse_.uv.size(); ++t) {
    if (guide.sources[guide.mesh.triangles[t][1]] != first.cloth.triangles[t][1])
      std::swap(coarse_.uv[t][1], coarse_.uv[t][2]);
  }
  if (first.looks.empty() || std::ssize(first.look) != guide.triangle_count()) return;
  coarse_.look.assign(first.look.begin(), first.look.end());
  if (comm.is_root()) files_ = look_files(first.looks);
}

Appearance::OfTriangles Appearance::of(const LocalTriangles& local) const {
  if (!has_uv() && !has_looks()) return {};
  const auto& at = local.corners;
  Holders holders(guide_.mesh);
  OfTriangles dense;
  for (const auto& [a, b, c] : local.triangles) {
    const std::array<Place, 3> corners =
        in_one_triangle(guide_.mesh.triangles, holders, {at[a].place, at[b].place, at[c].place});
    if (has_looks()) dense.look.push_back(coarse_.look[corners[0].triangle]);
    if (!has_uv()) continue;
    std::ranges::transform(corners, dense.uv.emplace_back().begin(), [&](const Place& place) {
      const auto& [u, v, w] = coarse_.uv[place.triangle];
      return Vec2{dot(place.weights, {u.x, v.x, w.x}), dot(place.weights, {u.y, v.y, w.y})};
    });
  }
  return dense;
}

}  // namespace weft
