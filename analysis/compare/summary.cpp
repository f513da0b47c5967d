#include "analysis/compare/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/csv.hpp"

namespace weft {
namespace {

constexpr std::array<Metric, 17> all_metrics{
    {{"vertex_rms", "vertex (mm)", &Measures::vertex_rms, 1e3},
     {"chamfer", "Chamfer (mm)", &Measures::chamfer, 1e3},
     {"hausdorff", "Hausdorff (mm)", &Measures::hausdorff, 1e3, false, true},
     {"normal_degrees", "normal (deg)", &Measures::normal_degrees, 1},
     {"area_error", "area (%)", &Measures::area_error, 100},
     {"strain_error", "strain (%)", &Measures::strain_error, 100},
     {"curvature_distance", "curvature error (1/m)", &Measures::curvature_distance, 1},
     {"direction_degrees", "direction (deg)", &Measures::direction_degrees, 1},
     {"curvature", "curvature (1/m)", &Measures::curvature, 1, true},
     {"wavelength", "wavelength (mm)", &Measures::wavelength, 1e3, true},
     {"amplitude", "amplitude (mm)", &Measures::amplitude, 1e3, true},
     {"flicker_degrees", "flicker (deg)", &Measures::flicker_degrees, 1, true},
     {"intersections", "intersections", &Measures::intersections, 1, true, true},
     {"inside_share", "inside (%)", &Measures::inside_share, 100, true},
     {"spectrum_error", "spectrum error (%)", &Measures::spectrum_error, 100},
     {"sted", "STED (%)", &Measures::sted, 100},
     {"normal_map_degrees", "normal map (deg)", &Measures::normal_map_degrees, 1}}};

/// These do not punish a right wrinkle in a shifted place.
bool ranks_as_the_eye(const Metric& metric) {
  return metric.member == &Measures::spectrum_error ||
         metric.member == &Measures::curvature_distance;
}

std::vector<double> values_of(std::span<const Measures> frames, const Metric& metric) {
  std::vector<double> values;
  for (const Measures& measures : frames) {
    if (!std::isnan(measures.*metric.member)) values.push_back(measures.*metric.member);
  }
  return values;
}

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The sum of the products of the deviations from the mean, `lag` places apart.
double scatter_of(const std::vector<double>& values, std::size_t lag = 0) {
  const double mean = mean_of(values);
  double sum = 0;
  for (std::size_t k = lag; k < values.size(); ++k)
    sum += (values[k] - mean) * (values[k - lag] - mean);
  return sum;
}

/// The 97.5% quantile of Student's distribution, to a few per cent.
double student(double freedom) { return 1.96 + 2.4 / freedom + 8.3 / std::pow(freedom, 3); }

double overall(const Contestant& contestant, const Metric& metric) {
  const std::vector<double> values = values_of(contestant.measures, metric);
  if (values.empty()) return NAN;
  return metric.takes_largest ? std::ranges::max(values) : mean_of(values);
}

std::string cell(double value) {
  return std::isfinite(value) ? fmt::format(",{:.10g}", value) : ",";
}

/// To about three digits.
std::string rounded(double value, bool is_whole) {
  if (!std::isfinite(value)) return "";
  return fmt::format("{:.{}f}", value,
                     is_whole || std::abs(value) >= 100 ? 0 : (std::abs(value) >= 10 ? 1 : 2));
}

std::vector<const Contestant*> reference_last(const Comparison& comparison) {
  std::vector<const Contestant*> order;
  for (std::size_t k = 1; k <= comparison.contestants.size(); ++k)
    order.push_back(&comparison.contestants[k % comparison.contestants.size()]);
  return order;
}

}  // namespace

std::span<const Metric> metrics() { return all_metrics; }

std::vector<Metric> reported_metrics() {
  std::vector<Metric> list(all_metrics.begin(), all_metrics.end());
  std::ranges::stable_partition(list, [](const Metric& metric) { return !metric.is_lone; });
  std::ranges::stable_partition(list, ranks_as_the_eye);
  return list;
}

std::vector<Metric> lone_metrics() {
  std::vector<Metric> list;
  std::ranges::copy_if(all_metrics, std::back_inserter(list), &Metric::is_lone);
  return list;
}

double interval_of(const Contestant& contestant, const Metric& metric) {
  const std::vector<double> frames = values_of(contestant.measures, metric);
  if (frames.empty() || metric.takes_largest) return NAN;
  std::vector means{mean_of(frames)};
  for (const std::vector<Measures>& rerun : contestant.against_reruns) {
    if (const std::vector<double> values = values_of(rerun, metric); !values.empty())
      means.push_back(mean_of(values));
  }
  const auto count = static_cast<double>(frames.size()),
             reruns = static_cast<double>(means.size() - 1);
  if (count < 2 && reruns == 0) return NAN;
  double square = reruns > 0 ? std::pow(student(reruns), 2) * scatter_of(means) / reruns : 0;
  if (const double scatter = scatter_of(frames); scatter > 0) {
    // Frames that resemble their neighbours count as fewer. A short series shows too little of
    // that.
    const double seen = scatter_of(frames, 1) / scatter,
                 likeness = std::clamp(seen + (1 + 4 * seen) / count, 0.0, 1.0),
                 independent = std::max(2.0, count * (1 - likeness) / (1 + likeness));
    square += std::pow(student(independent - 1), 2) * scatter / (count - 1) / independent;
  }
  return std::sqrt(square);
}

std::string metrics_csv(const Comparison& comparison) {
  std::string text = "series,frame,time";
  for (const Metric& metric : metrics()) text += fmt::format(",{}", metric.key);
  for (const Metric& metric : lone_metrics()) text += fmt::format(",reference_{}", metric.key);
  for (const Contestant& contestant : std::span(comparison.contestants).subspan(1)) {
    for (std::size_t k = 0; k < comparison.scored.size(); ++k) {
      text += fmt::format("\n{},{}{}", csv_text(contestant.name),
                          contestant.frames[comparison.scored[k]],
                          cell(comparison.times[comparison.scored[k]]));
      for (const Metric& metric : metrics()) text += cell(contestant.measures[k].*metric.member);
      for (const Metric& metric : lone_metrics())
        text += cell(comparison.contestants[0].measures[k].*metric.member);
    }
  }
  return text + "\n";
}

std::string summary_csv(const Comparison& comparison) {
  std::string text = "series";
  for (const Metric& metric : metrics()) text += fmt::format(",{}", metric.key);
  for (const Metric& metric : metrics()) {
    if (!metric.takes_largest) text += fmt::format(",{}_interval", metric.key);
  }
  for (const Contestant* contestant : reference_last(comparison)) {
    text += "\n" + csv_text(contestant->name);
    for (const Metric& metric : metrics()) text += cell(overall(*contestant, metric));
    for (const Metric& metric : metrics()) {
      if (!metric.takes_largest) text += cell(interval_of(*contestant, metric));
    }
  }
  return text + "\n";
}

TextTable summary_table(const Comparison& comparison) {
  TextTable table{{{"series"}}};
  for (const Metric& metric : reported_metrics()) table.rows[0].emplace_back(metric.heading);
  for (const Contestant* contestant : reference_last(comparison)) {
    table.rows.push_back({contestant->name});
    for (const Metric& metric : reported_metrics()) {
      std::string& text = table.rows.back().emplace_back(rounded(
          metric.scale * overall(*contestant, metric), metric.member == &Measures::intersections));
      if (const double interval = interval_of(*contestant, metric);
          ranks_as_the_eye(metric) && std::isfinite(interval))
        text += " ± " + rounded(metric.scale * interval, false);
    }
  }
  return table;
}

TextTable ranking_table(const Comparison& comparison) {
  TextTable table{{{"error", "from the best"}}, 2};
  for (const Metric& metric : reported_metrics()) {
    if (metric.is_lone) continue;
    std::vector<std::pair<double, std::string>> order;
    for (const Contestant& contestant : comparison.contestants) {
      if (const double error = std::abs(overall(contestant, metric));
          !contestant.is_noise && std::isfinite(error))
        order.emplace_back(error, contestant.name);
    }
    std::ranges::sort(order);
    std::string names;
    for (const auto& [error, name] : order) names += (names.empty() ? "" : ", ") + name;
    const std::string heading = metric.heading;
    if (order.size() > 1) table.rows.push_back({heading.substr(0, heading.find(" (")), names});
  }
  return table;
}

}  // namespace weft
