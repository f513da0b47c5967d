#pragma once

#include <algorithm>
#include <any>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "framework/core/schema.hpp"

namespace weft {

/// Makes instances of one plugin, with the parameters that the user gave.
template <class Interface>
using Factory = std::function<std::unique_ptr<Interface>()>;

/// What a plugin can do for the others in a scene, and what it needs of them. The interfaces name
/// the usual abilities, and plugins may agree on more.
struct Abilities {
  Words offers = {}, needs = {};

  bool has(const std::string& ability) const { return std::ranges::count(offers, ability) > 0; }
};

struct PluginEntry {
  std::string summary;
  Abilities abilities;
  std::vector<Parameter> parameters;
  /// Reads the plugin's table, and returns a `Factory` of its interface.
  std::function<std::any(const Setting&)> configure;
};

/// By kind, such as "detector", and then by name.
using PluginCatalogue = std::map<std::string, std::map<std::string, PluginEntry>>;

const PluginCatalogue& plugins();

namespace detail {
/// Nothing can be thrown while a library loads, so a name that is taken is only noted.
void add_plugin(const std::string& kind, const std::string& name, PluginEntry entry);
/// The message for that, or nothing; and forgets it.
std::string take_clash();
std::any configure_plugin(const std::string& kind, const Setting& setting,
                          const std::string& usual);
}  // namespace detail

/// The plugin that a setting names: a word, or a table of `type` and parameters. A table without a
/// `type` means the `usual` one.
template <class Interface>
Factory<Interface> choose_plugin(const Setting& setting, const std::string& usual) {
  return std::any_cast<Factory<Interface>>(
      detail::configure_plugin(Interface::kind, setting, usual));
}

/// The plugin under a table's key of the interface's own kind.
template <class Interface>
Factory<Interface> choose_plugin_in(const Setting& table, const std::string& usual) {
  return choose_plugin<Interface>(table.table(Interface::kind), usual);
}

/// A plugin with its default parameters.
template <class Interface>
std::unique_ptr<Interface> make_plugin(const std::string& name) {
  Value value = to_value(name);
  return choose_plugin<Interface>(Setting(value, Interface::kind), name)();
}

/// A constant of this type, in the plugin's own file, adds the plugin. One with parameters has an
/// `Options` struct, a static `declare(Schema<Options>&)`, and a constructor from `Options`.
template <class Interface, class Plugin>
struct Registration {
  Registration(const std::string& name, const std::string& summary,
               const Abilities& abilities = {}) {
    PluginEntry entry{summary, abilities, {}, {}};
    if constexpr (requires { typename Plugin::Options; }) {
      Schema<typename Plugin::Options> schema;
      Plugin::declare(schema);
      entry.parameters = schema.parameters();
      entry.configure = [schema](const Setting& table) -> std::any {
        return Factory<Interface>(
            [options = schema.read(table, {"type"})] { return std::make_unique<Plugin>(options); });
      };
    } else {
      entry.configure = [](const Setting& table) -> std::any {
        table.allow({"type"});
        return Factory<Interface>([] { return std::make_unique<Plugin>(); });
      };
    }
    detail::add_plugin(Interface::kind, name, std::move(entry));
  }
};

}  // namespace weft
