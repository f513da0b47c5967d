#include <fmt/core.h>

#include "cli/scene_arguments.hpp"
#include "io/run/progress.hpp"
#include "io/run/run_directory.hpp"
#include "solvers/linear/petsc_options.hpp"

namespace weft {
namespace {

class Run final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {scene_.file_argument(),
            {"-o,--output", &folder_, "The run directory.", true},
            scene_.set_argument(),
            {"--overwrite", &overwrite_, "Replaces a run that is in the directory."},
            {"-q,--quiet", &quiet_, "Prints errors only."}};
  }
  bool pass_through(const std::vector<std::string>& words) override {
    set_petsc_options(words);
    return true;
  }

  ExitStatus run(const Comm& comm) override {
    Scene scene = scene_.read(comm);
    check_run_directory(comm, folder_, overwrite_);
    Simulation simulation(comm, std::move(scene));
    if (quiet_) {
      record_run(simulation, folder_);
    } else {
      Progress progress(simulation);
      record_run(simulation, folder_, std::array<Observer*, 1>{&progress});
    }
    if (!comm.is_root()) return ExitStatus::done;
    for (const std::string& option : unused_petsc_options())
      fmt::print(stderr, "weft: PETSc did not use the option -{}\n", option);
    if (!quiet_)
      fmt::print("Wrote {} frames to {} in {}.\n", simulation.schedule().last_frame() + 1, folder_,
                 duration_text(simulation.profile().elapsed()));
    return ExitStatus::done;
  }

 private:
  SceneArguments scene_;
  std::string folder_;
  bool overwrite_ = false, quiet_ = false;
};

const CommandRegistration<Run> entry{"run",
                                     "Simulates a scene. Words after '--' are options for PETSc."};

}  // namespace
}  // namespace weft
