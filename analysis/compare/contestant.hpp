#pragma once

#include <set>

#include "analysis/compare/measures.hpp"

namespace weft {

/// A series in a comparison.
struct Contestant {
  std::string name, path;
  /// It is a perturbed rerun of the reference, and so shows the noise floor.
  bool is_noise = false;
  std::unique_ptr<Series> series = {};
  /// For each time of the comparison, the number of its own frame.
  std::vector<std::int64_t> frames = {};
  /// For each frame that is scored, on the first rank.
  std::vector<Measures> measures = {};
  /// The same against each rerun of the reference, unless it is the reference or a rerun itself.
  std::vector<std::vector<Measures>> against_reruns = {};
};

struct Comparison {
  /// The reference comes first.
  std::vector<Contestant> contestants;
  std::vector<double> times = {};
  /// Which of the times are scored.
  std::vector<std::size_t> scored = {};
  /// The length that separates shape from relief, in metres; see `relief_of`.
  double scale = 0;
  /// The objects of the reference that yield. Each run dents those in its own way.
  std::set<int> yielding = {};

  SeriesFrame frame(std::size_t contestant, std::size_t time) const {
    return contestants[contestant].series->frame(contestants[contestant].frames[time]);
  }
};

/// Opens the series that are not yet open, and lines up their frames. Unless `only_common`, all
/// must have the reference's times. Throws `InputError` if those or their sizes do not match.
void line_up(Comparison& comparison, const SeriesOptions& options, bool only_common);

}  // namespace weft
