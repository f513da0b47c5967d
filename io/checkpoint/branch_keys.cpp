#include "io/checkpoint/branch_keys.hpp"

#include "framework/core/error.hpp"
#include "framework/core/registry.hpp"
#include "io/scenes/read_fabric.hpp"

namespace weft {
namespace {

void forget_fabric_defaults(Value& fabric) {
  const std::vector<Value> items(fabric.items.rbegin(), fabric.items.rend());
  for (const Value& item : items) {
    Value without = fabric;
    without.remove(item.key);
    if (item.key == "preset" || item.key == "tension") continue;
    try {
      read_fabric(Setting(without), {});
    } catch (const InputError&) {
      continue;  // the fabric cannot do without this key
    }
    if (const Value* const usual = without.find(item.key);
        usual != nullptr && usual->kind == item.kind && to_text(*usual) == to_text(item))
      fabric.remove(item.key);
  }
}

/// Calls `visit` for the table of each object, and of each panel and region of one.
void for_each_part(Value& scene, const std::function<void(Value&, bool)>& visit) {
  for (const std::string& kind : plugin_names("object")) {
    for (const Setting& object : Setting(scene).tables(kind)) {
      visit(object.value(), true);
      for (const char* key : {"panels", "region"}) {
        for (const Setting& part : kind == "cloth" ? object.tables(key) : std::vector<Setting>())
          visit(part.value(), false);
      }
    }
  }
}

}  // namespace

void forget_defaults(Value& scene) {
  const double friction = Setting(scene).at("collision").at("friction").number();
  for_each_part(scene, [&](Value& table, bool is_object) {
    const Setting keys(table);
    if (is_object && keys.find("friction") && keys.at("friction").number() == friction)
      table.remove("friction");
    if (Value* const fabric = table.find("fabric")) forget_fabric_defaults(*fabric);
    const std::string membrane = keys.find("membrane") ? keys.at("membrane").at("type").text() : "";
    if (membrane == "isotropic") table.remove("membrane");
  });
}

void drop_branch_keys(Value& scene) {
  for_each_part(scene, [](Value& table, bool) {
    for (const char* key : {"fabric", "friction", "look", "membrane", "load", "shrink", "force"})
      table.remove(key);
  });
}

}  // namespace weft
