#include "analysis/export/coarse_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/core/error.hpp"
#include "framework/geometry/mesh_search.hpp"

namespace weft {
namespace {

SeriesFrame resting(const Series& series, const std::string& name) {
  if (const std::optional<std::int64_t> number = first_change_of_mesh(series))
    throw InputError(
        fmt::format("{}: frame {} has another mesh than frame 0, so no one map fits; use the array "
                    "'rest' of each frame",
                    name, *number));
  SeriesFrame frame = series.frame(0);
  if (frame.rest.empty()) throw InputError(name + ": this has no rest shape; give one with --rest");
  frame.object.resize(frame.rest.size());
  return frame;
}

}  // namespace

CoarseMap map_to_coarse(const Series& dense, const std::string& dense_name, const Series& coarse,
                        const std::string& coarse_name) {
  const SeriesFrame from = resting(dense, dense_name), to = resting(coarse, coarse_name);
  const RestSearch search({to.rest, to.cloth.triangles, {}}, to.objects());
  const std::vector<std::int32_t> objects = from.objects();
  CoarseMap map;
  for (std::size_t v = 0; v < objects.size(); ++v) {
    const auto [place, distance] = search.find(from.rest[v], objects[v]);
    if (distance > search.tolerance())
      throw InputError(
          fmt::format("{}: there is nothing at the rest position of vertex {} of {}; give a coarse "
                      "series of the same cloth",
                      coarse_name, v, dense_name));
    map.vertices.push_back(to.cloth.triangles[place.triangle]);
    map.weights.push_back(place.weights + Vec3{});
  }
  return map;
}

std::string map_csv(const CoarseMap& map) {
  std::string text = "vertex,coarse0,coarse1,coarse2,weight0,weight1,weight2\n";
  for (std::size_t v = 0; v < map.weights.size(); ++v)
    text += fmt::format("{},{},{},{},{}\n", v, fmt::join(map.vertices[v], ","), map.weights[v].x,
                        map.weights[v].y, map.weights[v].z);
  return text;
}

}  // namespace weft
