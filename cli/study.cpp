#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/resources.hpp"
#include "analysis/study/run_measures.hpp"
#include "analysis/study/study_comparison.hpp"
#include "analysis/study/study_runner.hpp"
#include "analysis/study/study_tables.hpp"
#include "analysis/study/wrinkle_study.hpp"
#include "cli/command.hpp"
#include "framework/core/text.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/run/run_directory.hpp"
#include "io/run/stop_signals.hpp"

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
        {"--retry", &retry_, "Goes on with the runs that failed or timed out as well."}};
  }

  ExitStatus run(const Comm& comm) override {
    const auto is_launchers = [](const std::string& variable) {
      return variable.starts_with("PMIX_RANK=") || variable.starts_with("PMI_RANK=");
    };
    if (comm.size() > 1 || std::ranges::any_of(original_environment(), is_launchers))
      throw Refusal(
          "a study starts its own runs; run it without mpirun or srun, and give 'ranks' in " +
          file_);
    Study study;
    on_root(comm, [&] { study = read_study(file_, fs::path(folder_) / "runs"); });
    check_run_directory(comm, folder_, true);
    on_root(comm, [&] {
      if (fs::exists(fs::path(folder_) / "run.json"))
        throw InputError(folder_ + ": this holds a run; choose another folder for the study");
      make_folder(folder_);
    });
    const FolderLock lock(comm, folder_);
    catch_stop_signals();
    on_root(comm, [&] { report(study, carry_out_all(study)); });
    return ExitStatus::done;
  }

 private:
  std::vector<Json> carry_out_all(const Study& study) const {
    const fs::path runs = fs::path(folder_) / "runs";
    std::vector<Json> outcomes;
    for (const StudyRun& run : study.runs) {
      Json& outcome = outcomes.emplace_back(carry_out(study, run, runs, retry_));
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
    return outcomes;
  }

  void report(const Study& study, std::span<const Json> outcomes) const {
    const fs::path folder = folder_;
    write_file(folder / "study.csv", study_csv(study, outcomes));
    write_file(folder / "study.md", study_markdown(study, outcomes));
    write_file(folder / "study.tex", study_latex(study, outcomes));
    plot("plot_study.py", {folder});
    fmt::print("\n{}", study_markdown(study, outcomes));
    if (study.compare_options.empty()) return;
    if (study.wrinkle_methods.empty())
      return fmt::print("\n{}\nThe report is {}/compare/report.html.\n",
                        compare_runs(study, outcomes, folder), folder_);
    const std::string text = carry_out_wrinkles(study, outcomes, folder);
    write_file(folder / "wrinkles.md", text);
    fmt::print("\n{0}\nThe reports are {1}/free/report.html and {1}/tracked/report.html.\n", text,
               folder_);
  }

  std::string file_, folder_;
  bool retry_ = false;
};

const CommandRegistration<RunStudy> entry{
    "study", "Runs scenes over a grid of settings, and makes tables and plots."};

}  // namespace
}  // namespace weft
