#include "analysis/study/study_tables.hpp"

#include <fmt/format.h>

#include <map>

#include "framework/core/profile.hpp"
#include "framework/core/setting.hpp"
#include "io/csv.hpp"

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

/// The headings, and then the rows. The first `text_columns` are words.
struct Table {
  std::vector<Words> rows;
  std::size_t text_columns = 0;

  Table(const Study& study, std::span<const Json> outcomes) : rows(1 + outcomes.size()) {
    const auto add = [&](const std::string& heading, const auto& cell_of) {
      rows[0].push_back(heading);
      for (std::size_t r = 0; r < outcomes.size(); ++r) rows[1 + r].push_back(cell_of(r));
    };
    for (std::size_t axis = 0; axis < study.axes.size(); ++axis) {
      if (std::ranges::any_of(study.runs, [&](const StudyRun& run) {
            return run.labels[axis] != study.runs.front().labels[axis];
          }))
        add(study.axes[axis], [&](std::size_t r) { return study.runs[r].labels[axis]; });
    }
    add("status", [&](std::size_t r) { return outcomes[r].at("status").get<std::string>(); });
    text_columns = rows[0].size();
    for (const Column& column : main_columns)
      add(column.heading, [&](std::size_t r) { return number_in(outcomes[r], column); });
  }

  /// Each cell is escaped.
  std::string row(std::size_t r, const std::map<char, std::string>& escapes,
                  const char* between) const {
    Words cells;
    for (const std::string& text : rows[r]) {
      std::string& cell = cells.emplace_back();
      for (const char c : text)
        cell += escapes.contains(c) ? escapes.at(c) : std::string(1, c >= 0 && c < ' ' ? ' ' : c);
    }
    return fmt::format("{}", fmt::join(cells, between));
  }
};

std::map<char, std::string> with_backslashes(std::string_view characters,
                                             std::map<char, std::string> others) {
  for (const char c : characters) others[c] = std::string("\\") + c;
  return others;
}

}  // namespace

std::string study_csv(const Study& study, std::span<const Json> outcomes) {
  Words keys{"simulated_time", "wall_seconds"};
  for (const std::string phase : phase_names) keys.push_back(phase + "_seconds");
  keys.insert(keys.end(), {"node_visits", "leaf_tests", "candidates", "missed_pairs", "iterations",
                           "solver_iterations", "intersections", "stretch", "distance"});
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
  const Table table(study, outcomes);
  const auto escapes =
      with_backslashes("\\`*_[]|$~", {{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}});
  std::string text = "| " + table.row(0, escapes, " | ") + " |\n|";
  for (std::size_t k = 0; k < table.rows[0].size(); ++k)
    text += k < table.text_columns ? "---|" : "--:|";
  for (std::size_t r = 1; r < table.rows.size(); ++r)
    text += "\n| " + table.row(r, escapes, " | ") + " |";
  return text + "\n";
}

std::string study_latex(const Study& study, std::span<const Json> outcomes) {
  const Table table(study, outcomes);
  const auto escapes = with_backslashes("&%$#_{}", {{'\\', "\\textbackslash{}"},
                                                    {'~', "\\textasciitilde{}"},
                                                    {'^', "\\textasciicircum{}"},
                                                    {'<', "\\textless{}"},
                                                    {'>', "\\textgreater{}"},
                                                    {'|', "\\textbar{}"},
                                                    {'[', "{[}"},
                                                    {']', "{]}"},
                                                    {'*', "{*}"}});
  std::string text = "\\begin{tabular}{" + std::string(table.text_columns, 'l') +
                     std::string(main_columns.size(), 'r') + "}\n\\hline\n";
  for (std::size_t r = 0; r < table.rows.size(); ++r)
    text += table.row(r, escapes, " & ") + (r == 0 ? " \\\\\n\\hline\n" : " \\\\\n");
  return text + "\\hline\n\\end{tabular}\n";
}

}  // namespace weft
