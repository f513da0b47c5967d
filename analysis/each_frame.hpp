#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "framework/parallel/exchange.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/series/series.hpp"

namespace weft {

/// Collective. The ranks take the numbers below `count` in turn, and `read` each. A command does
/// this before it touches its output, so that a bad frame is refused with nothing lost.
inline void check_each_frame(const Comm& comm, std::int64_t count,
                             const std::function<void(std::int64_t)>& read) {
  stoppably(comm, "reading the frames", [&] {
    for (std::int64_t number = comm.rank(); number < count; number += comm.size()) {
      abandon_if_asked();
      read(number);
    }
  });
}

/// Collective. The ranks take a series' frames in turn. `measure(frame, first frame)` gives a list
/// of results, each with a member `frame`, and the first rank gets them all, in order.
template <class Result, class Measure>
std::vector<Result> measure_each_frame(const Comm& comm, const std::filesystem::path& path,
                                       double frame_rate, Measure&& measure) {
  std::unique_ptr<Series> series;
  collectively(comm, [&] { series = open_series(path, frame_rate); });
  const std::int64_t count = comm.min(series->frame_count());  // a run may still be growing
  std::vector<Result> results;
  collectively(comm, [&] {
    const SeriesFrame first = series->frame(0);
    for (std::int64_t number = comm.rank(); number < count; number += comm.size()) {
      for (const Result& result : measure(series->frame(number), first))
        results.emplace_back(result).frame = number;
    }
  });
  results = deliver(comm, Mail<Result>{{0, results}});
  std::ranges::stable_sort(results, {}, &Result::frame);
  return results;
}

}  // namespace weft
