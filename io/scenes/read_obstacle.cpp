#include "io/scenes/read_obstacle.hpp"

#include <algorithm>

#include "io/scenes/mesh_source.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/read_figure.hpp"
#include "io/scenes/read_look.hpp"

namespace weft {
namespace {

decltype(ObstacleSpec::shape) read_round_or_flat(const std::string& kind, const Setting& shape) {
  const Range radius = between(1e-9, 1e6);
  if (kind == "plane") {
    shape.allow({"point", "normal"});
    return Plane{shape.get("point", Vec3{}).vector(),
                 shape.get("normal", Vec3{0, 0, 1}).direction()};
  }
  if (kind == "sphere") {
    shape.allow({"center", "radius"});
    const Vec3 centre = shape.get("center", Vec3{}).vector();
    return Capsule{centre, centre, shape.at("radius").number(radius)};
  }
  shape.allow({"from", "to", "radius"});
  return Capsule{shape.at("from").vector(), shape.at("to").vector(),
                 shape.at("radius").number(radius)};
}

}  // namespace

ObstacleSpec read_obstacle(const Setting& table, const std::filesystem::path& folder,
                           bool lets_it_yield) {
  const Words kinds{"plane", "sphere", "capsule", "mesh", "sequence", "rig"};
  Words keys{"name", "units", "up", "rotate", "translate", "motion", "friction", "look"};
  keys.insert(keys.end(), kinds.begin(), kinds.end());
  for (const char* figure : {"sequence", "rig"}) {
    if (table.find(figure)) std::ranges::move(figure_keys(figure), std::back_inserter(keys));
  }
  table.allow(keys);
  const std::string kind = table.one_of(kinds);
  const bool is_figure = kind == "sequence" || kind == "rig";
  const std::string stem = is_figure || kind == "mesh"
                               ? std::filesystem::path(table.at(kind).text()).stem().string()
                               : "";
  ObstacleSpec obstacle{
      stem.empty() ? kind : stem, table.place(), {}, read_placement(table), read_motion(table)};
  obstacle.look = find_look(table, folder);
  if (is_figure) {
    obstacle.shape = read_figure(table, kind, folder);
    const double flesh = table.get("flesh", 1e6).number(between(1, 1e12));
    obstacle.flesh = table.get("yields", true).flag() && lets_it_yield ? flesh : 0;
  } else if (kind == "mesh") {
    obstacle.shape = read_surface_source(table, folder);
  } else {
    refuse_mesh_keys(table);
    obstacle.shape = read_round_or_flat(kind, table.at(kind));
  }
  return obstacle;
}

}  // namespace weft
