#pragma once

#include "analysis/compare/contestant.hpp"
#include "io/tables.hpp"

namespace weft {

struct Metric {
  /// Its name in CSV files, and its heading in tables, where values are multiplied by `scale`.
  const char *key, *heading;
  double Measures::* member;
  double scale;
  /// Whether it needs no reference.
  bool is_lone = false;
  /// Over frames it is summed up by its largest value, and not by its mean.
  bool takes_largest = false;
};

std::span<const Metric> metrics();
/// Returns them in the order of a report, which begins with those that rank as the eye does.
std::vector<Metric> reported_metrics();
/// Returns the metrics that need no reference.
std::vector<Metric> lone_metrics();

/// Returns half the width of the 95% interval of a metric's mean, from its scatter over the frames
/// and over the reruns of the reference. It is NaN if there are too few of both.
double interval_of(const Contestant& contestant, const Metric& metric);

/// A row for each scored frame of each series but the reference.
std::string metrics_csv(const Comparison& comparison);

/// A row for each series, the reference last, over all scored frames.
std::string summary_csv(const Comparison& comparison);
TextTable summary_table(const Comparison& comparison);

/// For the main errors, the series in order from the best. Reruns are left out.
TextTable ranking_table(const Comparison& comparison);

}  // namespace weft
