#include "io/scenes/read_fabric.hpp"

#include <algorithm>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "io/scenes/measured_fabric.hpp"
#include "io/scenes/named_file.hpp"
#include "io/scenes/table_keys.hpp"

namespace weft {
namespace {

const Range modulus = between(1e-3, 1e15), bending_modulus = between(0, 1e15);

/// Keys that say the same thing in different ways.
const std::array<Words, 3> synonyms{{{"density", "area_density", "gsm"},
                                     {"bending_young", "bending_length"},
                                     {"bending_young_weft", "bending_length_weft"}}};

/// The defaults of a fabric that is given by its weight, without a preset.
const Fabric plain_fabric{0, 0.3e-3, 0.3, {1e6}, {}};

bool names_a_file(const Value& value) { return lower_case(value.text).ends_with(".toml"); }

/// Adds the keys of a fabric file that the table does not give itself.
void merge_file(const Setting& setting, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / setting.at("preset").text();
  Value file = read_named_file(setting.at("preset"), folder);
  Value& table = setting.value();
  table.remove("preset");
  for (const Value& item : table.items) remove_synonyms(file, item.key);
  for (const Value& item : file.items) {
    if (table.find(item.key) != nullptr) continue;
    table.items.push_back(item);
    if (item.key == "tension") read_tension(setting.at("tension"), path.parent_path());
  }
}

Fabric read_preset(const Setting& name) {
  Words names;
  for (const FabricPreset& preset : fabric_presets()) names.push_back(preset.name);
  return std::ranges::find(fabric_presets(), name.word(names), &FabricPreset::name)->fabric;
}

/// Which of some synonyms the table has, or else the first.
std::string chosen(const Setting& table, const Words& keys) {
  const bool any = std::ranges::any_of(
      keys, [&](const std::string& key) { return table.find(key).has_value(); });
  return any ? table.one_of(keys) : keys.front();
}

/// The keys that have no default unless there is a preset, or the fabric is given by its weight.
Fabric read_basics(const Setting& table) {
  const std::optional<Setting> preset = table.find("preset");
  const std::string mass_key = chosen(table, synonyms[0]);
  const bool by_weight = mass_key != "density";
  Fabric fabric = preset ? read_preset(*preset) : plain_fabric;
  const auto read = [&](const char* key, double& value, const Range& range) {
    value = (preset || by_weight ? table.get(key, value) : table.at(key)).number(range);
  };
  if (!by_weight) read("density", fabric.density, between(1e-9, 1e9));
  read("thickness", fabric.thickness, between(1e-9, 1e3));
  read("young", fabric.young.warp, modulus);
  read("poisson", fabric.poisson, between(-0.9, 0.9));
  if (mass_key == "gsm")
    fabric.density = 1e-3 * table.at(mass_key).number(between(1e-3, 1e9)) / fabric.thickness;
  if (mass_key == "area_density")
    fabric.density = table.at(mass_key).number(between(1e-6, 1e6)) / fabric.thickness;
  return fabric;
}

/// A modulus for bending, given as such or as a bending length, times `1 / squeeze` of plane
/// stress.
double read_bending(const Setting& table, const Words& keys, const Fabric& fabric, double usual,
                    double squeeze) {
  const std::string key = chosen(table, keys);
  if (key == keys.front()) return table.get(key, usual).number(bending_modulus);
  const double ratio = table.at(key).number(between(1e-6, 10)) / fabric.thickness;
  return 12 * squeeze * Fabric::standard_gravity * fabric.area_density() * ratio * ratio * ratio;
}

void read_moduli(const Setting& table, Fabric& fabric) {
  Moduli &young = fabric.young, &bending = fabric.bending_young;
  const double poisson2 = fabric.poisson * fabric.poisson;
  young.weft = table.get("young_weft", young.warp).number(modulus);
  young.shear =
      table
          .get("shear",
               usual_shear(young.warp, young.weft,
                           std::abs(fabric.poisson) * std::sqrt(young.weft / young.warp) < 1
                               ? fabric.poisson
                               : 0))
          .number(above(0));
  const auto weft_over_warp = [&](double squeeze) {
    bending.warp = read_bending(table, synonyms[1], fabric, young.warp, squeeze);
    const double usual = bending.warp * young.weft / young.warp;
    // A default here would be written down before the warp's modulus is final.
    const bool given = table.find(chosen(table, synonyms[2])).has_value();
    bending.weft = given ? read_bending(table, synonyms[2], fabric, usual, squeeze) : usual;
    return bending.warp > 0 ? bending.weft / bending.warp : 0;
  };
  // A bending length fixes E / (1 - nu^2 E_weft / E_warp), in which the ratio may itself be
  // unknown.
  double ratio = 0;
  for (int pass = 0; pass < 50 && poisson2 * ratio < 1; ++pass)
    ratio = weft_over_warp(1 - poisson2 * ratio);
  if (poisson2 * std::max(ratio, young.weft / young.warp) >= 0.99) {
    table.at("poisson").fail(
        "with a weft this much stiffer than the warp, the fabric would be unstable; lower this, or "
        "swap warp and weft");
  }
  const double shear_ratio = young.shear / usual_shear(young.warp, young.weft, fabric.poisson);
  bending.shear = table
                      .get("bending_shear",
                           shear_ratio * usual_shear(bending.warp, bending.weft, fabric.poisson))
                      .number(bending_modulus);
}

}  // namespace

void remove_synonyms(Value& fabric, const std::string& key) {
  if (key == "density" && fabric.find("preset") == nullptr &&
      (fabric.find("gsm") != nullptr || fabric.find("area_density") != nullptr)) {
    // A fabric that is given by its density has no defaults, so they are written down now.
    const Setting table(fabric);
    table.get("thickness", plain_fabric.thickness);
    table.get("young", plain_fabric.young.warp);
    table.get("poisson", plain_fabric.poisson);
  }
  for (const Words& same : synonyms) {
    if (std::ranges::count(same, key) == 0) continue;
    for (const std::string& other : same) {
      if (other != key) fabric.remove(other);
    }
  }
}

Fabric read_fabric(const Setting& setting, const std::filesystem::path& folder) {
  Value& value = setting.value();
  Value usual = to_value("cotton");
  usual.origin = value.origin;
  rebase(value, usual);
  if (value.kind != Value::Kind::table) {
    if (!names_a_file(value)) read_preset(setting);
    value.set("preset", Value(value));
    value.kind = Value::Kind::table;
  }
  if (const Value* preset = value.find("preset"); preset != nullptr && names_a_file(*preset))
    merge_file(setting, folder);
  setting.allow(names_of(fabric_keys()));
  convert_test_values(setting);
  // Measured curves already have the contraction of a strip in them.
  if (setting.find("tension") && setting.get("poisson", 0.0).number() != 0)
    setting.at("poisson").fail(
        "with measured curves, the warp and the weft are independent; remove this");
  if (setting.find("tension") && !setting.find("preset"))
    setting.get("young", plain_fabric.young.warp);
  if (setting.find("tension")) setting.get("strain_limit", 0.0);
  Fabric fabric = read_basics(setting);
  read_moduli(setting, fabric);
  if (const std::optional<Setting> tension = setting.find("tension")) {
    fabric.tension = std::make_shared<const TensionCurves>(read_tension(*tension, folder));
    const auto& [warp, weft, shear] = *fabric.tension;
    fabric.young = {warp.steepest() / fabric.thickness, weft.steepest() / fabric.thickness,
                    shear.steepest() / fabric.thickness};
  }
  if (const std::optional<Setting> friction = setting.find("bending_friction")) {
    fabric.bending_friction = friction->number(between(0, 1e6));
    if (fabric.bending_friction > 0 && fabric.bending_stiffness() == 0)
      friction->fail("this needs a bending stiffness above 0; give one, or remove this");
  }
  if (fabric.bending_friction > 0) {
    const double in_proportion =
        fabric.bending_friction * fabric.bending_young.weft / fabric.bending_young.warp;
    const std::optional<Setting> weft = setting.find("bending_friction_weft");
    fabric.bending_friction_weft =
        weft ? weft->number(between(in_proportion / 100, 100 * in_proportion)) : in_proportion;
  } else if (setting.find("bending_friction_weft")) {
    setting.at("bending_friction_weft")
        .fail("this needs a bending_friction above 0; give one, or remove this");
  }
  if (const std::optional<Setting> curvature = setting.find("friction_curvature"))
    fabric.friction_curvature = curvature->number(between(1e-3, 1e6));
  const Setting limit = setting.get("strain_limit", fabric.strain_limit);
  fabric.strain_limit = limit.number();
  if (fabric.strain_limit != 0 && fabric.strain_limit < 1.001)
    limit.fail("give the largest stretch, such as 1.06 for 6% of strain, or 0 for no limit");
  fabric.damping = setting.get("damping", fabric.damping).number(between(0, 1e6));
  fabric.yield_curvature =
      setting.get("yield_curvature", fabric.yield_curvature).number(at_least(0));
  fabric.compression = setting.get("compression", fabric.compression).number(between(1e-3, 1e12));
  return fabric;
}

}  // namespace weft
