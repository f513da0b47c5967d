#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

#include "framework/parallel/comm.hpp"
#include "io/json.hpp"

namespace weft {

/// Brings the page's commands to all ranks. A thread of the first rank listens, and stops the work
/// that is under way when a command comes that replaces it.
class Inbox {
 public:
  /// Only the first rank's socket is used.
  Inbox(Comm comm, int socket);
  ~Inbox();
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;

  /// Collective. Returns the next command, or null if none comes within the first rank's `seconds`.
  /// Once the socket has closed, the command is "quit".
  Json next(double seconds);

 private:
  void listen(int socket);
  std::string take(double seconds);

  Comm comm_;
  std::mutex guard_;
  std::condition_variable arrival_;
  std::deque<Json> commands_;
  std::thread listener_;
};

}  // namespace weft
