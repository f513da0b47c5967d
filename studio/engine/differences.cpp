#include "studio/engine/differences.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Returns a tree without some keys, at any depth.
Json without(const Json& tree, const Words& keys) {
  if (!tree.is_structured()) return tree;
  Json rest = tree.is_array() ? Json::array() : Json::object();
  for (const auto& [key, item] : tree.items()) {
    if (tree.is_array()) rest.push_back(without(item, keys));
    if (tree.is_object() && std::ranges::count(keys, key) == 0) rest[key] = without(item, keys);
  }
  return rest;
}

/// The order of keys depends on which of them were typed, and which are defaults.
bool is_alike(const Json& a, const Json& b) { return nlohmann::json(a) == nlohmann::json(b); }

Json fixed_part(const Scene& scene, const Words& more) {
  Words keys{"look", "duration", "world"};
  keys.insert(keys.end(), more.begin(), more.end());
  Json tree = without(to_json(scene.resolved), keys);
  for (Json& cloth : tree["cloth"]) {
    if (!cloth.is_object()) return tree;
    cloth.erase("fabric");
    cloth.erase("membrane");
  }
  if (!more.empty()) tree["integrator"] = Json(tree["integrator"]["type"]);
  return tree;
}

Json tables_named(const Scene& scene, const char* key) {
  Value resolved = scene.resolved;
  Json tables = Json::array();
  for (const Setting& table : Setting(resolved).tables(key))
    tables.push_back(to_json(table.value()));
  return tables;
}

Json sewn_part(const Scene& scene) {
  Json tables = Json::array();
  for (const Json& cloth : tables_named(scene, "cloth")) {
    if (cloth.contains("pattern") || cloth.contains("garment")) tables.push_back(cloth);
  }
  for (const Json& obstacle : tables_named(scene, "obstacle")) {
    if (!obstacle.contains("plane")) tables.push_back(obstacle);
  }
  return without(tables, {"look", "fabric", "membrane", "bending", "friction", "pin"});
}

}  // namespace

Remedy remedy_for(const Scene& before, const Scene& after) {
  const Json old_cloths = tables_named(before, "cloth"), new_cloths = tables_named(after, "cloth");
  if (old_cloths.size() != new_cloths.size()) return Remedy::restart;
  bool keeps_membranes = true;
  for (std::size_t k = 0; k < old_cloths.size(); ++k)
    keeps_membranes &= is_alike(old_cloths[k].at("membrane"), new_cloths[k].at("membrane"));
  if (keeps_membranes && is_alike(fixed_part(before, {}), fixed_part(after, {})))
    return Remedy::commands;
  const Words methods{"friction", "detector", "ccd"};
  return is_alike(fixed_part(before, methods), fixed_part(after, methods)) ? Remedy::hand_over
                                                                           : Remedy::restart;
}

std::vector<Json> commands_for(const Scene& before, const Scene& after) {
  std::vector<Json> commands;
  Json world = to_json(after.resolved).at("world");
  if (!is_alike(world, to_json(before.resolved).at("world"))) {
    if (before.air && !after.air) world["air_density"] = 0;
    commands.push_back({{"type", "world"}, {"keys", world}});
  }
  const Json old_cloths = tables_named(before, "cloth"), new_cloths = tables_named(after, "cloth");
  for (std::size_t k = 0; k < new_cloths.size(); ++k) {
    if (const Json& fabric = new_cloths[k].at("fabric");
        !is_alike(fabric, old_cloths.at(k).at("fabric")))
      commands.push_back({{"type", "fabric"}, {"cloth", k}, {"fabric", fabric}});
  }
  return commands;
}

bool sews_alike(const Scene& a, const Scene& b) { return is_alike(sewn_part(a), sewn_part(b)); }

}  // namespace weft
