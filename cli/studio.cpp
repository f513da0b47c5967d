#include "studio/studio.hpp"

#include <limits>

#include "cli/command.hpp"

namespace weft {
namespace {

class Studio final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"PATH", &options_.opened, "A scene, a run or a pattern to open."},
            {"--port", &port_, "0 takes a free one (8642, or a free one if that is in use)."},
            {"--no-browser", &keeps_browser_shut_, "Only prints the address."}};
  }

  ExitStatus run(const Comm& comm) override {
    if (port_ != not_given && (port_ < 0 || port_ > 65535))
      throw Refusal("--port: give a number from 0 to 65535");
    if (port_ != not_given) options_.port = port_;
    options_.opens_browser = !keeps_browser_shut_;
    run_studio(comm, options_);
    return ExitStatus::done;
  }

 private:
  static constexpr int not_given = std::numeric_limits<int>::min();

  StudioOptions options_;
  int port_ = not_given;
  bool keeps_browser_shut_ = false;
};

const CommandRegistration<Studio> studio_command{
    "studio", "Serves a web page for viewing runs, playing with scenes and designing garments."};

}  // namespace
}  // namespace weft
