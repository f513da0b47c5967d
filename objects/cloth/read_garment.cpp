#include "objects/cloth/read_garment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/driver/simulation.hpp"
#include "framework/garments/mesher.hpp"
#include "framework/parallel/long_phase.hpp"
#include "framework/parallel/warning.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/json.hpp"
#include "io/scenes/read_fabric.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/read_look.hpp"
#include "objects/cloth/read_pattern.hpp"
#include "objects/cloth/worn.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// The cloth in a run that a table means: the one named by `from`, or by the table's own name, or
/// the only one.
Value stored_cloth(const Setting& table, const Setting& run, const fs::path& folder) {
  const fs::path path = folder / run.text() / "run.json";
  if (std::error_code error; !exists(path, error))
    run.fail(path.parent_path().string() +
             ": there is no run here; name the folder that 'weft sew' wrote");
  const Json record = read_json(path);
  const Json::json_pointer where("/scene/cloth");
  if (!record.is_object() || !record.contains(where))
    run.fail(path.string() + ": this is of no simulation; name the folder that 'weft sew' wrote");
  Value cloths;
  cloths.set("cloth", to_value(record[where], path.string()));
  const std::vector<Setting> all = Setting(cloths).tables("cloth");
  std::optional<Setting> wanted = table.find("from");
  if (!wanted && all.size() == 1) return all[0].value();
  if (!wanted) wanted = table.find("name");
  Words names;
  for (const Setting& each : all) {
    names.push_back(each.at("name").text());
    if (wanted && wanted->text() == names.back()) return each.value();
  }
  run.fail(fmt::format("say which of its cloths is meant; set 'from' to {}",
                       printable(alternatives(names))));
}

/// As it hangs in the run's checkpoint.
SharedMeshSource worn_source(const Setting& run, const fs::path& folder, const std::string& name,
                             std::size_t panel_count) {
  return [path = folder / run.text() / "checkpoint.h5", place = run.place(), name,
          panel_count](const Comm& comm) {
    try {
      const std::unique_ptr<Simulation> earlier = read_checkpoint(comm, path);
      const Model& model = earlier->model();
      const auto object = std::ranges::find(model.objects, name, &Object::name);
      if (object == model.objects.end() || !object->is_cloth() ||
          object->materials.size() > panel_count)
        throw Refusal(
            fmt::format("{}: this has no single cloth '{}' of at most {} panels; "
                        "check the keys 'from' and 'panels'",
                        path.string(), printable(name), panel_count));
      return worn_share(model, *object, earlier->state().x);
    } catch (const Stopped&) {
      throw;
    } catch (const CollectiveError& error) {
      throw CollectiveError(error.status(), place + ": " + error.what());
    }
  };
}

/// What a garment keeps of a pattern's panels.
Value panels_of(const Setting& pattern) {
  Value list = to_value(Words{});
  for (const Setting& panel : pattern.tables("panel"))
    list.items.emplace_back(panel.value()).items.remove_if([](const Value& item) {
      return item.key != "name" && item.key != "fabric" && item.key != "look";
    });
  return list;
}

/// Prepares a stored cloth's regions for a garment that goes on from it. What was to shrink has
/// done so. A box or a ball would select other vertices of the garment as it now hangs, so such
/// regions go.
void keep_shrunk(Value& stored) {
  const auto finish = [](Value& table) {
    Value* const shrink = table.find("shrink");
    if (shrink == nullptr || shrink->kind != Value::Kind::table) return;
    shrink->remove("start");
    shrink->remove("stop");
  };
  finish(stored);
  Value regions = to_value(Words{});
  for (const Setting& region : Setting(stored).tables("region")) {
    if (region.find("box") || region.find("ball")) {
      warn(region.place() +
           ": a garment does not keep a region that is selected by place; give it again, or select "
           "it by group or by vertices");
    } else {
      finish(regions.items.emplace_back(region.value()));
    }
  }
  stored.remove("region");
  if (!regions.items.empty()) stored.set("region", regions);
}

/// Opens the run only once, so that a checkpoint of this scene does not need it.
void recall(const Setting& table, const std::string& key, const fs::path& folder) {
  const auto is_given = [&](const char* name) {
    const Value* const value = table.value().find(name);
    return value != nullptr && !is_partial(*value);
  };
  if (is_given("from") && is_given("panels")) return;
  Value stored = stored_cloth(table, table.at(key), folder);
  table.value().set("from", *stored.find("name"));
  if (key == "drape") return;
  keep_shrunk(stored);
  for (const char* kept :
       {"fabric", "look", "grain", "friction", "panels", "groups", "region", "shrink"}) {
    const Value* const value = stored.find(kept);
    if (value == nullptr) continue;
    if (Value* const own = table.value().find(kept)) {
      rebase(*own, *value);
    } else {
      table.value().set(kept, *value);
    }
  }
  if (table.find("panels")) return;
  Value whole = to_value(Words{});
  whole.items.emplace_back().set("name", to_value("whole"));
  table.value().set("panels", whole);
}

/// A panel without a fabric or a look has the cloth's, so `--set` on one of their keys changes
/// that.
void complete_from_cloth(const Setting& panel, const Setting& cloth, const fs::path& folder) {
  if (const auto fabric = panel.find("fabric"); fabric && is_partial(fabric->value())) {
    if (const auto whole = cloth.find("fabric")) rebase(fabric->value(), whole->value());
    read_fabric(*fabric, folder);
  }
  if (const auto look = panel.find("look"); look && is_partial(look->value())) {
    if (const auto whole = cloth.find("look")) rebase(look->value(), whole->value());
    read_look(*look, folder);
  }
}

}  // namespace

void read_garment(const Setting& table, const std::string& kind, const fs::path& folder,
                  ClothSpec& cloth) {
  if (kind == "garment") {
    recall(table, kind, folder);
    cloth.shape = worn_source(table.at(kind), folder, table.at("from").text(),
                              table.at("panels").items().size());
  } else {
    if (const std::optional<Setting> repeat = table.find("repeat"))
      repeat->fail("a pattern is sewn once; sew it first, and repeat the garment");
    if (const auto panels = table.find("panels"); panels && is_partial(panels->value()))
      panels->fail(
          "the pattern gives the panels; set a key such as pattern.panel.0.fabric instead");
    auto pattern = std::make_shared<SewingPattern>(read_pattern(table.at(kind), folder));
    pattern->edge_length = table.get("edge_length", pattern->edge_length).number(between(1e-4, 10));
    if (const std::optional<Setting> drape = table.find("drape")) {
      recall(table, "drape", folder);
      cloth.drape = worn_source(*drape, folder, table.at("from").text(), pattern->panels.size());
    }
    for (const Setting& panel : table.at(kind).tables("panel"))
      complete_from_cloth(panel, table, folder);
    table.value().set("panels", panels_of(table.at(kind)));
    cloth.pattern = pattern;
    cloth.shape = pattern_source(pattern, cloth.drape);
  }
  for (const Setting& panel : table.at("panels").items()) {
    panel.allow({"name", "fabric", "look"});
    complete_from_cloth(panel, table, folder);
    const std::optional<Setting> fabric = panel.find("fabric");
    cloth.panels.push_back({panel.at("name").text(),
                            fabric ? std::optional(read_fabric(*fabric, folder)) : std::nullopt,
                            find_look(panel, folder)});
    if (PanelSpec& added = cloth.panels.back(); added.fabric && !added.fabric->is_isotropic())
      added.membrane = [] { return make_plugin<Membrane>("orthotropic"); };
  }
  if (cloth.panels.empty()) table.at("panels").fail("this list is empty; remove it");
}

}  // namespace weft
