#include "analysis/study/study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/study/fingerprints.hpp"
#include "analysis/study/launcher.hpp"
#include "analysis/study/study_comparison.hpp"
#include "analysis/study/wrinkle_study.hpp"
#include "analysis/wrinkle/wrinkle_settings.hpp"
#include "framework/core/text.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/toml_value.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr double most_runs = 10000;

/// One value of an axis.
struct Option {
  std::string label;
  Words settings;
  std::optional<int> ranks = {};
  std::optional<WrinkleCase> wrinkle = {};
};

struct Axis {
  std::string name;
  std::vector<Option> options;
};

/// Calls `visit(dotted key, setting)` for all in a table that is not itself a table.
void for_each_leaf(const Setting& table, const std::string& prefix,
                   const std::function<void(const std::string&, const Setting&)>& visit) {
  if (table.value().kind != Value::Kind::table)
    table.fail("give a table of scene keys, such as { time.duration = 0.5 }");
  for (const Value& item : table.value().items) {
    if (item.kind == Value::Kind::table) {
      for_each_leaf(table.at(item.key), prefix + item.key + ".", visit);
    } else {
      visit(prefix + item.key, table.at(item.key));
    }
  }
}

/// A list that is not empty, or one item alone.
std::vector<Setting> one_or_more(const Setting& setting) {
  if (setting.value().kind != Value::Kind::array) return {setting};
  if (setting.items().empty()) setting.fail("this list is empty; add a value, or remove it");
  return setting.items();
}

/// A method's name, or a table of its `type` and its settings.
WrinkleCase read_wrinkle_case(const Setting& setting) {
  const bool is_table = setting.value().kind == Value::Kind::table;
  WrinkleCase method{(is_table ? setting.at("type") : setting).text(),
                     is_table ? read_settings(setting) : Words{}};
  std::erase_if(method.settings, [](const std::string& each) { return each.starts_with("type="); });
  try {
    read_wrinkle_settings(method.name, method.settings, {});
  } catch (const InputError& error) {
    setting.fail(error.what());
  }
  return method;
}

std::vector<Axis> read_axes(const Setting& root) {
  std::vector<Axis> axes;
  Axis cases{"case", {}};
  for (const Setting& table : root.tables("case")) {
    table.allow({"name", "set", "wrinkle"});
    cases.options.push_back({table.at("name").text(), read_settings(table.table("set"))});
    if (const std::optional<Setting> wrinkle = table.find("wrinkle")) {
      if (!root.find("compare"))
        wrinkle->fail("wrinkles are added for a comparison; add a [compare] table");
      cases.options.back().wrinkle = read_wrinkle_case(*wrinkle);
    }
  }
  if (!cases.options.empty()) axes.push_back(cases);
  for_each_leaf(root.table("grid"), "", [&](const std::string& key, const Setting& list) {
    Axis& axis = axes.emplace_back(Axis{key, {}});
    for (const Setting& item : one_or_more(list)) {
      const std::string text = to_text(item.value());
      axis.options.push_back(
          {item.value().kind == Value::Kind::text ? item.text() : text, {key + "=" + text}});
    }
  });
  Axis& ranks = axes.emplace_back(Axis{"ranks", {}});
  for (const Setting& item : one_or_more(root.get("ranks", 1))) {
    const auto count = static_cast<int>(item.integer(between(1, 1e6)));
    ranks.options.push_back({std::to_string(count), {}, count});
  }
  return axes;
}

/// Checks its scene, and names it.
void finish(const Setting& scene_key, const std::string& scene_text, Fingerprints& fingerprints,
            bool tracks_own_run, StudyRun& run) {
  std::string identity = fmt::format("{}", fmt::join(run.settings, "\n"));
  try {
    identity = fingerprints.of_run(run, scene_text, tracks_own_run);
  } catch (const Mismatch& mismatch) {
    run.refusal = mismatch.what();
  } catch (const InputError& error) {
    scene_key.fail(fmt::format("in the run '{}': {}",
                               printable(fmt::format("{}", fmt::join(run.labels, ", "))),
                               error.what()));
  }
  run.name = fmt::format(
      "{}-{:012x}", run.scene.stem().string(),
      text_hash(fmt::format("{} {} {}", identity, run.ranks, run.scene.filename().string())) >> 16);
}

