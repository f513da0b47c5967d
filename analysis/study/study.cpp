#include "analysis/study/study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/study/fingerprints.hpp"
#include "analysis/study/launcher.hpp"
#include "analysis/study/problems.hpp"
#include "analysis/study/study_comparison.hpp"
#include "analysis/study/wrinkle_study.hpp"
#include "analysis/wrinkle/wrinkle_settings.hpp"
#include "framework/core/text.hpp"
#include "framework/parallel/warning.hpp"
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
  std::string program = {};
  /// If it is not empty, the option goes only with the case of this name.
  std::string only_with = {};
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

/// A study file may come from anyone, so it only names a program, and the user gives the command.
std::string allowed_command(const Setting& name, const Words& programs) {
  for (const std::string& given : programs) {
    if (given.starts_with(name.text() + "=") && given.size() > name.text().size() + 1)
      return given.substr(name.text().size() + 1);
  }
  name.fail(fmt::format("a study runs no program unless you allow it; add --program {}",
                        shell_word(printable(name.text()) + "=COMMAND")));
}

/// Adds the settings that a case is swept over: its own, or else the study's.
void add_sweep(const Setting& root, const Setting& table, Axis& sweep) {
  std::vector<Setting> points = table.tables("sweep");
  if (points.empty()) points = root.tables("sweep");
  const std::string name = table.at("name").text();
  if (points.empty()) sweep.options.push_back({.label = "", .settings = {}, .only_with = name});
  for (const Setting& point : points) {
    const Words settings = read_settings(point);
    sweep.options.push_back({.label = fmt::format("{}", fmt::join(settings, ", ")),
                             .settings = settings,
                             .only_with = name});
  }
}

std::vector<Axis> read_axes(const Setting& root, const Words& programs) {
  std::vector<Axis> axes;
  Axis cases{"case", {}}, sweep{"sweep", {}};
  for (const Setting& table : root.tables("case")) {
    table.allow({"name", "set", "wrinkle", "sweep", "program"});
    cases.options.push_back({table.at("name").text(), read_settings(table.table("set"))});
    if (const std::optional<Setting> wrinkle = table.find("wrinkle")) {
      if (!root.find("compare"))
        wrinkle->fail("wrinkles are added for a comparison; add a [compare] table");
      cases.options.back().wrinkle = read_wrinkle_case(*wrinkle);
    }
    if (const std::optional<Setting> program = table.find("program"))
      cases.options.back().program = allowed_command(*program, programs);
    add_sweep(root, table, sweep);
  }
  if (cases.options.empty() && (root.find("sweep") || root.find("problem")))
    root.at(root.find("sweep") ? "sweep" : "problem").fail("this is for cases; add a [[case]]");
  if (!cases.options.empty()) axes.push_back(cases);
  if (std::ranges::any_of(sweep.options, [](const Option& each) { return !each.label.empty(); }))
    axes.push_back(sweep);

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
  run.name = fmt::format("{}-{:012x}", run.scene.stem().string(),
                         text_hash(fmt::format("{} {} {}{}", identity, run.ranks,
                                               run.scene.filename().string(), run.program)) >>
                             16);
}

std::vector<StudyRun> combinations(const StudyRun& base, std::span<const Axis> axes) {
  if (axes.empty()) return {base};
  std::vector<StudyRun> runs;
  for (const Option& option : axes.front().options) {
    if (!option.only_with.empty() && option.only_with != base.labels[1]) continue;
    StudyRun run = base;
    run.program += option.program;
    run.labels.push_back(option.label);
    run.settings.insert(run.settings.end(), option.settings.begin(), option.settings.end());
    run.ranks = option.ranks.value_or(run.ranks);
    if (option.wrinkle) run.wrinkle = option.wrinkle;
    std::ranges::move(combinations(run, axes.subspan(1)), std::back_inserter(runs));
  }
  return runs;
}

