#include "io/scenes/plugin_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/core/plugin_library.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

struct Choice {
  std::string kind, key;
  Setting table;

  std::string name() const { return lower_case(table.at("type").text()); }
  const Abilities& abilities() const { return plugins().at(kind).at(name()).abilities; }
};

/// Such as "set collision.ccd to additive or inclusion", for each kind that has a plugin that is
/// `wanted`.
template <class Wanted>
Words ways_out(std::span<const Choice> choices, Wanted wanted) {
  Words ways;
  for (const Choice& choice : choices) {
    Words names;
    for (const auto& [name, entry] : plugins().at(choice.kind)) {
      if (wanted(choice, entry.abilities)) names.push_back(name);
    }
    if (!names.empty())
      ways.push_back(fmt::format("set {} to {}", choice.key, alternatives(names)));
  }
  return ways;
}

}  // namespace

void load_libraries(const Setting& root, const std::filesystem::path& folder, NamedBy named_by) {
  if (const std::optional<Setting> given = root.find("plugins")) {
    for (const Setting& name : given->one_or_many()) {
      const std::filesystem::path path = folder / name.text();
      try {
        if (named_by == NamedBy::user && !has_plugin_library(path)) load_plugin_library(path);
        require_plugin_library(path);
      } catch (const InputError& error) {
        name.fail(error.what());
      }
    }
  }
  if (!plugin_libraries().empty()) root.value().set("plugins", to_value(plugin_libraries()));
}

bool integrator_offers(const Value& scene, const char* ability) {
  Value integrator = *std::ranges::find(scene.items, "integrator", &Value::key);
  return Choice{"integrator", "", Setting(integrator)}.abilities().has(ability);
}

void require_match(const Setting& root) {
  std::vector<Choice> choices{{"integrator", "integrator", root.at("integrator")}};
  for (const std::string kind : {"detector", "ccd", "response"})
    choices.push_back({kind, "collision." + kind, root.at("collision").at(kind)});
  const auto is_offered = [&](const std::string& need) {
    return std::ranges::any_of(choices,
                               [&](const Choice& choice) { return choice.abilities().has(need); });
  };
  for (const Choice& needy : choices) {
    const auto lacking = std::ranges::find_if_not(needy.abilities().needs, is_offered);
    if (lacking == needy.abilities().needs.end()) continue;
    const Words ways = ways_out(choices, [&](const Choice& choice, const Abilities& other) {
      return &choice == &needy ? std::ranges::all_of(other.needs, is_offered) : other.has(*lacking);
    });
    throw Mismatch(fmt::format("{}: '{}' needs {}; {}", needy.table.place(), needy.name(), *lacking,
                               ways.empty() ? "load a plugin that offers it"
                                            : fmt::format("{}", fmt::join(ways, ", or "))));
  }
}

}  // namespace weft
