#include "framework/parallel/long_phase.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <utility>

namespace weft {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds first_wait{2}, longest_wait{60};

std::atomic<int> received = 0;
thread_local const LongPhase* innermost = nullptr;
/// How many calls of `until_stopped` are under way.
thread_local int abandonable_depth = 0;

/// Unwinds one rank's local work as far as `until_stopped`. It is no `std::exception`, so that
/// handlers which add a file's name to a message let it pass.
struct Abandoned {};

struct Display {
  bool is_on = false;
  Clock::time_point last_line;
  Seconds wait = first_wait;
  std::function<void(const std::string&)> listener;
};

Display& display() {
  static Display only;
  return only;
}

const char* name_of(int signal) {
  if (signal == 0) return nullptr;
  if (signal == SIGINT) return "SIGINT";
  return signal == SIGTERM ? "SIGTERM" : "SIGUSR1";
}

void throw_if_stopped(int signal, std::string_view activity) {
  if (signal != 0) throw Stopped(fmt::format("stopped by {} while {}", name_of(signal), activity));
}

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGTERM, SIGUSR1, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = note_stop_signal;
    action.sa_flags = static_cast<int>(signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

const char* stop_signal() { return name_of(received); }

void note_stop_signal(int signal) { received = signal; }

void stop_if_asked(const Comm& comm, std::string_view activity) {
  LongPhase::show_if_due();
  throw_if_stopped(comm.max(received.load()), activity);
}

void stop_if_asked(const Comm& comm) {
  if (innermost != nullptr) stop_if_asked(comm, innermost->outermost_activity());
}

void stop_or_max_each(const Comm& comm, std::span<double> values) {
  LongPhase::show_if_due();
  std::vector<double> all(values.begin(), values.end());
  all.push_back(received);
  comm.max_each(all);
  std::ranges::copy(std::span(all).first(values.size()), values.begin());
  if (innermost != nullptr)
    throw_if_stopped(static_cast<int>(all.back()), innermost->outermost_activity());
}

bool should_abandon() {
  LongPhase::show_if_due();
  return innermost != nullptr && received != 0;
}

void abandon_if_asked() {
  if (should_abandon() && abandonable_depth > 0) throw Abandoned{};
}

void until_stopped(const std::function<void()>& local_work) {
  struct Depth {
    Depth() { ++abandonable_depth; }
    ~Depth() { --abandonable_depth; }
  } const depth;
  try {
    local_work();
  } catch (const Abandoned&) {
    return;
  }
}

void stoppably(const Comm& comm, std::string_view activity,
               const std::function<void()>& local_work) {
  const LongPhase phase(activity);
  collectively(comm, [&] { until_stopped(local_work); });
  stop_if_asked(comm);
}

void show_phase_progress(bool is_shown) {
  display().is_on = is_shown && (!MpiSession::is_started() || Comm::world().is_root());
  display().wait = first_wait;
}

void send_phase_progress_to(std::function<void(const std::string&)> listener) {
  display().listener = std::move(listener);
}

LongPhase::LongPhase(std::string_view activity, std::function<std::string()> status)
    : activity_(activity), status_(std::move(status)), outer_(std::exchange(innermost, this)) {}

LongPhase::~LongPhase() { innermost = outer_; }

std::string LongPhase::description() const {
  const std::string status = status_ ? status_() : "";
  return fmt::format("{}{}{}", outer_ != nullptr ? outer_->description() + ", " : "", activity_,
                     status.empty() ? "" : " (" + status + ")");
}

void LongPhase::show_if_due() {
  Display& shown = display();
  if (!shown.is_on || innermost == nullptr) return;
  const Clock::time_point now = Clock::now();
  const Seconds age = now - innermost->outermost().began_;
  if (age < first_wait || now - shown.last_line < shown.wait) return;
  shown.last_line = now;
  const std::string line =
      fmt::format("{}: {:.0f} s so far", innermost->description(), age.count());
  if (shown.listener) return shown.listener(line);
  fmt::print(stderr, "{}\n", line);
  // The standard error may be a job's log, which a long run must not flood.
  shown.wait = std::min(1.25 * shown.wait, longest_wait);
}

}  // namespace weft
