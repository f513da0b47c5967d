#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weft {

/// Another program, started without a shell, so that its arguments stay plain text.
class Process {
 public:
  /// Which environment it gets. Another MPI program needs the one that this process began with.
  /// `alone` is that without what a launcher has added, for one that is no part of this job.
  enum class Environment { present, original, alone };

  /// Looks for the first word on the PATH. Throws `RunError`, with the `remedy`, if it cannot
  /// start. All that it prints goes to the file `log`, if one is named.
  Process(std::vector<std::string> words, const std::string& remedy, const std::string& log = "",
          Environment environment = Environment::present);
  ~Process() { wait(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Writes to its standard input. False if it has stopped reading.
  bool feed(std::span<const unsigned char> bytes) const;
  /// Its standard input is a socket, and this is the other end. The program may answer through it.
  int socket() const { return input_; }
  /// Closes its input, and returns its exit status, or 1 if a signal ended it.
  int wait();
  /// Like `wait`, but returns nothing if the program is still running after some seconds.
  std::optional<int> wait_for(double seconds);
  void send(int signal) const;

 private:
  pid_t id_ = -1;
  int input_ = -1, status_ = 1;
};

/// Returns the environment that this process began with, as entries "NAME=value".
std::vector<std::string> original_environment();

bool is_on_path(const std::string& program);

}  // namespace weft
