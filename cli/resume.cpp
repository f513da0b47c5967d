#include <fmt/format.h>

#include "cli/running_command.hpp"
#include "io/run/run_directory.hpp"

namespace weft {
namespace {

class Resume final : public RunningCommand {
 public:
  std::vector<Argument> arguments() override {
    return {{"DIR", &folder_, "A run directory.", true},
            {"--set", &overrides_,
             "Changes a key of the scene from here on, such as time.duration=2. May be repeated."},
            quiet_argument()};
  }

  ExitStatus run(const Comm& comm) override {
    attend();
    ResumedRun run(comm, folder_, overrides_);
    if (comm.is_root() && run.has_lost_frames())
      fmt::print(stderr, "weft: {} has no frames, so a new series begins after {:.6g} s\n", folder_,
                 run.simulation().state().time);
    return show(run.simulation(), folder_,
                [&](std::span<Observer* const> observers) { run.go_on(observers); });
  }

 private:
  std::string folder_;
  std::vector<std::string> overrides_;
};

const CommandRegistration<Resume> entry{
    "resume", "Goes on from a run's last checkpoint, on any number of ranks."};

}  // namespace
}  // namespace weft
