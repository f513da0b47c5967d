#include "analysis/study/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

#include "framework/core/text.hpp"
#include "io/process.hpp"

namespace weft {
namespace {

const Words launchers{"mpirun", "mpiexec", "srun"};
const Words counts{"-n", "-np", "--n", "--np", "--ntasks"};
const Words flags{
    "--oversubscribe", "--use-hwthread-cpus", "--allow-run-as-root", "--exclusive", "--exact",
    "--overlap"};
const Words placing_options{"--bind-to",       "--map-by",      "--rank-by", "--mpi",
                            "--cpu-bind",      "--nodes",       "-N",        "--ntasks-per-node",
                            "--cpus-per-task", "--partition",   "-p",        "--time",
                            "--mem",           "--mem-per-cpu", "--account", "--distribution"};

bool is_among(const Words& known, const std::string& word) {
  return std::ranges::find(known, word) != known.end();
}

/// A lone colon would begin a second program's command.
bool is_plain_value(const std::string& word) {
  const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
  return !word.empty() && is_alphanumeric(word[0]) && std::ranges::all_of(word, [&](char c) {
    return is_alphanumeric(c) || std::string_view("_-:,=").find(c) != std::string_view::npos;
  });
}

bool only_starts_weft(const Words& words) {
  if (words.size() < 2 || !is_among(launchers, words.front()) || !is_among(counts, words.back()))
    return false;
  for (std::size_t k = 1; k + 1 < words.size(); ++k) {
    if (is_among(flags, words[k])) continue;
    const std::size_t equals = words[k].find('=');
    if (!is_among(placing_options, words[k].substr(0, equals))) return false;
    if (!is_plain_value(equals == std::string::npos ? words[++k] : words[k].substr(equals + 1)))
      return false;
  }
  return true;
}

Words split(const std::string& command) {
  Words words;
  std::istringstream stream(command);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

std::string join(const Words& words) {
  std::ostringstream command;
  for (const std::string& word : words) {
    if (&word != &words.front()) command << ' ';
    split(word) == Words{word} ? command << word : command << std::quoted(word);
  }
  return command.str();
}

}  // namespace

void refuse_launcher(const Comm& comm, const std::string& remedy) {
  const auto is_launchers = [](const std::string& variable) {
    return variable.starts_with("PMIX_RANK=") || variable.starts_with("PMI_RANK=");
  };
  if (comm.size() > 1 || std::ranges::any_of(original_environment(), is_launchers))
    throw Refusal("this command starts its own runs; run it without mpirun or srun, and " + remedy);
}

Words read_launcher(const Setting& root, const std::string& chosen) {
  if (Words words = split(chosen); !words.empty()) return words;
  const Setting setting = root.get("launcher", Words{"mpirun", "-n"});
  Words words;
  for (const Setting& word : setting.one_or_many()) words.push_back(word.text());
  if (words.empty()) setting.fail("this list is empty; add a command, or remove it");
  if (!only_starts_weft(words))
    setting.fail(fmt::format(
        "a study file may only start {}, with options that place the ranks, and -n last; if you "
        "trust this command, add --launcher {}",
        alternatives(launchers), shell_word(join(words))));
  return words;
}

}  // namespace weft
