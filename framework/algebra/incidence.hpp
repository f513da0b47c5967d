#pragma once

#include <numeric>

#include "framework/algebra/active_set.hpp"

namespace weft {

/// Finds the elements that touch an active set, in a time that goes with the size of that set. It
/// lists the elements at each vertex when it first meets a set that is not whole.
class Incidence {
 public:
  /// Fills `list`, in rising order, with the numbers below `count` of the elements that have a
  /// vertex in the active set. `vertices_of(element)` returns an array, in which vertices may
  /// repeat or be `no_index`. The elements must be the same in every call.
  template <class VerticesOf>
  void select(const ActiveSet& active, std::size_t count, VerticesOf&& vertices_of,
              std::vector<std::int32_t>& list) {
    if (active.is_whole) {
      list.resize(count);
      return std::iota(list.begin(), list.end(), 0);
    }
    if (starts_.empty()) index(count, vertices_of);
    std::uint8_t* const marks = marks_.data();
    const auto end = static_cast<LocalIndex>(first_vertex_ + std::ssize(starts_) - 2);
    active.for_each_run(first_vertex_, end, [&](LocalIndex from, LocalIndex to) {
      const std::int32_t first = starts_[from - first_vertex_], last = starts_[to - first_vertex_];
      for (const std::int32_t e : std::span(elements_).subspan(first, last - first)) marks[e] = 1;
    });
    list.clear();
    ActiveSet{false, marks_}.for_each(static_cast<std::int32_t>(count),
                                      [&](std::int32_t e) { list.push_back(e); });
    for (const std::int32_t e : list) marks[e] = 0;
  }

 private:
  template <class VerticesOf>
  void index(std::size_t count, VerticesOf&& vertices_of) {
    const auto for_each_use = [&](auto&& visit) {
      for (std::size_t e = 0; e < count; ++e) {
        const auto vertices = vertices_of(e);
        for (auto v = vertices.begin(); v != vertices.end(); ++v) {
          if (*v != no_index && std::find(vertices.begin(), v, *v) == v) visit(*v, e);
        }
      }
    };
    LocalIndex end = 0;
    for_each_use([&](LocalIndex v, std::size_t) {
      first_vertex_ = end == 0 ? v : std::min(first_vertex_, v);
      end = std::max(end, v + 1);
    });
    starts_.assign(end - first_vertex_ + 2, 0);
    for_each_use([&](LocalIndex v, std::size_t) { ++starts_[v - first_vertex_ + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    elements_.resize(starts_.back());
    for_each_use([&](LocalIndex v, std::size_t e) {
      elements_[starts_[v - first_vertex_ + 1]++] = static_cast<std::int32_t>(e);
    });
    marks_.resize(count);
  }

  /// Where the elements at each vertex begin, from the lowest vertex that has any.
  std::vector<std::int32_t> starts_, elements_;
  LocalIndex first_vertex_ = 0;
  /// A flag for each element. All are 0 between calls.
  std::vector<std::uint8_t> marks_;
};

}  // namespace weft
