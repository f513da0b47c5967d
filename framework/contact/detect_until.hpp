#pragma once

#include "framework/interfaces/detector.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {

/// Runs a detector until `sink(other group, pairs)` returns true, and says whether it did. Inside
/// `until_stopped`, a stop signal ends the search too.
template <class Sink>
bool detect_until(Detector& detector, const ElementGroups& groups, Sink&& sink) {
  struct Enough {};
  try {
    detector.find(groups, [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
      abandon_if_asked();
      if (sink(other, pairs)) throw Enough{};
    });
  } catch (const Enough&) {
    return true;
  }
  return false;
}

}  // namespace weft
