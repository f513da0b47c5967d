#pragma once

#include <fmt/format.h>

#include "cli/command.hpp"
#include "framework/core/registry.hpp"
#include "io/json.hpp"
#include "io/scenes/toml_value.hpp"

namespace weft {

/// The option by which a benchmark is given some plugins of one kind, in place of all.
struct MethodChoice {
  std::vector<std::string> given;

  Argument argument() {
    return {"--method", &given,
            "A plugin, as a name or as in a scene: '{type=\"grid\", cell=2}'. May be repeated."};
  }

  /// Returns the chosen plugins by the names that the user gave. Throws `InputError`.
  template <class Interface>
  std::map<std::string, Factory<Interface>> chosen() const {
    Words all;
    for (const auto& [name, entry] : plugins().at(Interface::kind)) all.push_back(name);
    std::map<std::string, Factory<Interface>> methods;
    for (const std::string& text : given.empty() ? all : given) {
      Value value = parse_value(text, "--method " + printable(text));
      methods[text] = choose_plugin<Interface>(Setting(value, Interface::kind), "");
    }
    return methods;
  }
};

/// A row for each method, of an object that has the same numbers for each.
inline void print_methods(const Json& results, std::string_view heading = "method") {
  std::size_t width = 6;
  for (const auto& [name, numbers] : results.items()) width = std::max(width, name.size());
  fmt::print("{:<{}}", heading, width);
  for (const auto& [key, number] : results.front().items()) fmt::print(" {:>16}", key);
  for (const auto& [name, numbers] : results.items()) {
    fmt::print("\n{:<{}}", name, width);
    for (const Json& number : numbers)
      fmt::print(" {:>16}", number.is_number_integer()
                                ? number.dump()
                                : fmt::format("{:.4g}", number.get<double>()));
  }
  fmt::print("\n");
}

}  // namespace weft
