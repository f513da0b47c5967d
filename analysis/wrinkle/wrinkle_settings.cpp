#include "analysis/wrinkle/wrinkle_settings.hpp"

#include "analysis/runs/stored_record.hpp"
#include "io/png.hpp"
#include "io/scenes/read_fabric.hpp"
#include "io/scenes/toml_value.hpp"

namespace weft {
namespace {

Value fabric_of(const std::filesystem::path& series) {
  std::error_code error;
  if (!series.empty() && exists(series / "run.json", error)) {
    const Json record = read_record(series);
    for (const char* key : {"/scene/cloth/0/fabric", "/wrinkle/fabric"}) {
      if (const Json::json_pointer pointer(key); record.contains(pointer))
        return to_value(record[pointer], (series / "run.json").string());
    }
  }
  return parse_value("{ preset = 'cotton' }", "--set");
}

}  // namespace

WrinkleSettings read_wrinkle_settings(const std::string& method, const Words& overrides,
                                      const std::filesystem::path& series) {
  Value all;
  all.origin = "--set";
  all.set("fabric", fabric_of(series));

  for (const std::string& assignment : overrides) apply_override(all, assignment);
  const bool has_own_fabric = std::ranges::any_of(overrides, [](const std::string& assignment) {
    return lower_case(assignment).starts_with("fabric");
  });
  const Setting root(all);

  Value name = to_value(method);
  name.origin = "--method";
  choose_plugin<Augmenter>(Setting(name), "");
  const Words own{"fabric", "clearance", "patterns", "held"};
  Words keys = own;
  for (const Parameter& parameter : plugins().at(Augmenter::kind).at(lower_case(method)).parameters)
    keys.push_back(parameter.name);
  root.allow(keys);

  WrinkleSettings settings{{}, read_fabric(root.at("fabric"), ".")};
  settings.clearance = root.get("clearance", settings.clearance).number(between(0, 1e3));
  if (const std::optional<Setting> given = root.find("patterns")) {
    for (const Setting& file : given->one_or_many())
      settings.patterns.push_back(read_png(file.text()));
  }
  settings.has_own_fabric = has_own_fabric;
  if (const std::optional<Setting> given = root.find("held")) {
    settings.held.emplace();
    for (const Setting& vertex : given->one_or_many())
      settings.held->push_back(vertex.integer(at_least(0)));
  }
  settings.resolved = all;
  settings.resolved.items.remove_if(
      [&](const Value& item) { return std::ranges::count(own, item.key) > 0; });
  settings.resolved.set("type", to_value(lower_case(method)));
  settings.method = choose_plugin<Augmenter>(Setting(settings.resolved), "");
  for (const std::string& key : own) {
    if (const Value* value = all.find(key)) settings.resolved.set(key, *value);
  }
  return settings;
}

}  // namespace weft
