#include "studio/server/workers.hpp"

#include <sys/socket.h>

#include <chrono>
#include <csignal>

#include "framework/core/error.hpp"
#include "studio/wire/message.hpp"

namespace weft {
namespace {

constexpr timeval reader_patience{120, 0};
constexpr std::chrono::seconds longest_poll{10};

void start_worker(std::optional<Process>& process, WorkerCommand words, const char* role) {
  words.insert(words.begin() + 1, role);
  process.emplace(words, "build or install weft again", "", Process::Environment::alone);
}

void end_worker(std::optional<Process>& process) {
  if (process) process->send(SIGKILL);
  process.reset();
}

}  // namespace

ReaderLink::~ReaderLink() { end_worker(process_); }

std::string ReaderLink::ask(const Json& question) {
  const std::lock_guard lock(guard_);
  if (process_ && process_->wait_for(0)) process_.reset();
  if (!process_) {
    start_worker(process_, command_, "reader");
    setsockopt(process_->socket(), SOL_SOCKET, SO_RCVTIMEO, &reader_patience,
               sizeof reader_patience);
  }
  send_message(process_->socket(), Message(question).bytes());
  if (std::optional<std::string> answer = receive_message(process_->socket()))
    return std::move(*answer);
  end_worker(process_);
  throw RunError(
      "this could not be read, and may be damaged or too large; copy it again, or open something "
      "else");
}

EngineLink::EngineLink(WorkerCommand command, int socket)
    : command_(std::move(command)), socket_(socket) {
  if (socket_ >= 0) listener_ = std::thread([this] { listen(); });
}

EngineLink::~EngineLink() { close(); }

void EngineLink::close() {
  if (socket_ >= 0) shutdown(socket_, SHUT_RDWR);
  if (listener_.joinable()) listener_.join();
  end_worker(process_);
  socket_ = -1;
}

void EngineLink::send(const Json& command) {
  const std::lock_guard lock(sending_);
  if (has_died_) {
    close();
    has_died_ = false;
  }
  if (socket_ < 0) {
    start_worker(process_, command_, "engine");
    socket_ = process_->socket();
    listener_ = std::thread([this] { listen(); });
  }
  send_message(socket_, Message(command).bytes());
}

void EngineLink::listen() {
  Json status = Json::object();
  while (std::optional<std::string> bytes = receive_message(socket_)) {
    const Json header = header_of(*bytes);
    if (header.at("kind") == "status") status = header;
    keep(header.at("kind"), std::move(*bytes));
  }
  has_died_ = true;
  status.erase("arrays");
  status.update({{"kind", "status"}, {"phase", "crashed"}});
  keep("status", Message(status).bytes());
}

void EngineLink::keep(const std::string& kind, std::string bytes) {
  const std::lock_guard lock(guard_);
  latest_[kind] = {++count_, std::move(bytes)};
  arrival_.notify_all();
}

std::string EngineLink::news(std::int64_t seen) {
  std::unique_lock lock(guard_);
  arrival_.wait_for(lock, longest_poll, [&] { return count_ != seen || is_stopping_; });
  std::string bytes = Message({{"kind", "news"}, {"number", count_}}).bytes();
  for (const char* kind : {"shape", "frame", "status"}) {
    if (const auto found = latest_.find(kind); found != latest_.end() && found->second.first > seen)
      bytes += found->second.second;
  }
  return bytes;
}

void EngineLink::stop_waiting() {
  const std::lock_guard lock(guard_);
  is_stopping_ = true;
  arrival_.notify_all();
}

}  // namespace weft
