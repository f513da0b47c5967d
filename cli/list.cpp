#include <fmt/format.h>

#include "cli/command.hpp"
#include "framework/core/registry.hpp"
#include "framework/model/fabric.hpp"
#include "io/scenes/table_keys.hpp"

namespace weft {
namespace {

void print_parameters(const std::vector<Parameter>& parameters) {
  for (const Parameter& p : parameters) {
    const bool has_default = p.fallback.kind != Value::Kind::table;
    fmt::print("    {}{}{}{}\n        {}\n", p.name, has_default ? " = " + to_text(p.fallback) : "",
               p.unit.empty() ? "" : (has_default ? " " : ", in ") + p.unit,
               p.allowed.empty() ? "" : " (" + p.allowed + ")", p.help);
  }
}

void print_plugins(const std::string& kind) {
  fmt::print("{}\n", kind);
  for (const auto& [name, plugin] : plugins().at(kind)) {
    fmt::print("  {:<12} {}\n", name, plugin.summary);
    for (const std::string& need : plugin.abilities.needs) fmt::print("        Needs {}.\n", need);
    print_parameters(plugin.parameters);
  }
}

void print_fabrics() {
  fmt::print("fabric\n");
  for (const auto& [name, source, fabric] : fabric_presets()) {
    fmt::print(
        "  {:<12} {}\n    density = {} kg/m^3, thickness = {} m, young = {:g} Pa, poisson = {},\n  "
        "  bending_young = {:g} Pa, strain_limit = {}; so {:.0f} g/m^2, and a bending length of "
        "{:.1f} mm\n",
        name, source, fabric.density, fabric.thickness, fabric.young.warp, fabric.poisson,
        fabric.bending_young.warp, fabric.strain_limit, 1e3 * fabric.area_density(),
        1e3 * fabric.bending_length());
  }
  fmt::print("  A table of these keys gives any other.\n");
  print_parameters(fabric_keys());
}

void print_kind(const std::string& kind) {
  if (kind == "fabric") return print_fabrics();
  if (kind != "world") return print_plugins(kind);
  fmt::print("world\n");
  print_parameters(world_keys());
}

class List final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"KIND", &kind_, "One kind alone, such as detector, fabric or world."}};
  }

  ExitStatus run(const Comm& comm) override {
    on_root(comm, [&] { std::ranges::for_each(chosen_kinds(), print_kind); });
    return ExitStatus::done;
  }

 private:
  Words chosen_kinds() const {
    Words kinds;
    for (const auto& [kind, entries] : plugins()) kinds.push_back(kind);
    kinds.insert(kinds.end(), {"fabric", "world"});
    if (kind_.empty()) return kinds;
    const std::string wanted = lower_case(kind_);
    for (const std::string& kind : kinds) {
      if (wanted == kind || wanted == kind + "s") return {kind};
    }
    throw InputError(
        fmt::format("there is no kind '{}'; {}", printable(kind_), suggestion(wanted, kinds)));
  }

  std::string kind_;
};

const CommandRegistration<List> list_command{
    "list", "Lists plugins, fabrics and the world, with their parameters, units and defaults."};

}  // namespace
}  // namespace weft
