#include "analysis/study/wrinkle_study.hpp"

#include <fmt/format.h>

#include "analysis/compare/compare.hpp"
#include "analysis/runs/stored_record.hpp"
#include "analysis/study/study_comparison.hpp"
#include "analysis/study/study_runner.hpp"
#include "analysis/wrinkle/wrinkle_settings.hpp"
#include "io/files.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/tables.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

const std::array<std::string, 2> references{"free", "tracked"};

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::vector<WrinkleCase> read_methods(const Setting& table, std::int64_t refine) {
  const auto& known = plugins().at(Augmenter::kind);
  Words names;
  for (const auto& [name, entry] : known) names.push_back(name);
  const Setting changes = table.table("set");
  changes.allow(names);
  std::vector<WrinkleCase> methods;
  for (const Setting& item : table.get("methods", names).items()) {
    WrinkleCase& method = methods.emplace_back(WrinkleCase{item.word(names), {}});
    if (std::ranges::count(known.at(method.name).parameters, "refine", &Parameter::name) > 0)
      method.settings.push_back(fmt::format("refine={}", refine));
    method.settings = joined(method.settings, read_settings(changes.table(method.name)));
    try {
      read_wrinkle_settings(method.name, method.settings, {});
    } catch (const InputError& error) {
      changes.at(method.name).fail(error.what());
    }
  }
  if (methods.empty()) table.at("methods").fail("this list is empty; add a method, or remove it");
  return methods;
}

}  // namespace

void plan_wrinkle_study(const Setting& table, const StudyRun& base, const fs::path& runs_folder,
                        const std::function<void(StudyRun&, bool)>& finish, Study& study) {
  table.allow({"refine", "coarse", "dense", "reruns", "methods", "set", "compare"});
  const std::int64_t refine = table.get("refine", 3).integer(between(1, 8)),
                     reruns = table.get("reruns", 1).integer(between(0, 100));
  study.wrinkle_methods = read_methods(table, refine);
  study.compare_options = read_compare_options(table.table("compare"));

  const auto add = [&](const std::string& label, const Words& settings) {
    StudyRun run = base;
    run.labels = {base.labels.front(), label, std::to_string(base.ranks)};
    run.settings = joined(base.settings, settings);
    finish(run, label.starts_with(references[1]));
    study.runs.push_back(std::move(run));
  };
  const Words coarse = read_settings(table.table("coarse"));
  add("coarse", coarse);
  Words free{"perturb.size=1e-5"};
  if (study.runs.front().refusal.empty()) {
    const Scene scene =
        parse_scene(read_toml_text(base.scene), base.scene, study.runs.front().settings);
    Words slack;
    for (std::size_t k = 0; k < scene.cloths.size() && scene.cloths[k].host < 0; ++k) {
      free.push_back(fmt::format("cloth.{}.refine={}", k, scene.cloths[k].refine + refine));
      if (std::ranges::none_of(coarse, [&](const std::string& word) {
            return word.starts_with(fmt::format("cloth.{}.membrane", k));
          }))
        slack.push_back(fmt::format("cloth.{}.membrane=tension-field", k));
    }
    study.runs.clear();
    add("coarse", joined(slack, coarse));
  }
  free = joined(free, read_settings(table.table("dense")));
  const std::array dense{
      free,
      joined(free, {"track.series=" +
                    to_text(to_value(absolute(runs_folder / study.runs.front().name).string()))})};
  for (std::int64_t seed = 0; seed <= reruns; ++seed) {
    for (int k = 0; k < 2; ++k)
      add(references[k] + (seed > 0 ? fmt::format(", rerun {}", seed) : ""),
          joined(dense[k], {fmt::format("perturb.seed={}", seed)}));
  }
  study.axes = {"scene", "run", "ranks"};
}

std::string carry_out_wrinkles(const Study& study, std::span<const Json> outcomes,
                               OutputFolder& output) {
  const fs::path& folder = output.path();
  const auto path_of = [&](std::size_t run) {
    return absolute(folder / "runs" / study.runs[run].name).string();
  };
  TextTable costs{{{"run", "time (s)"}}};
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    if (outcomes[k].at("status") != "done")
      fail_to_compare(
          outcomes, fmt::format("{}: the run '{}' is not done, so there is nothing to compare; see "
                                "study.csv, and go on with --retry",
                                folder.string(), study.runs[k].labels[1]));
    if (k < 3)
      costs.rows.push_back(
          {study.runs[k].labels[1], fmt::format("{:.1f}", outcomes[k].value("wall_seconds", 0.0))});
  }
  const int ranks = study.runs.front().ranks;
  Words series, names;
  for (const WrinkleCase& method : study.wrinkle_methods) {
    series.push_back(wrinkle_run_of(study, study.runs[0], method, output));
    names.push_back("--name=" + method.name);
    costs.rows.push_back(
        {method.name,
         fmt::format("{:.1f}", read_record(series.back()).value("wall_seconds", 0.0))});
  }

  carry_out_once(study, 1,
                 {"export", path_of(1), "--format", "map", "--coarse", path_of(0), "-o",
                  absolute(output.add("map/map.csv"))},
                 output, "map");
  std::string text = "## Cost\n\n" + costs.markdown();
  for (std::size_t k = 0; k < 2; ++k) {
    const fs::path report = absolute(output.add_folder(references[k], comparison_kind));
    Words words =
        joined(joined(joined({"compare"}, series), names),
               joined({"--reference", path_of(1 + k), "-o", report}, study.compare_options));
    for (std::size_t rerun = 3 + k; rerun < study.runs.size(); rerun += 2)
      words.push_back("--noise=" + path_of(rerun));
    carry_out_once(study, ranks, words, output, references[k]);
    text += fmt::format("\n## Against the {} reference\n\n{}", references[k],
                        read_file(report / "summary.md", 1 << 24));
  }
  return text;
}

}  // namespace weft
