#include "analysis/study/study_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "framework/core/profile.hpp"
#include "framework/core/setting.hpp"
#include "io/csv.hpp"
#include "io/tables.hpp"

namespace weft {
namespace {

struct Column {
  std::string key, heading, format;
  double scale = 1;
};

const std::vector<Column> main_columns{{"wall_seconds", "time (s)", "{:.1f}"},
                                       {"detection_seconds", "detection (s)", "{:.2f}"},
                                       {"backup_seconds", "backup (s)", "{:.2f}"},
                                       {"ccd_seconds", "CCD (s)", "{:.2f}"},
                                       {"leaf_tests", "leaf tests (M)", "{:.2f}", 1e-6},
                                       {"candidates", "candidates (M)", "{:.2f}", 1e-6},
                                       {"missed_pairs", "missed", "{:.0f}"},
                                       {"iterations", "iterations", "{:.0f}"},
                                       {"intersections", "intersections", "{:.0f}"},
                                       {"stretch", "stretch", "{:.3f}"},
                                       {"distance", "distance (mm)", "{:.2f}", 1e3}};

std::string number_in(const Json& outcome, const Column& column) {
  const auto found = outcome.find(column.key);
  return found != outcome.end() && found->is_number()
             ? fmt::format(fmt::runtime(column.format), column.scale * found->get<double>())
             : "";
}

TextTable table_of(const Study& study, std::span<const Json> outcomes) {
  TextTable table{std::vector<Words>(1 + outcomes.size())};
  const auto add = [&](const std::string& heading, const auto& cell_of) {
    table.rows[0].push_back(heading);
    for (std::size_t r = 0; r < outcomes.size(); ++r) table.rows[1 + r].push_back(cell_of(r));
  };
  for (std::size_t axis = 0; axis < study.axes.size(); ++axis) {
    if (std::ranges::any_of(study.runs, [&](const StudyRun& run) {
          return run.labels[axis] != study.runs.front().labels[axis];
        }))
      add(study.axes[axis], [&](std::size_t r) { return study.runs[r].labels[axis]; });
  }
  add("status", [&](std::size_t r) { return outcomes[r].at("status").get<std::string>(); });
  table.text_columns = table.rows[0].size();
  for (const Column& column : main_columns)
    add(column.heading, [&](std::size_t r) { return number_in(outcomes[r], column); });
  return table;
}

}  // namespace

std::string study_csv(const Study& study, std::span<const Json> outcomes) {
  Words keys{"simulated_time", "wall_seconds"};
  for (const std::string phase : phase_names) keys.push_back(phase + "_seconds");
  keys.insert(keys.end(), {"node_visits", "leaf_tests", "candidates", "missed_pairs", "iterations",
                           "solver_iterations", "intersections", "stretch", "distance"});
  if (!study.problems.empty())
    keys.insert(keys.end(), {"value", "error", "uncertainty", "energy_drift", "momentum_drift"});
  std::string text;
  for (const std::string& axis : study.axes) text += csv_text(axis) + ",";
  text += fmt::format("status,{},folder,message\n", fmt::join(keys, ","));
  for (std::size_t r = 0; r < outcomes.size(); ++r) {
    for (const std::string& label : study.runs[r].labels) text += csv_text(label) + ",";
    text += csv_text(outcomes[r].at("status")) + ",";
    for (const std::string& key : keys) text += number_in(outcomes[r], {key, "", "{:.10g}"}) + ",";
    text += csv_text("runs/" + study.runs[r].name) + "," +
            csv_text(outcomes[r].value("message", "")) + "\n";
  }
  return text;
}

std::string study_markdown(const Study& study, std::span<const Json> outcomes) {
  return table_of(study, outcomes).markdown();
}

std::string study_latex(const Study& study, std::span<const Json> outcomes) {
  return table_of(study, outcomes).latex();
}

}  // namespace weft
