#include "analysis/study/problems.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/error.hpp"
#include "io/csv.hpp"
#include "io/series/series.hpp"
#include "io/tables.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// Two errors are ranked only if they differ by this multiple of the answer's uncertainty, and by
// more than rounding would.
constexpr double least_margin = 10, least_difference = 1e-6;

using Columns = std::map<std::string, std::vector<double>>;

Columns centres_of(const fs::path& run) {
  Columns columns;
  const std::unique_ptr<Series> series = open_series(run);
  const std::vector<Vec3> start = series->frame(0).cloth.points;
  for (std::int64_t k = 0; k < series->frame_count(); ++k) {
    const std::vector<Vec3> points = series->frame(k).cloth.points;
    Vec3 shift;
    for (const Vec3& point : points)
      shift += (point - start[0]) / static_cast<double>(points.size());
    for (const Vec3& point : start) shift -= (point - start[0]) / static_cast<double>(start.size());
    columns["time"].push_back(series->time(k));
    for (int axis = 0; axis < 3; ++axis)
      columns[std::string("centre_") + "xyz"[axis]].push_back(shift[axis]);
  }
  return columns;
}

/// Each row counts for the time since the one before.
std::optional<double> value_of(const Problem& problem, const fs::path& run) {
  Columns columns = problem.measure.starts_with("centre_") ? centres_of(run)
                                                           : read_number_table(run / "steps.csv");
  const std::vector<double>&times = columns["time"], &values = columns[problem.measure];
  if (values.empty() || values.size() != times.size()) return std::nullopt;
  double sum = 0, length = 0;
  for (std::size_t k = times.size() - 1; k > 0 && times[k] > times.back() - problem.over + 1e-9;
       --k) {
    sum += (times[k] - times[k - 1]) * values[k];
    length += times[k] - times[k - 1];
  }
  const double mean = length > 0 ? sum / length : values.back();
  return std::isfinite(mean) ? std::optional(mean) : std::nullopt;
}

void add_drifts(const fs::path& run, Json& outcome) {
  Columns columns = read_number_table(run / "steps.csv");
  if (columns["time"].empty()) return;
  std::array<double, 2> energy{};
  for (const auto& [name, values] : columns) {
    if (name.ends_with("_energy") && name != "total_energy")
      energy = {energy[0] + values.front(), energy[1] + values.back()};
  }
  Vec3 first, last;
  for (int k = 0; k < 3; ++k) {
    first[k] = columns[std::string("momentum_") + "xyz"[k]].front();
    last[k] = columns[std::string("momentum_") + "xyz"[k]].back();
  }
  if (energy[0] > 0) outcome["energy_drift"] = energy[1] / energy[0] - 1;
  if (norm(first) > 0) outcome["momentum_drift"] = norm(last - first) / norm(first);
}

bool is_clean(const Json& outcome) {
  return outcome.contains("error") && outcome.value("intersections", 0) == 0;
}

/// The runs of one case on one problem.
struct Entry {
  std::string name;
  std::vector<const Json*> outcomes = {};

  /// The least of a measure over its runs without intersections whose error is at most `goal`.
  double least(const char* key, double goal = HUGE_VAL) const {
    double found = HUGE_VAL;
    for (const Json* outcome : outcomes) {
      if (is_clean(*outcome) && outcome->at("error") <= goal)
        found = std::min(found, outcome->value(key, HUGE_VAL));
    }
    return found;
  }
};

std::vector<Entry> entries_of(const Study& study, std::span<const Json> outcomes,
                              std::size_t problem) {
  std::vector<Entry> entries;
  for (std::size_t r = 0; r < outcomes.size(); ++r) {
    const StudyRun& run = study.runs[r];
    if (run.problem != problem || r < *run.reference + 2) continue;
    if (entries.empty() || entries.back().name != run.labels[1]) entries.push_back({run.labels[1]});
    entries.back().outcomes.push_back(&outcomes[r]);
  }
  return entries;
}

/// Such as "a = b < c". A sign "<" stands between two cases only if the margin parts them.
std::string order_of(std::vector<Entry> entries, double uncertainty) {
  std::erase_if(entries, [](const Entry& entry) { return std::isinf(entry.least("error")); });
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.least("error"); });
  std::string text;
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (k > 0)
      text += entries[k].least("error") - entries[k - 1].least("error") >
                      std::max(least_difference, least_margin * uncertainty)
                  ? " < "
                  : " = ";
    text += entries[k].name;
  }
  return text;
}

TextTable fault_table(const Study& study, std::span<const Json> outcomes) {
  TextTable table{{{"problem", "run", "fault"}}, 3};
  for (std::size_t r = 0; r < outcomes.size(); ++r) {
    const Words& labels = study.runs[r].labels;
    const Json& outcome = outcomes[r];
    if (is_clean(outcome)) continue;
    std::string fault = outcome.at("status");
    if (fault == "done")
      fault = outcome.contains("error") ? outcome["intersections"].dump() + " intersections"
                                        : "no measure";
    table.rows.push_back(
        {labels[0],
         fmt::format("{}", fmt::join(std::span(labels).subspan(1, labels.size() - 2), ", ")),
         fault});
  }
  return table;
}

}  // namespace

