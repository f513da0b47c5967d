#include <fmt/format.h>

#include "analysis/conformance/conformance.hpp"
#include "cli/command.hpp"

namespace weft {
namespace {

class PluginTest final : public Command {
 public:
  std::vector<Argument> arguments() override {
    return {{"NAME", &names_, "Plugins, or kinds of plugin. Without any, all are tested."},
            {"-o,--output", &folder_,
             "Gets the smallest input that fails each check (runs/plugin-test)."}};
  }

  ExitStatus run(const Comm& comm) override {
    require_known_names();
    int failed = 0, passed = 0;
    for (const auto& [kind, entries] : plugins()) {
      for (const auto& [name, entry] : entries) {
        if (!names_.empty() &&
            std::ranges::count(names_, kind) + std::ranges::count(names_, name) == 0)
          continue;
        ++(test({comm, kind, name, folder_}) ? passed : failed);
      }
    }
    if (comm.is_root())
      fmt::print("{} pass and {} fail, on {} {}.\n", passed, failed, comm.size(),
                 comm.size() > 1 ? "ranks" : "rank; try three as well");
    return failed > 0 ? ExitStatus::failed : ExitStatus::done;
  }

 private:
  void require_known_names() {
    Words known;
    for (const auto& [kind, entries] : plugins()) {
      known.push_back(kind);
      for (const auto& [name, entry] : entries) known.push_back(name);
    }
    for (std::string& name : names_) {
      name = lower_case(name);
      if (std::ranges::count(known, name) == 0)
        throw Refusal(fmt::format("there is no plugin '{}'; load its library with --plugin, or {}",
                                  printable(name), suggestion(name, known)));
    }
  }

  static bool test(const Subject& subject) {
    const auto say = [&](const std::string& line) {
      if (subject.comm.is_root()) fmt::print("{}\n", line);
      std::fflush(stdout);
    };
    say(subject.kind + " " + subject.name);
    bool passes = true;
    for (const ConformanceCheck& check : checks_for(subject)) {
      const std::string failure = failure_of(check, subject);
      say(failure.empty() ? "  pass  " + check.promise
                          : "  FAIL  " + check.promise + ": " + failure);
      passes &= failure.empty();
    }
    return passes;
  }

  std::vector<std::string> names_;
  std::string folder_ = "runs/plugin-test";
};

const CommandRegistration<PluginTest> plugin_test_command{
    "plugin test", "Checks that plugins do what their kind must."};

}  // namespace
}  // namespace weft
