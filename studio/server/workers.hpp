#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "io/json.hpp"
#include "io/process.hpp"

namespace weft {

// The server reads no run and simulates nothing itself, so that no damaged file and no failed
// simulation can end it. All functions here may be called from any thread.

/// The words that start a worker, after which comes its role.
using WorkerCommand = std::vector<std::string>;

/// Puts questions to a process that runs `answer_questions`, and starts it again if it has died.
class ReaderLink {
 public:
  explicit ReaderLink(WorkerCommand command) : command_(std::move(command)) {}
  ~ReaderLink();
  ReaderLink(const ReaderLink&) = delete;
  ReaderLink& operator=(const ReaderLink&) = delete;

  /// Returns the bytes of the answer. Throws `RunError`.
  std::string ask(const Json& question);

 private:
  WorkerCommand command_;
  std::mutex guard_;
  std::optional<Process> process_;
};

/// Passes commands to `run_engine`, and keeps the latest of each kind of message that it sends.
class EngineLink {
 public:
  /// The engine is at the other end of `socket`. If that is negative, it is a process that is
  /// started for the first command, and again whenever it has died.
  EngineLink(WorkerCommand command, int socket);
  ~EngineLink();
  EngineLink(const EngineLink&) = delete;
  EngineLink& operator=(const EngineLink&) = delete;

  void send(const Json& command);

  /// Waits some seconds for messages that are newer than number `seen`. It returns a message with
  /// the newest `number`, and then those. A slow page so skips frames, and never falls behind.
  std::string news(std::int64_t seen);
  /// Ends those waits, for good.
  void stop_waiting();

 private:
  void listen();
  void keep(const std::string& kind, std::string bytes);
  void close();

  WorkerCommand command_;
  std::mutex sending_, guard_;
  std::condition_variable arrival_;
  std::optional<Process> process_;
  int socket_;
  std::thread listener_;
  std::atomic<bool> has_died_ = false;
  /// By kind, each with its number.
  std::map<std::string, std::pair<std::int64_t, std::string>> latest_;
  std::int64_t count_ = 0;
  bool is_stopping_ = false;
};

}  // namespace weft
