#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/resources.hpp"
#include "analysis/study/launcher.hpp"
#include "analysis/study/problems.hpp"
#include "analysis/study/run_measures.hpp"
#include "analysis/study/study_comparison.hpp"
#include "analysis/study/study_runner.hpp"
#include "analysis/study/study_tables.hpp"
#include "analysis/study/wrinkle_study.hpp"
#include "cli/command.hpp"
#include "framework/core/text.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/series/run_files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class RunStudy final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"FILE", &file_, "A study file, in TOML.", true},
        {"-o,--output", &folder_,
         "The folder for its runs and tables. Runs that are there already are not repeated.", true},
        {"--retry", &retry_, "Goes on with the runs that failed or timed out as well."},
        overwrite_argument(overwrite_, "the runs that are there, in place of keeping them"),
        {"--program", &programs_,
         "NAME=COMMAND: what to run for the cases with that program. It is given a folder. May be "
         "repeated."},
        {"--launcher", &launcher_,
         "A command that starts a run when the number of ranks follows it, such as 'mpirun -x NAME "
         "-n'. It replaces the file's."}};
  }

  ExitStatus run(const Comm& comm) override {
    refuse_launcher(comm, "give 'ranks' in " + file_);
    catch_stop_signals();
    // A study goes on from its earlier runs, and brings its own tables up to date.
    OutputFolder output(comm, folder_, "study", overwrite_ ? IfThere::replace : IfThere::keep);
    output.reserve({"study.csv", "study.md", "study.tex", "study.png", "wrinkles.md", "report.md",
                    "errors.png", "runs/"});
    Study study;
    on_root(comm, [&] {
      if (is_run_file(output.path() / record_file))
        throw InputError(folder_ + ": this holds a run; choose another folder for the study");
      study = read_study(file_, output.path() / "runs", launcher_, programs_);
    });

    output.begin();
    on_root(comm, [&] { report(study, carry_out_all(study, output), output); });
    return ExitStatus::done;
  }

 private:
  std::vector<Json> carry_out_all(const Study& study, OutputFolder& output) const {
    const fs::path runs = fs::path(folder_) / "runs";
    std::vector<Json> outcomes;
    for (const StudyRun& run : study.runs) {
      Json& outcome = outcomes.emplace_back(carry_out(study, run, output, retry_));
      if (run.reference && outcome["status"] == "done") {
        if (const std::optional<double> distance =
                distance_between(runs / run.name, runs / study.runs[*run.reference].name))
          outcome["distance"] = *distance;
      }
      fmt::print("{}/{}  {}: {}\n", outcomes.size(), study.runs.size(),
                 printable(fmt::format("{}", fmt::join(run.labels, ", "))),
                 outcome["status"].get<std::string>());
      std::fflush(stdout);
    }
    if (!study.problems.empty()) add_errors(study, runs, outcomes);
    return outcomes;
  }

  void report(const Study& study, std::span<const Json> outcomes, OutputFolder& output) const {
    output.write("study.csv", study_csv(study, outcomes));
    output.write("study.md", study_markdown(study, outcomes));
    output.write("study.tex", study_latex(study, outcomes));
    // Neither may outlive the tables that it went with.
    for (const char* name : {"study.png", "wrinkles.md", "report.md", "errors.png"})
      fs::remove(output.add(name));
    plot("plot_study.py", {folder_});
    if (!study.problems.empty()) {
      plot("plot_errors.py", {folder_});
      const std::string text = problem_report(study, outcomes);
      output.write("report.md", text);
      return fmt::print("\n{}\nThis is {}/report.md.\n", text, folder_);
    }
    fmt::print("\n{}", study_markdown(study, outcomes));
    if (study.compare_options.empty()) return;
    if (study.wrinkle_methods.empty())
      return fmt::print("\n{}\nThe report is {}/compare/report.html.\n",
                        compare_runs(study, outcomes, output), folder_);
    const std::string text = carry_out_wrinkles(study, outcomes, output);
    output.write("wrinkles.md", text);
    fmt::print("\n{0}\nThe reports are {1}/free/report.html and {1}/tracked/report.html.\n", text,
               folder_);
  }

  std::string file_, folder_, launcher_;
  Words programs_;
  bool retry_ = false, overwrite_ = false;
};

const CommandRegistration<RunStudy> study_command{
    "study", "Runs scenes over a grid of settings, and makes tables and plots."};

}  // namespace
}  // namespace weft
