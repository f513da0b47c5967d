#pragma once

#include <sys/resource.h>

namespace weft {

/// Measures the CPU time of this process, and of the programs that it has run and waited for.
class CpuClock {
 public:
  /// Returns the seconds since this clock was made.
  double elapsed() const { return now() - began_; }

 private:
  static double now() {
    double seconds = 0;
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
      rusage usage{};
      getrusage(who, &usage);
      for (const timeval& time : {usage.ru_utime, usage.ru_stime})
        seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    }
    return seconds;
  }

  double began_ = now();
};

}  // namespace weft
