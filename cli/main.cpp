#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>

#include "cli/command.hpp"
#include "framework/core/text.hpp"

namespace weft {
namespace {

void add_argument(CLI::App& app, const Argument& argument) {
  const auto add = [&]<class T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      return app.add_flag(argument.names, *target, argument.help);
    } else {
      CLI::Option* option = app.add_option(argument.names, *target, argument.help);
      // One value each time, or "--set a=1 scene.toml" would swallow the scene.
      if (argument.names.starts_with('-')) option->allow_extra_args(false);
      return option;
    }
  };
  std::visit(add, argument.target)->required(argument.required);
}

[[noreturn]] void refuse(const std::string& message) {
  throw CollectiveError(ExitStatus::bad_input, message);
}

void check_command_name(const std::string& word) {
  if (word.starts_with('-') || commands().contains(word)) return;
  std::vector<std::string> names;
  for (const auto& [name, entry] : commands()) names.push_back(name);
  refuse(fmt::format("there is no command '{}'; {}", printable(word), suggestion(word, names)));
}

ExitStatus dispatch(const Comm& comm, std::vector<std::string> words) {
  const auto dashes = std::ranges::find(words, "--");
  const std::vector<std::string> passed(dashes == words.end() ? dashes : dashes + 1, words.end());
  words.erase(dashes, words.end());
  if (!words.empty()) check_command_name(words.front());

  CLI::App app("Distributed, intersection-free cloth simulation.", "weft");
  app.set_version_flag("--version", "weft " WEFT_VERSION);
  app.require_subcommand(1);
  std::map<std::string, std::unique_ptr<Command>> instances;
  for (const auto& [name, entry] : commands()) {
    CLI::App& subcommand = *app.add_subcommand(name, entry.summary);
    instances[name] = entry.create();
    for (const Argument& argument : instances[name]->arguments())
      add_argument(subcommand, argument);
  }
  const std::string help = words.empty() || words[0].starts_with('-') ? "" : words[0] + " ";
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::Success& request) {
    if (comm.is_root()) app.exit(request);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    refuse(fmt::format("{}; see 'weft {}--help'", error.what(), help));
  }
  Command& command = *instances[app.get_subcommands().front()->get_name()];
  if (!passed.empty() && !command.pass_through(passed)) {
    refuse(fmt::format("this command takes nothing after '--'; see 'weft {}--help'", help));
  }
  return command.run(comm);
}

/// A rank that unwound alone could hang in a collective destructor, so it stops them all.
[[noreturn]] void abort_all_ranks() {
  try {
    if (std::current_exception()) std::rethrow_exception(std::current_exception());
  } catch (const std::bad_alloc&) {
    std::fputs("weft: out of memory; use more ranks or a coarser mesh\n", stderr);
  } catch (const std::exception& error) {
    fmt::print(stderr, "weft: {}\n", error.what());
  }
  MPI_Abort(MPI_COMM_WORLD, static_cast<int>(ExitStatus::failed));
  std::abort();
}

}  // namespace
}  // namespace weft

// NOLINTNEXTLINE(bugprone-exception-escape): anything else must reach the terminate handler.
int main(int argc, char** argv) {
  const weft::MpiSession session;
  std::set_terminate(weft::abort_all_ranks);
  const weft::Comm comm = weft::Comm::world();
  try {
    return static_cast<int>(weft::dispatch(comm, {argv + 1, argv + argc}));
  } catch (const weft::CollectiveError& error) {
    if (comm.is_root()) fmt::print(stderr, "weft: {}\n", error.what());
    return static_cast<int>(error.status());
  }
}
