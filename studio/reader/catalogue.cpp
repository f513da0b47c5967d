#include "studio/reader/catalogue.hpp"

#include <regex>

#include "framework/core/registry.hpp"
#include "framework/model/fabric.hpp"
#include "io/scenes/table_keys.hpp"

namespace weft {
namespace {

/// Returns the words in "a, b or c".
Words words_in(const std::string& list) {
  const std::regex separator(", | or ");
  return {std::sregex_token_iterator(list.begin(), list.end(), separator, -1), {}};
}

Json described(const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const auto& [name, unit, allowed, help, fallback] : parameters) {
    Json& entry = list.emplace_back(
        Json{{"name", name}, {"unit", unit}, {"allowed", allowed}, {"help", help}});
    if (fallback.kind != Value::Kind::table) entry["fallback"] = to_json(fallback);
    if (fallback.kind == Value::Kind::text && !plugins().contains(name))
      entry["choices"] = words_in(allowed);
  }
  return list;
}

}  // namespace

Json catalogue() {
  Json all{{"world", described(world_keys())}, {"fabric", described(fabric_keys())}};
  for (const auto& [kind, entries] : plugins()) {
    for (const auto& [name, plugin] : entries)
      all["plugins"][kind][name] = {{"summary", plugin.summary},
                                    {"parameters", described(plugin.parameters)}};
  }
  for (const FabricPreset& preset : fabric_presets()) all["presets"].push_back(preset.name);
  return all;
}

}  // namespace weft
