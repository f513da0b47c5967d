#include "analysis/validate/validate.hpp"

#include <fmt/format.h>

#include "analysis/validate/trial.hpp"
#include "cli/command.hpp"
#include "io/run/run_directory.hpp"

namespace weft {
namespace {

class Validate final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"CASE", &cases_, "All by default: " + alternatives(known()) + "."},
            {"-o,--output", &folder_, "Gets a folder for each case, in place of any earlier one.",
             true},
            {"--quick", &quick_, "Small sizes and few settings."}};
  }

  ExitStatus run(const Comm& comm) override {
    if (cases_.empty()) cases_ = known();
    for (std::string& name : cases_) {
      name = lower_case(name);
      if (validation_cases().contains(name)) continue;
      throw Refusal(
          fmt::format("there is no case '{}'; {}", printable(name), suggestion(name, known())));
    }
    check_run_directory(comm, folder_, true);
    std::size_t passed = 0;
    for (const std::string& name : cases_) passed += validate(comm, name, folder_, quick_) ? 1 : 0;
    if (comm.is_root())
      fmt::print("{} of {} cases pass. Tables, plots and runs are in {}.\n", passed, cases_.size(),
                 folder_);
    return passed == cases_.size() ? ExitStatus::done : ExitStatus::failed;
  }

 private:
  static Words known() {
    Words names;
    for (const auto& [name, entry] : validation_cases()) names.push_back(name);
    return names;
  }

  Words cases_;
  std::string folder_;
  bool quick_ = false;
};

const CommandRegistration<Validate> entry{
    "validate", "Runs published tests, and prints ours, the reference and the error."};

}  // namespace
}  // namespace weft
