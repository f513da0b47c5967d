#include "io/scenes/read_hair.hpp"

#include "framework/interfaces/rod.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/read_look.hpp"
#include "io/scenes/read_selection.hpp"
#include "io/scenes/read_style.hpp"

namespace weft {
namespace {

Fibre read_fibre(const Setting& table) {
  table.allow({"radius", "young", "shear", "density", "count", "wisp"});
  const Fibre usual;
  return {table.get("radius", usual.radius).number(between(1e-9, 10)),
          table.get("young", usual.young).number(between(1, 1e15)),
          table.get("shear", usual.shear).number(between(1, 1e15)),
          table.get("density", usual.density).number(between(1e-3, 1e6)),
          table.get("count", usual.count).number(between(1e-3, 1e9)),
          table.get("wisp", usual.wisp).number(between(0, 10))};
}

}  // namespace

HairSpec read_hair(const Setting& table, const std::filesystem::path& folder) {
  table.allow({"name", "style", "scalp", "fiber", "rod", "rooted", "motion", "rotate", "translate",
               "velocity", "friction", "look", "pin"});
  HairSpec hair;
  hair.place = table.place();
  hair.style = read_style(table.at("style"), folder);
  hair.fibre = read_fibre(table.table("fiber"));
  hair.rod = choose_plugin_in<Rod>(table, "elastic");
  if (table.find("scalp")) {
    for (const char* key : {"motion", "rotate", "translate", "rooted"}) {
      if (const std::optional<Setting> given = table.find(key))
        given->fail("hair on a scalp goes with it; remove this");
    }
    hair.roots.emplace();
  } else {
    if (hair.style.curves.empty())
      table.fail(
          "these guides have nothing to grow on; name an obstacle as the 'scalp', or give the "
          "style 'curves'");
    hair.placement = read_placement(table);
    if (table.get("rooted", true).flag()) hair.roots.emplace().motion = read_motion(table);
    if (!hair.roots && table.find("motion"))
      table.at("motion").fail("this moves the roots, and there are none; move it to a pin");
  }
  hair.velocity = table.get("velocity", Vec3{}).vector();
  hair.look = find_look(table, folder);
  for (const Setting& pin : table.tables("pin")) hair.pins.push_back(read_pin(pin));
  return hair;
}

}  // namespace weft
