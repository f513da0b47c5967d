#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

namespace weft {

/// From the numbers that a cloth's vertices or triangles had to those that they get. The ones that
/// stay keep their order, and new ones follow. Every rank has all of it.
struct Renumbering {
  std::int64_t old_count = 0;
  /// Old numbers, in order.
  std::vector<std::int64_t> lost = {};
  /// For each new one, the old one that it is a copy of, or -1.
  std::vector<std::int64_t> added = {};

  std::int64_t kept_count() const { return old_count - std::ssize(lost); }
  std::int64_t count() const { return kept_count() + std::ssize(added); }

  /// The new number of an old one, or -1 if it is lost.
  std::int64_t after(std::int64_t old) const {
    const auto next = std::ranges::lower_bound(lost, old);
    return next != lost.end() && *next == old ? -1 : old - (next - lost.begin());
  }

  /// The old one that a new one is, or is a copy of, or -1.
  std::int64_t source(std::int64_t number) const {
    if (number >= kept_count()) return added[number - kept_count()];
    return number + (std::ranges::partition_point(lost,
                                                  [&](const std::int64_t& old) {
                                                    return old - (&old - lost.data()) <= number;
                                                  }) -
                     lost.begin());
  }

  /// The same for an id of the whole model, in which the cloth's begin at `first`.
  std::int64_t source_in_model(std::int64_t id, std::int64_t first) const {
    if (id < first) return id;
    if (id >= first + count()) return id - count() + old_count;
    const std::int64_t old = source(id - first);
    return old < 0 ? old : first + old;
  }
};

}  // namespace weft
