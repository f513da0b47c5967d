#include "io/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>

#include "framework/core/error.hpp"
#include "framework/core/profile.hpp"

namespace weft {

namespace {

bool is_from_launcher(const std::string& variable) {
  return std::ranges::any_of(std::array{"OMPI_", "PMIX_", "PMI_", "PRTE_", "SLURM_"},
                             [&](const char* start) { return variable.starts_with(start); });
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  for (std::size_t k = 0; k < words.size(); ++k) pointers[k] = words[k].data();
  return pointers;
}

}  // namespace

Process::Process(std::vector<std::string> words, const std::string& remedy, const std::string& log,
                 Environment environment) {
  std::vector<std::string> original = original_environment();
  if (environment == Environment::alone) std::erase_if(original, is_from_launcher);
  const std::vector<char*> arguments = pointers_to(words), variables = pointers_to(original);
  // A socket in place of a pipe, since it can be written without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw RunError(std::strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  if (!log.empty()) {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(),
                                 environment == Environment::present ? environ : variables.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  input_ = ends[1];
  if (error == 0) return;
  close(input_);
  throw RunError("cannot start " + words[0] + " (" + std::strerror(error) + "); " + remedy);
}

bool Process::feed(std::span<const unsigned char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return true;
}

int Process::wait() {
  if (id_ < 0) return status_;
  close(input_);
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = -1;
  return status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

std::optional<int> Process::wait_for(double seconds) {
  for (const Profile clock; id_ >= 0; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    siginfo_t ended{};
    if (waitid(P_PID, id_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) break;
    if (clock.elapsed() >= seconds) return std::nullopt;
  }
  return wait();
}

void Process::send(int signal) const {
  if (id_ >= 0) kill(id_, signal);
}

std::vector<std::string> original_environment() {
  std::vector<std::string> variables;
  std::ifstream file("/proc/self/environ");
  for (std::string variable; std::getline(file, variable, '\0');) variables.push_back(variable);
  return variables;
}

bool is_on_path(const std::string& program) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((folder + "/" + program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

}  // namespace weft
