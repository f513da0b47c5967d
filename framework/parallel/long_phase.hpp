#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "framework/parallel/comm.hpp"

namespace weft {

// Work that may take more than a second or two shows its progress and stops on a signal. It does so
// only while a `LongPhase` is alive, so that a run which has been stopped can still use the same
// code to write its results. A signal sets a flag on the rank that gets it, and nothing more. Loops
// that all ranks run in step call `stop_if_asked`. A loop that does not communicate calls
// `should_abandon` or `abandon_if_asked`, and `stop_if_asked` must then come before its unfinished
// result is used.

/// Work was given up because a rank got a stop signal. Every rank throws it together.
class Stopped : public CollectiveError {
 public:
  explicit Stopped(const std::string& message) : CollectiveError(ExitStatus::resumable, message) {}
};

/// From now on SIGTERM, SIGUSR1 and SIGINT ask the work to stop in good order, and no longer end
/// the process. A second SIGINT still does.
void catch_stop_signals();

/// The name of the last such signal that this process got, or null.
const char* stop_signal();

/// Records one of those signals as if it had been caught; 0 withdraws it. A program with signal
/// handlers of its own may call this from them.
void note_stop_signal(int signal);

/// Collective. Throws `Stopped` if any rank has got a stop signal. The activity completes the
/// message, as "sewing" does in "stopped by SIGINT while sewing".
void stop_if_asked(const Comm& comm, std::string_view activity);

/// Collective. Like the above, with the outermost phase's activity. Outside a phase it does
/// nothing.
void stop_if_asked(const Comm& comm);

/// Collective. Does `stop_if_asked` and `Comm::max_each` with one reduction.
void stop_or_max_each(const Comm& comm, std::span<double> values);

/// Whether this rank is in a phase and has got a stop signal, so that a local loop may end early.
/// It also shows the progress if that is due, for which it reads the clock.
bool should_abandon();

/// Leaves the enclosing `until_stopped` if `should_abandon` holds. Outside one it never throws.
void abandon_if_asked();

/// Runs work that does not communicate, and returns early if `abandon_if_asked` cuts it short.
void until_stopped(const std::function<void()>& local_work);

/// Collective. Runs such work as a phase, as `collectively` does, and throws `Stopped` on every
/// rank if any has got a stop signal.
void stoppably(const Comm& comm, std::string_view activity,
               const std::function<void()>& local_work);

/// Turns the progress of long phases on or off for the whole process. It is off at first. When it
/// is on, the first rank prints a line on the standard error once a phase has lasted two seconds,
/// and further lines at intervals that grow to a minute.
void show_phase_progress(bool is_shown);

/// Sends the lines of progress to a function. An empty one restores the standard error.
void send_phase_progress_to(std::function<void(const std::string&)> listener);

/// Names the work that is under way for as long as it lives. Phases nest, and a line of progress
/// describes all of them, from the outermost in.
class LongPhase {
 public:
  /// The activity is a phrase such as "checking the start", and must outlive the phase. `status`
  /// says how far the work has got. It is called only when a line is printed, on the first rank
  /// alone, and so must not communicate.
  explicit LongPhase(std::string_view activity, std::function<std::string()> status = {});
  ~LongPhase();
  LongPhase(const LongPhase&) = delete;
  LongPhase& operator=(const LongPhase&) = delete;

  std::string_view outermost_activity() const { return outermost().activity_; }

  /// Prints a line for the phases that are alive, if one is due.
  static void show_if_due();

 private:
  const LongPhase& outermost() const { return outer_ != nullptr ? outer_->outermost() : *this; }
  std::string description() const;

  std::string_view activity_;
  std::function<std::string()> status_;
  const LongPhase* outer_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace weft