std::vector<StudyRun> combinations(const StudyRun& base, std::span<const Axis> axes) {
  if (axes.empty()) return {base};
  std::vector<StudyRun> runs;
  for (const Option& option : axes.front().options) {
    StudyRun run = base;
    run.labels.push_back(option.label);
    run.settings.insert(run.settings.end(), option.settings.begin(), option.settings.end());
    run.ranks = option.ranks.value_or(run.ranks);
    if (option.wrinkle) run.wrinkle = option.wrinkle;
    std::ranges::move(combinations(run, axes.subspan(1)), std::back_inserter(runs));
  }
  return runs;
}

}  // namespace

Words read_settings(const Setting& table) {
  Words settings;
  for_each_leaf(table, "", [&](const std::string& key, const Setting& leaf) {
    settings.push_back(key + "=" + to_text(leaf.value()));
  });
  return settings;
}

Study read_study(const fs::path& file, const fs::path& runs_folder, const std::string& launcher) {
  Value input = parse_toml(read_toml_text(file), file.string());
  const Setting root(input);
  root.allow({"scene", "scenes", "set", "case", "grid", "reference", "ranks", "launcher", "timeout",
              "plugins", "wrinkles", "compare"});
  load_libraries(root, file.parent_path(), NamedBy::file);
  Study study{
      {"scene"}, {}, root.get("timeout", 0).number(at_least(0)), read_launcher(root, launcher)};
  Fingerprints fingerprints;

  const std::vector<Setting> scenes = one_or_more(root.at(root.one_of({"scene", "scenes"})));
  const std::vector<Axis> axes = read_axes(root);
  if (const std::optional<Setting> compare = root.find("compare")) {
    if (scenes.size() > 1 || !root.find("reference"))
      compare->fail("a comparison has one scene and a reference; add that, or split the study");
    study.compare_options = read_compare_options(*compare);
  }
  auto count = static_cast<double>(scenes.size());
  for (const Axis& axis : axes) {
    study.axes.push_back(axis.name);
    count *= static_cast<double>(axis.options.size());
  }
  if (count > most_runs)
    root.fail(fmt::format("this comes to {:g} runs, over the limit of {:g}; split the study", count,
                          most_runs));

  for (const Setting& scene : scenes) {
    StudyRun base{file.parent_path() / scene.text(),
                  read_settings(root.table("set")),
                  1,
                  {fs::path(scene.text()).stem()},
                  {},
                  {},
                  {}};
    std::string text;
    try {
      text = read_toml_text(base.scene);
    } catch (const InputError& error) {
      scene.fail(error.what());
    }
    if (const std::optional<Setting> wrinkles = root.find("wrinkles")) {
      if (count > 1 || axes.size() > 1 || root.find("reference"))
        wrinkles->fail(
            "a study of wrinkles has one scene and one rank count, and makes its own references; "
            "remove case, grid and reference");
      base.ranks = axes.front().options.front().ranks.value_or(1);
      plan_wrinkle_study(
          *wrinkles, base, runs_folder,
          [&](StudyRun& run, bool is_tracked) {
            finish(scene, text, fingerprints, is_tracked, run);
          },
          study);
      break;
    }
    if (const std::optional<Setting> reference = root.find("reference")) {
      base.reference = study.runs.size();
      StudyRun& run = study.runs.emplace_back(base);
      std::ranges::move(read_settings(*reference), std::back_inserter(run.settings));
      run.labels.resize(axes.size(), "reference");
      run.labels.emplace_back("1");
      finish(scene, text, fingerprints, false, run);
    }
    for (StudyRun& run : combinations(base, axes)) {
      finish(scene, text, fingerprints, false, run);
      study.runs.push_back(std::move(run));
    }
  }
  return study;
}

}  // namespace weft
