#include <fmt/format.h>

#include "analysis/bench/garment_scores.hpp"
#include "analysis/study/launcher.hpp"
#include "cli/command.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/augmenter.hpp"
#include "framework/model/fabric.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

class BenchGarments final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"-o,--output", &folder_,
         "The benchmark's folder. What is there already is not made again.", true},
        {"--clip", &bench_.clip, "A BVH file of at least 3 s. Without one the mannequin walks."},
        {"--garment", &garments_, "shirt, skirt or trousers (all). May be repeated."},
        {"--fabric", &fabrics_, "A preset (cotton and wool). May be repeated."},
        {"--levels", &bench_.most_levels, "The most times that a reference is refined (3)."},
        {"--no-rerun", &bench_.has_no_rerun,
         "Makes each reference only once. That halves the time, and leaves out the noise floor."},
        {"--set", &bench_.overrides, "Changes a key of each scene. May be repeated."},
        {"--ranks", &bench_.ranks, "The ranks of each run (1)."},
        {"--launcher", &launcher_,
         "What starts a run when the number of ranks follows it (mpirun -n)."},
        overwrite_argument(overwrite_, "the runs that are there, in place of keeping them")};
  }

  ExitStatus run(const Comm& comm) override {
    refuse_launcher(comm, "give --ranks");
    if (bench_.most_levels < 1 || bench_.most_levels > 8)
      throw Refusal("--levels: give a number from 1 to 8");
    if (bench_.ranks < 1) throw Refusal("--ranks: give 1 or more");
    Words presets;
    for (const FabricPreset& preset : fabric_presets()) presets.push_back(preset.name);
    for (std::string& name : garments_) name = chosen_word(name, "--garment", bench_.garments);
    for (std::string& name : fabrics_) name = chosen_word(name, "--fabric", presets);
    if (!garments_.empty()) bench_.garments = garments_;
    if (!fabrics_.empty()) bench_.fabrics = fabrics_;

    catch_stop_signals();
    OutputFolder output(comm, folder_, "garments", overwrite_ ? IfThere::replace : IfThere::keep);
    Value no_keys;
    on_root(comm, [&] { bench_.launcher = read_launcher(Setting(no_keys), launcher_); });
    output.begin();
    on_root(comm, [&] { make_garment_bench(bench_, output); });
    fmt::print("Score a method with: weft bench wrinkles {} -o FOLDER\n", printable(folder_));
    return ExitStatus::done;
  }

 private:
  GarmentBench bench_;
  Words garments_, fabrics_;
  std::string folder_, launcher_;
  bool overwrite_ = false;
};

class BenchWrinkles final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"BENCHMARK", &benchmark_, "A folder from 'weft bench garments'.", true},
        {"-o,--output", &folder_, "Gets scores.md, scores.csv, and a report on each case.", true},
        {"--method", &entries_.methods,
         "A method of 'weft wrinkle' (all, unless another kind of entry is given). May be "
         "repeated."},
        {"--frames", &entries_.folders,
         "A folder with a series for each case, under the case's name. May be repeated."},
        {"--class", &entries_.classes, "A Python method, as FILE:CLASS. May be repeated."},
        {"--command", &entries_.commands,
         "A command that gets a coarse npz file and a folder for its frames. May be repeated."},
        {"--every", &entries_.every, "Scores one test frame in this many (3)."},
        overwrite_argument(overwrite_, "earlier scores in the folder")};
  }

  ExitStatus run(const Comm& comm) override {
    refuse_launcher(comm, "on one machine");
    if (entries_.every < 1) throw Refusal("--every: give 1 or more");
    const Words known = plugin_names(Augmenter::kind);
    for (std::string& name : entries_.methods) name = chosen_word(name, "--method", known);
    for (const std::string& given : entries_.classes) {
      if (given.find(':') == std::string::npos)
        throw Refusal("--class: '" + printable(given) + "' names no class; write FILE:CLASS");
    }
    if (entries_.methods.empty() && entries_.folders.empty() && entries_.classes.empty() &&
        entries_.commands.empty())
      entries_.methods = known;

    catch_stop_signals();
    OutputFolder output(comm, folder_, "wrinkle scores", replace_if(overwrite_));
    output.reserve({"scores.md", "scores.csv"});
    std::vector<GarmentCase> cases;
    on_root(comm, [&] { cases = garment_cases(benchmark_); });
    output.begin();
    on_root(comm, [&] {
      const TextTable table = score_on_garments(cases, entries_, output);
      output.write("scores.md", table.markdown());
      output.write("scores.csv", table.csv());
      fmt::print("\n{}\nErrors are over those of subdivide, and costs over the reference's.\n",
                 table.markdown());
    });
    return ExitStatus::done;
  }

 private:
  WrinkleEntries entries_;
  std::string benchmark_, folder_;
  bool overwrite_ = false;
};

const CommandRegistration<BenchGarments> bench_garments_command{
    "bench garments",
    "Makes the benchmark of wrinkles: coarse and dense runs of garments in motion."};
const CommandRegistration<BenchWrinkles> bench_wrinkles_command{
    "bench wrinkles", "Scores wrinkle methods on that benchmark."};

}  // namespace
}  // namespace weft
