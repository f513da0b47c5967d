#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "framework/core/ids.hpp"

namespace weft {

/// The active set of an iteration: the vertices that it may move. The others stand still, and their
/// forces are not needed.
struct ActiveSet {
  /// Whether all vertices are active. It is the same on every rank.
  bool is_whole = true;
  /// Unless all are active, 1 for each local vertex that is and 0 for the others, with the ghosts
  /// up to date. An edge's unknown is active only if both ends of the edge are.
  std::span<const std::uint8_t> flags;

  bool has(LocalIndex vertex) const { return is_whole || flags[vertex] != 0; }
  template <std::size_t Size>
  bool has_any(const std::array<LocalIndex, Size>& vertices) const {
    if (is_whole) return true;
    unsigned found = 0;
    for (const LocalIndex v : vertices) {
      assert(v != no_index);
      found |= flags[v];
    }
    return found != 0;
  }
  /// Calls `visit(from, to)` for each unbroken run of vertices in the active set, from `first` up
  /// to `end`.
  template <class Visit>
  void for_each_run(LocalIndex first, LocalIndex end, Visit&& visit) const {
    if (is_whole) return visit(first, end);
    const auto next = [&](LocalIndex from, int flag) {
      const void* found = from < end ? std::memchr(&flags[from], flag, end - from) : nullptr;
      return found == nullptr
                 ? end
                 : static_cast<LocalIndex>(static_cast<const std::uint8_t*>(found) - flags.data());
    };
    for (LocalIndex from = next(first, 1); from < end;) {
      const LocalIndex to = next(from, 0);
      visit(from, to);
      from = next(to, 1);
    }
  }
  /// Calls `visit(vertex)` for each vertex in the active set that is below `end`.
  template <class Visit>
  void for_each(LocalIndex end, Visit&& visit) const {
    for_each_run(0, end, [&](LocalIndex from, LocalIndex to) {
      for (LocalIndex v = from; v < to; ++v) visit(v);
    });
  }
};

/// Fills `list` with the numbers below `count` for which `wanted` is true. The answers are hard to
/// predict, so it gathers them as bits, without branches.
template <class Wanted>
void shortlist(std::vector<std::int32_t>& list, std::size_t count, Wanted&& wanted) {
  constexpr std::size_t chunk = 64;
  std::size_t size = 0;
  for (std::size_t first = 0; first < count; first += chunk) {
    std::uint64_t bits = 0;
    for (std::size_t k = 0, end = std::min(chunk, count - first); k < end; ++k)
      bits |= std::uint64_t{wanted(first + k) ? 1U : 0U} << k;
    if (list.size() < size + chunk) list.resize(size + 4 * chunk);
    for (std::int32_t* const numbers = list.data(); bits != 0; bits &= bits - 1)
      numbers[size++] = static_cast<std::int32_t>(first) + std::countr_zero(bits);
  }
  list.resize(size);
}

}  // namespace weft
