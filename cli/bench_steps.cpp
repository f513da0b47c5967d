#include <fmt/format.h>

#include "cli/method_choice.hpp"
#include "framework/core/cpu_clock.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/series/run_files.hpp"

namespace weft {
namespace {

struct IterationCount final : Observer {
  void on_step(const StepReport& report) override {
    newton += report.iterations;
    solver += report.solver_iterations;
  }

  std::int64_t newton = 0, solver = 0;
};

class BenchSteps final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"RUN", &runs_,
             "Run directories. Their checkpoints are the states, and stay as they are.", true},
            {"--steps", &steps_, "How many steps to take from each (1)."},
            {"--set", &overrides_, "Changes a key, as for 'weft branch'. May be repeated."},
            {"--repeat", &repeats_, "The fastest of this many tries counts (3)."},
            {"--json", &json_, "Prints JSON in place of a table."}};
  }

  ExitStatus run(const Comm& comm) override {
    if (steps_ < 1) throw Refusal("--steps: give 1 or more");
    if (repeats_ < 1) throw Refusal("--repeat: give 1 or more");
    on_root(comm, [&] {
      for (const std::string& run : runs_) {
        if (std::error_code error; !is_regular_file(checkpoint_of(run), error))
          throw InputError(checkpoint_of(run).string() +
                           ": there is no such checkpoint; name a run directory");
      }
    });
    Json results;
    for (const std::string& run : runs_) {
      Json& best = results[run] = time_steps(comm, run);
      for (int repeat = 1; repeat < repeats_; ++repeat) {
        if (const Json next = time_steps(comm, run); next["wall_seconds"] < best["wall_seconds"])
          best = next;
      }
    }
    if (comm.is_root()) json_ ? fmt::print("{}", to_text(results)) : print_methods(results, "run");
    return ExitStatus::done;
  }

 private:
  static std::filesystem::path checkpoint_of(const std::string& run) {
    return std::filesystem::path(run) / checkpoint_file;
  }

  Json time_steps(const Comm& comm, const std::string& run) const {
    const std::unique_ptr<Simulation> simulation =
        read_checkpoint(comm, checkpoint_of(run), overrides_, nullptr, Continuation::branched);
    IterationCount count;
    comm.barrier();
    const Traffic before = comm.traffic();
    const CpuClock cpu_clock;
    const Profile clock;
    for (int step = 0; step < steps_; ++step) simulation->step(std::array<Observer*, 1>{&count});
    const std::int64_t reductions = (comm.traffic() - before).collectives;
    return {{"cpu_seconds", comm.sum(cpu_clock.elapsed())},
            {"wall_seconds", comm.max(clock.elapsed())},
            {"iterations", count.newton},
            {"solver_iterations", count.solver},
            {"reductions", reductions}};
  }

  std::vector<std::string> runs_, overrides_;
  int steps_ = 1, repeats_ = 3;
  bool json_ = false;
};

const CommandRegistration<BenchSteps> bench_steps_command{
    "bench steps", "Times single steps from saved states, which tests an idea in seconds."};

}  // namespace
}  // namespace weft
