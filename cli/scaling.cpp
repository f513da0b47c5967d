#include "analysis/runs/scaling.hpp"

#include <fmt/format.h>

#include "analysis/resources.hpp"
#include "cli/command.hpp"
#include "io/files.hpp"
#include "io/run/run_directory.hpp"

namespace weft {
namespace {

class Scaling final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"RUN", &runs_,
             "Run directories: one scene on several rank counts, or a scene that grows with them.",
             true},
            {"-o,--output", &folder_,
             "The folder for scaling.csv, phases.csv and scaling.png (runs/scaling)."}};
  }

  ExitStatus run(const Comm& comm) override {
    check_run_directory(comm, folder_, true);
    on_root(comm, [&] {
      const std::vector<RunCost> runs = read_costs(runs_);
      const std::filesystem::path folder = folder_;
      create_directories(folder);
      write_file(folder / "scaling.csv", runs_csv(runs));
      write_file(folder / "phases.csv", phases_csv(runs));
      fmt::print("{}", scaling_text(runs));
      plot("plot_scaling.py", {folder});
      fmt::print("\nWrote {}.\n", folder_);
    });
    return ExitStatus::done;
  }

 private:
  std::vector<std::string> runs_;
  std::string folder_ = "runs/scaling";
};

const CommandRegistration<Scaling> entry{
    "scaling", "Compares runs by phase, with imbalance, ghosts, messages and bytes."};

}  // namespace
}  // namespace weft
