#include <fmt/format.h>

#include <set>

#include "analysis/bench/scene_report.hpp"
#include "analysis/resources.hpp"
#include "cli/command.hpp"
#include "io/files.hpp"
#include "io/run/run_directory.hpp"
#include "io/scenes/read_scene.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class BenchScenes final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {
        {"SCENE", &files_, "Scene files. By default, the drape and the stack that come with weft."},
        {"-o,--output", &folder_, "Gets bench.json, and a run for each scene (runs/bench)."},
        {"--set", &options_.overrides, "Changes a key of every scene. May be repeated."},
        {"--repeat", &options_.repeats, "The fastest of this many runs counts (3)."},
        {"--states", &options_.states,
         "From this many states, a step is compared with a far tighter one (5)."},
        {"--no-blender", &without_blender_,
         "Leaves out Blender, which is otherwise timed too if it is installed."},
        {"--overwrite", &overwrite_, "Replaces runs that no benchmark made."},
        {"--json", &json_, "Prints JSON in place of text."}};
  }

  ExitStatus run(const Comm& comm) override {
    if (files_.empty()) files_ = {resource("configs/drape.toml"), resource("configs/stack.toml")};
    options_.with_blender = !without_blender_;
    check_input(comm);
    std::vector<SceneBench> benches;
    for (const std::string& file : files_) {
      write_record(comm, benches);
      benches.push_back(bench_scene(comm, file, folder_of(file), options_));
      if (comm.is_root() && !json_) fmt::print("{}", report_text(benches.back()));
      std::fflush(stdout);
    }
    write_record(comm, benches);
    if (comm.is_root() && json_) fmt::print("{}", report_json(benches, comm.size()));
    return ExitStatus::done;
  }

 private:
  fs::path folder_of(const fs::path& file) const { return folder_ / file.stem(); }
  fs::path record() const { return fs::path(folder_) / "bench.json"; }

  /// All of it, before the first of the long runs.
  void check_input(const Comm& comm) const {
    if (options_.repeats < 1) throw Refusal("--repeat: give 1 or more");
    if (options_.states < 0 || options_.states > 1000)
      throw Refusal("--states: give a number from 0 to 1000");
    check_run_directory(comm, folder_, true);
    std::error_code error;
    const bool is_ours = comm.any(exists(record(), error));
    std::set<fs::path> folders;
    for (const std::string& file : files_) {
      read_scene(comm, file, options_.overrides);
      if (!folders.insert(folder_of(file)).second)
        throw Refusal(file + ": an earlier scene has the same name; rename one");
      check_run_directory(comm, folder_of(file), overwrite_ || is_ours);
    }
  }

  void write_record(const Comm& comm, std::span<const SceneBench> benches) const {
    on_root(comm, [&] {
      fs::create_directories(folder_);
      write_file(record(), report_json(benches, comm.size()));
    });
  }

  std::vector<std::string> files_;
  std::string folder_ = "runs/bench";
  BenchOptions options_;
  bool without_blender_ = false, overwrite_ = false, json_ = false;
};

const CommandRegistration<BenchScenes> entry{
    "bench scenes",
    "Times whole scenes, with their memory and their accuracy, and Blender beside them."};

}  // namespace
}  // namespace weft
