#include "analysis/export/coarse_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/core/error.hpp"
#include "framework/geometry/mesh_search.hpp"

namespace weft {
namespace {

SeriesFrame only_mesh(const Series& series, const std::string& name) {
  if (const std::optional<std::int64_t> number = first_change_of_mesh(series))
    throw InputError(fmt::format(
        "{}: frame {} has another mesh than frame 0, so no one map fits; put the frames "
        "on one mesh with --resample",
        name, *number));
  return series.frame(0);
}

std::vector<std::int32_t> resting_objects(const SeriesFrame& frame, const std::string& name) {
  if (frame.rest.empty()) throw InputError(name + ": this has no rest shape; give one with --rest");
  std::vector<std::int32_t> objects = frame.objects();
  objects.resize(frame.rest.size());
  return objects;
}

}  // namespace

CoarseMap locate_vertices(const SeriesFrame& from, const std::string& from_name,
                          const SeriesFrame& to, const std::string& to_name) {
  const std::vector<std::int32_t> objects = resting_objects(from, from_name);
  const RestSearch search({to.rest, to.cloth.triangles, {}}, resting_objects(to, to_name));
  CoarseMap map;
  for (std::size_t v = 0; v < objects.size(); ++v) {
    const auto [place, distance] = search.find(from.rest[v], objects[v]);
    if (distance > search.tolerance())
      throw InputError(
          fmt::format("{}: there is nothing at the rest position of vertex {} of {}; give a series "
                      "of the same cloth",
                      to_name, v, from_name));
    map.vertices.push_back(to.cloth.triangles[place.triangle]);
    map.weights.push_back(place.weights + Vec3{});
  }
  return map;
}

CoarseMap map_to_coarse(const Series& dense, const std::string& dense_name, const Series& coarse,
                        const std::string& coarse_name) {
  const SeriesFrame from = only_mesh(dense, dense_name);
  return locate_vertices(from, dense_name, only_mesh(coarse, coarse_name), coarse_name);
}

std::string map_csv(const CoarseMap& map) {
  std::string text = "vertex,coarse0,coarse1,coarse2,weight0,weight1,weight2\n";
  for (std::size_t v = 0; v < map.weights.size(); ++v)
    text += fmt::format("{},{},{},{},{}\n", v, fmt::join(map.vertices[v], ","), map.weights[v].x,
                        map.weights[v].y, map.weights[v].z);
  return text;
}

}  // namespace weft
