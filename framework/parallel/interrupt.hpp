#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "framework/parallel/long_phase.hpp"

namespace weft {

/// A request to stop, which any one rank may raise and all ranks then see. A stop signal raises it.
class Interrupt {
 public:
  /// For as long as it lives, the interrupt is also raised whenever `is_wanted` returns true.
  class Watch {
   public:
    Watch(Interrupt& interrupt, const std::function<bool()>& is_wanted) : interrupt_(interrupt) {
      interrupt_.is_wanted_ = is_wanted ? &is_wanted : nullptr;
    }
    ~Watch() {
      interrupt_.is_wanted_ = nullptr;
      interrupt_.is_raised_ = false;
    }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

   private:
    Interrupt& interrupt_;
  };

  explicit Interrupt(Comm comm) : comm_(std::move(comm)) {}

  /// Collective. Says whether any rank has asked to stop. It also prints the progress, if that is
  /// due. The same reduction does `Comm::max_each` on `values`.
  bool check(std::span<double> values = {}) {
    LongPhase::show_if_due();
    std::vector<double> all(values.begin(), values.end());
    all.push_back(
        is_raised_ || (is_wanted_ != nullptr && (*is_wanted_)()) || stop_signal() != nullptr ? 1
                                                                                             : 0);
    comm_.max_each(all);
    std::ranges::copy(std::span(all).first(values.size()), values.begin());
    return is_raised_ = all.back() > 0;
  }
  /// Returns the result of the last `check`, without communication.
  bool is_raised() const { return is_raised_; }

 private:
  Comm comm_;
  const std::function<bool()>* is_wanted_ = nullptr;
  bool is_raised_ = false;
};

}  // namespace weft