std::vector<Setting> read_problems(const Setting& root, Study& study) {
  std::vector<Setting> scenes;
  for (const Setting& table : root.tables("problem")) {
    table.allow({"scene", "measure", "over", "answer", "scale", "uncertainty", "isolated"});
    scenes.push_back(table.at("scene"));
    Problem& problem = study.problems.emplace_back(
        Problem{table.at("measure").text(), table.get("over", 0.0).number(at_least(0))});
    if (const std::optional<Setting> answer = table.find("answer"))
      problem.answer = answer->number();
    if (table.find("scale") || problem.answer == 0.0)
      problem.scale = table.at("scale").number(above(0));
    problem.least_uncertainty = table.get("uncertainty", 0.0).number(at_least(0));
    problem.is_isolated = table.get("isolated", false).flag();
  }
  if (scenes.empty()) root.at("problem").fail("this list is empty; add a problem");
  root.at("reference");
  study.goal = root.get("goal", 0.02).number(above(0));
  return scenes;
}

void add_errors(const Study& study, const fs::path& runs_folder, std::span<Json> outcomes) {
  for (std::size_t r = 0; r < outcomes.size(); ++r) {
    const Problem& problem = study.problems[study.runs[r].problem];
    const fs::path run = runs_folder / study.runs[r].name;
    if (outcomes[r].at("status") != "done") continue;
    if (const std::optional<double> value = value_of(problem, run)) {
      outcomes[r]["value"] = *value;
    } else if (r == *study.runs[r].reference) {
      throw InputError(fmt::format("{}: this has no numbers under '{}'; name another measure",
                                   (run / "steps.csv").string(), problem.measure));
    }
    if (problem.is_isolated) add_drifts(run, outcomes[r]);
  }
  for (std::size_t r = 0; r < outcomes.size(); ++r) {
    const Problem& problem = study.problems[study.runs[r].problem];
    const Json &fine = outcomes[*study.runs[r].reference],
               &rough = outcomes[*study.runs[r].reference + 1];
    if (!outcomes[r].contains("value") || !fine.contains("value") || !rough.contains("value"))
      continue;
    // A closed form is that of an ideal cloth. The reference shows how far the mesh's is from it.
    const double best = fine["value"], answer = problem.answer.value_or(best),
                 scale = problem.scale > 0 ? problem.scale : std::abs(answer);
    outcomes[r]["error"] = std::abs(outcomes[r]["value"].get<double>() - answer) / scale;
    outcomes[r]["uncertainty"] =
        std::max(problem.least_uncertainty,
                 std::abs((problem.answer ? answer : rough["value"].get<double>()) - best) / scale);
  }
}

std::string problem_report(const Study& study, std::span<const Json> outcomes) {
  TextTable costs{{{"problem"}}}, errors{{{"problem", "uncertainty"}}},
      orders{{{"problem", "order"}}, 2},
      drifts{{{"problem", "case", "energy", "momentum", "stretch"}}, 2};
  const auto cell = [](double value, const char* format) {
    return std::isfinite(value) ? fmt::format(fmt::runtime(format), value) : "none";
  };
  for (std::size_t p = 0; p < study.problems.size(); ++p) {
    const auto reference = std::ranges::find(study.runs, p, &StudyRun::problem);
    const double uncertainty =
        outcomes[reference - study.runs.begin()].value("uncertainty", HUGE_VAL);
    const std::string& name = reference->labels[0];
    const std::vector<Entry> entries = entries_of(study, outcomes, p);
    costs.rows.push_back({name});
    errors.rows.push_back({name, cell(uncertainty, "{:.1e}")});
    orders.rows.push_back({name, order_of(entries, uncertainty)});
    for (const Entry& entry : entries) {
      for (TextTable* const table : {&costs, &errors}) {
        if (p == 0) table->rows[0].push_back(entry.name);
      }
      costs.rows.back().push_back(cell(entry.least("wall_seconds", study.goal), "{:.2f}"));
      errors.rows.back().push_back(cell(entry.least("error"), "{:.1e}"));
      if (const Json& last = *entry.outcomes.back(); last.contains("momentum_drift"))
        drifts.rows.push_back({name, entry.name,
                               cell(last.value("energy_drift", HUGE_VAL), "{:+.2f}"),
                               cell(last["momentum_drift"], "{:.1e}"),
                               cell(last.value("stretch", HUGE_VAL), "{:.3f}")});
    }
  }
  std::string text = fmt::format(
      "## Cost at equal error\n\nThe seconds of each case's cheapest run that has an error of at "
      "most {:g}, "
      "and no intersection.\n\n{}\n![Error against cost](errors.png)\n\n## Least error\n\n{}\n"
      "Cases whose errors differ by less than {:g} times the uncertainty are not ranked.\n\n{}",
      study.goal, costs.markdown(), errors.markdown(), least_margin, orders.markdown());
  if (drifts.rows.size() > 1)
    text += "\n## Drift\n\nThe change over each case's last run, as a share of the start.\n\n" +
            drifts.markdown();
  const TextTable faults = fault_table(study, outcomes);
  return text + "\n## Faults\n\n" +
         (faults.rows.size() > 1 ? faults.markdown()
                                 : "Every run has ended without an intersection.\n");
}

}  // namespace weft
