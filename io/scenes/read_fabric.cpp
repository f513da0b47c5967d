#include "io/scenes/read_fabric.hpp"

#include <algorithm>

namespace weft {
namespace {

Fabric read_preset(const Setting& name) {
  Words names;
  for (const FabricPreset& preset : fabric_presets()) names.push_back(preset.name);
  return std::ranges::find(fabric_presets(), name.word(names), &FabricPreset::name)->fabric;
}

}  // namespace

Fabric read_fabric(const Setting& setting) {
  if (Value& value = setting.value(); value.kind != Value::Kind::table) {
    read_preset(setting);
    value.set("preset", to_value(value.text));
    value.kind = Value::Kind::table;
  }
  setting.allow({"preset", "density", "thickness", "young", "poisson", "bending_young"});
  const std::optional<Setting> preset = setting.find("preset");
  Fabric fabric = preset ? read_preset(*preset) : Fabric{};
  const auto read = [&](const char* key, double& value, const Range& range) {
    value = (preset ? setting.get(key, value) : setting.at(key)).number(range);
  };
  const double bending_ratio = preset ? fabric.bending_young / fabric.young : 1;
  read("density", fabric.density, between(1e-9, 1e9));
  read("thickness", fabric.thickness, between(1e-9, 1e3));
  read("young", fabric.young, between(1e-3, 1e15));
  read("poisson", fabric.poisson, between(-0.9, 0.9));
  fabric.bending_young =
      setting.get("bending_young", bending_ratio * fabric.young).number(between(0, 1e15));
  return fabric;
}

}  // namespace weft
