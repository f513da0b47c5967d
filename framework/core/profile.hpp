#pragma once

#include <array>
#include <chrono>

namespace weft {

enum class Phase { setup, elasticity, detection, ccd, contact, solve, output, other };

inline constexpr std::array phase_names{"setup",   "elasticity", "detection", "ccd",
                                        "contact", "solve",      "output",    "other"};

/// Wall seconds by phase on one rank. Each moment counts once, for the innermost phase.
class Profile {
 public:
  /// Counts the time of its own life for a phase.
  class Scope {
   public:
    Scope(Profile& profile, Phase phase) : profile_(profile), outer_(profile.enter(phase)) {}
    ~Scope() { profile_.enter(outer_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Profile& profile_;
    Phase outer_;
  };

  [[nodiscard]] Scope time(Phase phase) { return {*this, phase}; }
  /// In the order of `Phase`.
  const std::array<double, phase_names.size()>& seconds() const { return seconds_; }
  /// Since the profile was made.
  double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  Phase enter(Phase phase) {
    const double now = elapsed();
    seconds_[static_cast<int>(current_)] += now - since_;
    since_ = now;
    const Phase outer = current_;
    current_ = phase;
    return outer;
  }

  std::array<double, phase_names.size()> seconds_{};
  Clock::time_point start_ = Clock::now();
  double since_ = 0;
  Phase current_ = Phase::other;
};

}  // namespace weft
