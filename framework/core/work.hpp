#pragma once

#include <array>
#include <vector>

#include "framework/core/ids.hpp"

namespace weft {

/// The work that each owned vertex has caused in the present step, for load balancing. It is
/// counted and not timed, so that a run repeats itself, and its unit is about a nanosecond.
struct Work {
  /// The cost of one vertex in an iteration of the integrator, and in one of a linear solver.
  static constexpr float of_iteration = 500, of_solver_iteration = 18;
  /// The cost of measuring a pair of primitives, and of finding a pair of elements.
  static constexpr float of_near_pair = 250, of_element_pair = 25;

  /// The cost of keeping and testing one candidate between two searches.
  static constexpr float of_candidate = 10;

  /// The work by owned vertex. The lists are empty if the run does not balance its load.
  std::vector<float> elastic, contact;

  /// Totals for the run: the detector's pairs of elements, and the candidates made from them.
  std::int64_t leaf_tests = 0, candidates = 0;
  /// Totals of `BroadPhase::node_visits`, and of the contacts that the detector left out.
  std::int64_t node_visits = 0, missed_pairs = 0;
  /// The total of the linear solver's iterations in which this rank had no active vertex.
  std::int64_t idle_solver_iterations = 0;

  bool is_counted() const { return !elastic.empty(); }

  /// Shares the cost of a pair among those of its vertices that are owned.
  template <std::size_t Size>
  void add_contact(const std::array<LocalIndex, Size>& vertices, float cost) {
    const auto owned_count = static_cast<LocalIndex>(contact.size());
    float sharers = 0;
    for (const LocalIndex v : vertices) sharers += v < owned_count ? 1.0F : 0.0F;
    for (const LocalIndex v : vertices) {
      if (v < owned_count) contact[v] += cost / sharers;
    }
  }
};

}  // namespace weft
