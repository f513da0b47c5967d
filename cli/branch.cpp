#include <fmt/format.h>

#include <filesystem>

#include "cli/running_command.hpp"
#include "io/series/run_files.hpp"

namespace weft {
namespace {

class Branch final : public RunningCommand {
 public:
  std::vector<Argument> arguments() override {
    return {{"DIR", &source_, "A run directory, which is left as it is.", true},
            {"-o,--output", &folder_, "The new run directory.", true},
            {"--set", &overrides_,
             "Changes a key from here on, such as cloth.0.fabric=denim or time.duration=4. May be "
             "repeated."},
            overwrite_argument(overwrite_, "a run that is in the new directory"),
            quiet_argument()};
  }

  ExitStatus run(const Comm& comm) override {
    attend();
    RunFolder output(comm, folder_, replace_if(overwrite_));
    const std::filesystem::path checkpoint = std::filesystem::path(source_) / checkpoint_file;
    on_root(comm, [&] {
      if (std::error_code error; !is_regular_file(checkpoint, error))
        throw InputError(checkpoint.string() +
                         ": there is no such checkpoint; name a run directory");
      note_input(checkpoint);
    });
    Session session(comm, checkpoint, overrides_, Continuation::branched);
    const Simulation& simulation = session.simulation();
    if (simulation.steps_taken() >= simulation.schedule().step_count())
      throw Refusal(
          fmt::format("{}: this run has reached its end at {:.6g} s; add --set "
                      "time.duration=SECONDS with a later time",
                      source_, simulation.state().time));
    return show(simulation, folder_, [&](std::span<Observer* const> observers) {
      session.run(output, observers, started);
    });
  }

 private:
  std::string source_, folder_;
  std::vector<std::string> overrides_;
  bool overwrite_ = false;
};

const CommandRegistration<Branch> branch_command{
    "branch",
    "Goes on from a run's checkpoint in a new folder, with another fabric, friction or wind."};

}  // namespace
}  // namespace weft
