#include "analysis/compare/contestant.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/runs/yielding_objects.hpp"
#include "framework/core/error.hpp"

namespace weft {
namespace {

// A series that is this many times larger or smaller than the reference has other units.
constexpr double most_size_ratio = 5;

/// Times may have been stored in single precision.
std::int64_t frame_at(const std::vector<double>& times, double time) {
  const double slack = 1e-6 * std::abs(time) + 1e-12;
  const auto found = std::ranges::lower_bound(times, time - slack);
  return found != times.end() && *found <= time + slack ? found - times.begin() : -1;
}

std::string span_of(const std::vector<double>& times) {
  return times.size() == 1 ? fmt::format("1 frame, at {:g} s", times[0])
                           : fmt::format("{} frames, from {:g} to {:g} s", times.size(),
                                         times.front(), times.back());
}

double size_of(const Contestant& contestant) {
  const double size =
      norm(extent_of(contestant.series->frame(contestant.frames.front()).cloth).size());
  if (!(size > 0 && size < 1e100))
    throw InputError(contestant.path +
                     ": its first frame has no surface; give a series of triangles");
  return size;
}

}  // namespace

void line_up(Comparison& comparison, const SeriesOptions& options, bool only_common) {
  std::vector<std::vector<double>> all;
  const Contestant& reference = comparison.contestants.front();
  for (Contestant& each : comparison.contestants) {
    if (!each.series) each.series = open_series(each.path, options);
    const std::vector<double>& times = all.emplace_back(times_of(*each.series));
    if (all.size() == 1) comparison.times = times;
    const std::size_t lost =
        std::erase_if(comparison.times, [&](double time) { return frame_at(times, time) < 0; });
    if (comparison.times.empty() || (!only_common && (lost > 0 || times.size() != all[0].size())))
      throw InputError(fmt::format(
          "{}: the times do not match: this has {}, and the reference {} has {}; set "
          "--frame-rate{}",
          each.path, span_of(times), reference.path, span_of(all[0]),
          comparison.times.empty() ? "" : ", or add --common to score the times that all have"));
  }
  for (std::size_t k = 0; k < all.size(); ++k) {
    Contestant& each = comparison.contestants[k];
    for (const double time : comparison.times) each.frames.push_back(frame_at(all[k], time));
    if (const double ratio = size_of(each) / size_of(reference);
        ratio > most_size_ratio || ratio < 1 / most_size_ratio)
      throw InputError(
          fmt::format("{}: the sizes do not match: this is {:.3g} times as large as the reference "
                      "{}; give both in metres",
                      each.path, ratio, reference.path));
  }
  comparison.yielding = yielding_objects(reference.path);
  if (comparison.scale == 0) comparison.scale = size_of(reference) / 4;
}

}  // namespace weft
