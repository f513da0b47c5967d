#pragma once

#include <functional>
#include <utility>

#include "framework/parallel/long_phase.hpp"

namespace weft {

/// A wish to stop that any one rank may have, and that all ranks then share. A stop signal is
/// always such a wish.
class Interrupt {
 public:
  /// While it lives, the interrupt listens to a function, if there is one.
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

  /// Collective. Whether any rank wishes to stop. It also shows the progress, if that is due.
  bool check() {
    LongPhase::show_if_due();
    if (!is_raised_)
      is_raised_ =
          comm_.any((is_wanted_ != nullptr && (*is_wanted_)()) || stop_signal() != nullptr);
    return is_raised_;
  }
  /// What the last check found.
  bool is_raised() const { return is_raised_; }

 private:
  Comm comm_;
  const std::function<bool()>* is_wanted_ = nullptr;
  bool is_raised_ = false;
};

}  // namespace weft
