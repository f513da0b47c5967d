#include "studio/engine/inbox.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>

#include "framework/parallel/long_phase.hpp"
#include "studio/wire/message.hpp"

namespace weft {
namespace {

bool interrupts(const Json& command) {
  const Json& type = command.at("type");
  return type == "load" || type == "pause" || type == "quit";
}

/// MPI's own waits keep a core busy, and the studio is idle for most of the time.
void doze_until_all_come(const Comm& comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm.handle(), &request);
  std::chrono::microseconds pause{10};
  for (int is_over = 0; MPI_Test(&request, &is_over, MPI_STATUS_IGNORE), is_over == 0;) {
    std::this_thread::sleep_for(pause);
    pause = std::min(2 * pause, std::chrono::microseconds(4000));
  }
}

}  // namespace

Inbox::Inbox(Comm comm, int socket) : comm_(std::move(comm)) {
  if (comm_.is_root()) listener_ = std::thread([this, socket] { listen(socket); });
}

Inbox::~Inbox() {
  if (listener_.joinable()) listener_.join();
}

void Inbox::listen(int socket) {
  for (bool is_open = true; is_open;) {
    const std::optional<std::string> bytes = receive_message(socket);
    Json command = bytes ? header_of(*bytes) : Json{{"type", "quit"}};
    is_open = bytes.has_value();
    const std::lock_guard lock(guard_);
    // Only the pointer's latest place matters.
    if (command.at("type") == "move" && !commands_.empty() && commands_.back().at("type") == "move")
      commands_.pop_back();
    if (interrupts(command)) note_stop_signal(SIGUSR1);
    commands_.push_back(std::move(command));
    arrival_.notify_one();
  }
}

std::string Inbox::take(double seconds) {
  std::unique_lock lock(guard_);
  if (!arrival_.wait_for(lock, std::chrono::duration<double>(seconds),
                         [&] { return !commands_.empty(); }))
    return "null";
  std::string text = compact(commands_.front());
  commands_.pop_front();
  if (std::ranges::none_of(commands_, interrupts)) note_stop_signal(0);
  return text;
}

Json Inbox::next(double seconds) {
  const std::string text = comm_.is_root() ? take(seconds) : "";
  if (comm_.size() > 1) doze_until_all_come(comm_);
  return Json::parse(comm_.broadcast(text));
}

}  // namespace weft
