#pragma once

#include "analysis/compare/contestant.hpp"
#include "io/tables.hpp"

namespace weft {

struct Metric {
  /// In CSV files, and in tables for people, where values are times `scale`.
  const char *key, *heading;
  double Measures::* member;
  double scale;
  /// Over frames it is summed up by its largest value, and not by its mean.
  bool takes_largest = false;
};

std::span<const Metric> metrics();
/// Those that are of a series alone.
std::span<const Metric> lone_metrics();

/// A row for each scored frame of each series but the reference.
std::string metrics_csv(const Comparison& comparison);

/// A row for each series, the reference last, over all scored frames.
std::string summary_csv(const Comparison& comparison);
TextTable summary_table(const Comparison& comparison);

/// For the main errors, the series in order from the best. Reruns are left out.
TextTable ranking_table(const Comparison& comparison);

}  // namespace weft
