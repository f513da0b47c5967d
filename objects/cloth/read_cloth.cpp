#include "objects/cloth/read_cloth.hpp"

#include "framework/interfaces/energy.hpp"
#include "io/scenes/mesh_source.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/read_fabric.hpp"
#include "io/scenes/read_selection.hpp"
#include "io/scenes/toml_value.hpp"
#include "objects/cloth/adapt/adapt_spec.hpp"
#include "objects/cloth/read_garment.hpp"

namespace weft {
namespace {

const Range any_length = between(1e-9, 1e6), any_height = between(-1e6, 1e6);

Vec2 read_two(const Setting& setting, const Range& first, const Range& second) {
  const std::vector<Setting> items = setting.items(2);
  return {items[0].number(first), items[1].number(second)};
}

void read_counts(const Setting& table, double least_across, Grid& grid) {
  const std::vector<Setting> counts = table.at("vertices").items(2);
  grid.nx = counts[0].integer(between(least_across, 1e9));
  grid.ny = counts[1].integer(between(2, 1e9));
}

Grid read_grid(const Setting& table) {
  table.allow({"size", "vertices", "diagonals"});
  Grid grid{read_two(table.at("size"), any_length, any_length)};
  read_counts(table, 2, grid);
  grid.parallel_diagonals =
      table.get("diagonals", "alternating").word({"alternating", "parallel"}) == "parallel";
  return grid;
}

Grid read_revolution(const Setting& table) {
  table.allow({"from", "to", "center", "degrees", "vertices"});
  Revolution shape{read_two(table.at("from"), any_length, any_height),
                   read_two(table.at("to"), any_length, any_height),
                   {},
                   radians(360),
                   true};
  if (shape.from == shape.to) table.fail("from and to are the same point; move one");
  if (const std::optional<Setting> centre = table.find("center")) {
    shape.centre = read_two(*centre, any_height, any_height);
    if (shape.centre == shape.from || shape.centre == shape.to)
      centre->fail("this is an end of the arc; move it");
  }
  if (const std::optional<Setting> degrees = table.find("degrees")) {
    shape.angle = radians(degrees->number(between(1e-6, 720)));
    shape.closed = false;
  }
  Grid grid{{}, 0, 0, shape};
  read_counts(table, shape.closed ? 3 : 2 + std::floor(shape.angle / radians(180)), grid);
  return grid;
}

std::vector<Transform> read_copies(const Setting& cloth) {
  std::vector<Transform> copies{read_placement(cloth)};
  const std::optional<Setting> repeat = cloth.find("repeat");
  if (!repeat) return copies;
  repeat->allow({"count", "rotate", "translate"});
  const std::int64_t count = repeat->at("count").integer(between(1, 1e5));
  const Transform each = read_placement(*repeat);
  for (std::int64_t k = 1; k < count; ++k) {
    copies.push_back({each.linear * copies.back().linear,
                      copies.front().shift + static_cast<double>(k) * each.shift});
  }
  return copies;
}

LoadSpec read_load(const Setting& table, const Words& groups) {
  table.allow({"box", "ball", "vertices", "group", "from", "until", "force", "line_force",
               "pressure", "spring", "ramp"});
  LoadSpec load;
  load.selection = find_selection(table, groups);
  load.period = read_period(table);
  const std::string kind = table.one_of({"force", "line_force", "pressure", "spring"});
  const Setting amount = table.at(kind);
  if (kind == "force") load.force = amount.vector();
  if (kind == "line_force") load.line_force = amount.vector();
  if (kind == "pressure") load.pressure = amount.number();
  if (kind == "spring") {
    const std::vector<Setting> axes = amount.items(3);
    for (int k = 0; k < 3; ++k) load.spring[k] = axes[k].number(at_least(0));
  }
  load.ramp = table.get("ramp", 0.0).number(at_least(0));
  return load;
}

std::optional<Shrink> find_shrink(const Setting& parent) {
  const std::optional<Setting> table = parent.find("shrink");
  if (!table) return std::nullopt;
  const Range factor = between(0.05, 20);
  if (table->value().kind != Value::Kind::table)
    return Shrink{{table->number(factor), table->number(factor)}};
  table->allow({"warp", "weft", "start", "stop"});
  const double start = table->get("start", 0.0).number(at_least(0));
  return Shrink{{table->get("warp", 1.0).number(factor), table->get("weft", 1.0).number(factor)},
                start,
                table->get("stop", start).number(at_least(start))};
}

RegionSpec read_region(const Setting& table, const Setting& cloth,
                       const std::filesystem::path& folder, const Words& groups) {
  table.allow({"box", "ball", "vertices", "group", "fabric", "friction", "shrink", "collide"});
  RegionSpec region{.selection = read_selection(table, groups), .shrink = find_shrink(table)};
  if (const std::optional<Setting> fabric = table.find("fabric")) {
    rebase(fabric->value(), cloth.at("fabric").value());
    region.fabric = read_fabric(*fabric, folder);
    if (!region.fabric->is_isotropic())
      region.membrane = [] { return make_plugin<Membrane>("orthotropic"); };
  }
  if (const std::optional<Setting> friction = table.find("friction"))
    region.friction = friction->number(between(0, 1e3));
  if (const std::optional<Setting> collide = table.find("collide"))
    region.collides = collide->flag();
  if (!region.fabric && !region.friction && !region.shrink && !region.collides)
    table.fail("this changes nothing; give it a fabric, friction, shrink or collide");
  return region;
}

/// A cloth that is no mesh file has the groups that it came with, and one for each panel.
void require_groups(const Setting& table, Words known, const ClothSpec& cloth) {
  for (const PanelSpec& panel : cloth.panels) known.push_back(lower_case(panel.name));
  for (const char* key : {"pin", "load", "region"}) {
    for (const Setting& part : table.tables(key)) {
      for (const Setting& name : group_names(part)) {
        if (std::ranges::count(known, lower_case(name.text())) > 0) continue;
        name.fail(known.empty()
                      ? "only mesh files and patterns have groups; select by box, ball or vertices"
                      : fmt::format("there is no panel or group '{}'; {}", printable(name.text()),
                                    suggestion(lower_case(name.text()), known)));
      }
    }
  }
}

}  // namespace

ClothSpec read_cloth(const ObjectTable& given, bool has_inertia) {
  const auto& [table, folder, read_common] = given;
  Words keys{"name",     "grid",   "revolve",   "mesh",     "pattern",  "garment",
             "units",    "up",     "fabric",    "grain",    "membrane", "bending",
             "refine",   "rotate", "translate", "velocity", "repeat",   "friction",
             "look",     "pin",    "load",      "weld",     "rest",     "rest_scale",
             "stitches", "region", "shrink",    "groups",   "adapt"};
  if (table.find("pattern")) keys.insert(keys.end(), {"edge_length", "drape"});
  if (table.find("pattern") || table.find("garment")) keys.insert(keys.end(), {"from", "panels"});
  table.allow(keys);
  ClothSpec cloth;

  const std::string kind = table.one_of({"grid", "revolve", "mesh", "pattern", "garment"});
  if (kind != "mesh") refuse_mesh_keys(table);
  if (kind == "mesh") {
    cloth.shape = read_cloth_source(table, folder, collect_groups(table));
    if (has_own_rest(table)) cloth.panels.push_back({"whole", {}, {}});
  } else if (kind == "pattern" || kind == "garment") {
    read_garment(table, kind, folder, cloth);
  } else {
    cloth.shape = (kind == "grid" ? read_grid : read_revolution)(table.at(kind));
  }
  if (kind != "mesh") {
    Words known;
    for (const Setting& name :
         table.find("groups") ? table.at("groups").items() : std::vector<Setting>())
      known.push_back(name.text());
    require_groups(table, known, cloth);
  }
  cloth.groups = collect_groups(table);
  // A garment has by now added the look and the friction that it was made with.
  static_cast<ObjectSpec&>(cloth) = read_common();
  cloth.refine = static_cast<int>(table.get("refine", 0).integer(between(0, 16)));
  cloth.fabric = read_fabric(table.get("fabric", "cotton"), folder);
  cloth.grain = radians(table.get("grain", 0.0).number(between(-360, 360)));
  cloth.membrane =
      choose_plugin_in<Membrane>(table, cloth.fabric.is_isotropic() ? "isotropic" : "orthotropic");
  cloth.copies = read_copies(table);

  for (const Setting& load : table.tables("load"))
    cloth.loads.push_back(read_load(load, cloth.groups));
  cloth.shrink = find_shrink(table);
  for (const Setting& region : table.tables("region")) {
    if (cloth.regions.size() == 32) region.fail("a cloth can have 32 regions; merge some");
    cloth.regions.push_back(read_region(region, table, folder, cloth.groups));
  }
  read_adapt(table, cloth);
  // Statics find buckling modes from the Hessian, which must then have the edges' normals in it.
  const char* const for_any_mesh = has_inertia ? "relaxed" : "midedge";
  const bool is_regular = (kind == "grid" || kind == "revolve") && !cloth.adapt;
  cloth.bending = choose_plugin_in<Bending>(table, is_regular ? "averaged" : for_any_mesh);
  return cloth;
}

}  // namespace weft