/// A body that yields under some methods and not under others would make their comparison unequal,
/// so it then yields under none.
void make_bodies_alike(const std::string& scene_text, std::span<StudyRun> runs) {
  std::map<std::size_t, std::set<bool>> yields;
  for (const StudyRun& run : runs) {
    try {
      Scene scene = planned_scene(run, scene_text);
      for (std::size_t k = 0; k < scene.obstacles.size(); ++k) {
        if (scene.obstacles[k].deforming() != nullptr &&
            Setting(scene.resolved).tables("obstacle")[k].at("yields").flag())
          yields[k].insert(scene.obstacles[k].yield_stiffness > 0 && run.program.empty());
      }
      if (scene.obstacles.empty()) return;
    } catch (const InputError&) {
      continue;  // It is reported with the run's name.
    }
  }
  for (const auto& [k, both] : yields) {
    if (both.size() < 2) continue;
    warn(fmt::format("{}: obstacle {} cannot yield in every case, and so yields in none",
                     runs.front().scene.string(), k));
    for (StudyRun& run : runs) run.settings.push_back(fmt::format("obstacle.{}.yields=false", k));
  }
}

StudyRun reference_run(StudyRun run, const Setting& table, const std::string& label,
                       std::size_t axis_count) {
  std::ranges::move(read_settings(table), std::back_inserter(run.settings));
  run.labels.resize(axis_count, label);
  run.labels.emplace_back("1");
  return run;
}

}  // namespace

Words read_settings(const Setting& table) {
  Words settings;
  for_each_leaf(table, "", [&](const std::string& key, const Setting& leaf) {
    settings.push_back(key + "=" + to_text(leaf.value()));
  });
  return settings;
}

Study read_study(const fs::path& file, const fs::path& runs_folder, const std::string& launcher,
                 const Words& programs) {
  Value input = parse_toml(read_toml_text(file), file.string());
  const Setting root(input);
  root.allow({"scene", "scenes", "set", "case", "grid", "reference", "ranks", "launcher", "timeout",
              "plugins", "wrinkles", "compare", "sweep", "problem", "rough_reference", "goal"});
  load_libraries(root, file.parent_path(), NamedBy::file);
  Study study{
      {"scene"}, {}, root.get("timeout", 0).number(at_least(0)), read_launcher(root, launcher)};
  Fingerprints fingerprints;

  const std::string listed = root.one_of({"scene", "scenes", "problem"});
  const std::vector<Setting> scenes =
      listed == "problem" ? read_problems(root, study) : one_or_more(root.at(listed));
  const std::vector<Axis> axes = read_axes(root, programs);
  if (const std::optional<Setting> compare = root.find("compare")) {
    if (scenes.size() > 1 || !root.find("reference"))
      compare->fail("a comparison has one scene and a reference; add that, or split the study");
    study.compare_options = read_compare_options(*compare);
  }
  auto count = static_cast<double>(scenes.size());
  for (const Axis& axis : axes) {
    study.axes.push_back(axis.name);
    // The sweep has the options of all cases.
    count *= static_cast<double>(axis.options.size()) /
             static_cast<double>(
                 axis.options.front().only_with.empty() ? 1 : axes.front().options.size());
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
    const std::size_t first = study.runs.size();
    base.problem = &scene - scenes.data();
    if (root.find("reference")) {
      base.reference = first;
      study.runs.push_back(reference_run(base, root.at("reference"), "reference", axes.size()));
    }
    if (!study.problems.empty())
      study.runs.push_back(
          reference_run(base, root.at("rough_reference"), "rough reference", axes.size()));
    std::ranges::move(combinations(base, axes), std::back_inserter(study.runs));
    make_bodies_alike(text, std::span(study.runs).subspan(first));
    for (StudyRun& run : std::span(study.runs).subspan(first))
      finish(scene, text, fingerprints, false, run);
  }
  return study;
}

}  // namespace weft
