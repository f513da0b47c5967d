#pragma once

#include <utility>

#include "framework/algebra/active_set.hpp"

namespace weft {

/// Follows a descent's active sets, to tell which vertices may have moved since a list by vertex
/// was last brought up to date. Renewing such a list then costs no more than the active set does.
class Movers {
 public:
  /// Notes the next active set.
  void narrow(const ActiveSet& active) {
    present_.is_whole = active.is_whole;
    present_.flags.assign(active.flags.begin(), active.flags.end());
    since_.is_whole |= active.is_whole;
    if (!since_.is_whole)
      std::ranges::transform(since_.flags, active.flags, since_.flags.begin(), std::bit_or());
    has_narrowed_ = true;
  }
  /// Whether the active set has changed since the last `take`.
  bool has_narrowed() const { return has_narrowed_; }

  /// Returns the vertices that have been active since the last call. It is good until the next call
  /// of either function.
  ActiveSet take() {
    if (!std::exchange(has_narrowed_, false)) return {present_.is_whole, present_.flags};
    std::swap(taken_, since_);
    since_ = present_;
    return {taken_.is_whole, taken_.flags};
  }
  /// Brings a copy of a list by vertex up to date. That counts as a `take`.
  template <class Value>
  void copy(std::span<const Value> from, std::vector<Value>& to) {
    to.resize(std::max(to.size(), from.size()));
    take().for_each_run(0, static_cast<LocalIndex>(from.size()),
                        [&](LocalIndex first, LocalIndex end) {
                          std::copy(from.begin() + first, from.begin() + end, to.begin() + first);
                        });
  }

 private:
  struct Set {
    bool is_whole = true;
    std::vector<std::uint8_t> flags;
  };

  Set present_, since_, taken_;
  bool has_narrowed_ = false;
};

}  // namespace weft
