#include <fmt/format.h>

#include "analysis/wrinkle/wrinkle_run.hpp"
#include "cli/command.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

class Wrinkle final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"SERIES", &job_.series, series_help, true},
            {"--method", &job_.method, "One of those that 'weft list wrinkle' prints.", true},
            {"-o,--output", &job_.folder, "The run directory.", true},
            {"--rest", &job_.rest,
             "A mesh of the rest shape or bind pose (the series' own, or else the first frame)."},
            {"--body", &job_.body,
             "A mesh or a series that wrinkles stay out of (the series' obstacles)."},
            {"--set", &job_.overrides,
             "Changes a parameter of the method, or fabric, clearance, held or patterns. May be "
             "repeated."},
            {"--frame-rate", &job_.frame_rate, "For frames without times, in Hz (25)."},
            overwrite_argument(job_.overwrite, "a run that is in the directory"),
            {"-q,--quiet", &quiet_, "Prints errors only."}};
  }

  ExitStatus run(const Comm& comm) override {
    catch_stop_signals();
    show_phase_progress(!quiet_);
    const std::string summary = add_wrinkles(comm, job_);
    if (comm.is_root() && !quiet_) fmt::print("{}\n", summary);
    return ExitStatus::done;
  }

 private:
  WrinkleJob job_;
  bool quiet_ = false;
};

const CommandRegistration<Wrinkle> wrinkle_command{"wrinkle",
                                                   "Adds wrinkles to a coarse animation."};

}  // namespace
}  // namespace weft
