#include "analysis/compare/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/csv.hpp"

namespace weft {
namespace {

constexpr std::array<Metric, 13> all_metrics{
    {{"vertex_rms", "vertex (mm)", &Measures::vertex_rms, 1e3},
     {"chamfer", "Chamfer (mm)", &Measures::chamfer, 1e3},
     {"hausdorff", "Hausdorff (mm)", &Measures::hausdorff, 1e3, true},
     {"normal_degrees", "normal (deg)", &Measures::normal_degrees, 1},
     {"area_error", "area (%)", &Measures::area_error, 100},
     {"strain_error", "strain (%)", &Measures::strain_error, 100},
     {"curvature_distance", "curvature error (1/m)", &Measures::curvature_distance, 1},
     {"direction_degrees", "direction (deg)", &Measures::direction_degrees, 1},
     {"curvature", "curvature (1/m)", &Measures::curvature, 1},
     {"wavelength", "wavelength (mm)", &Measures::wavelength, 1e3},
     {"amplitude", "amplitude (mm)", &Measures::amplitude, 1e3},
     {"flicker_degrees", "flicker (deg)", &Measures::flicker_degrees, 1},
     {"intersections", "intersections", &Measures::intersections, 1, true}}};
// Those after this many are of a series alone.
constexpr std::size_t error_count = 8;

double overall(const Contestant& contestant, const Metric& metric) {
  double sum = 0, count = 0, largest = NAN;
  for (const Measures& measures : contestant.measures) {
    const double value = measures.*metric.member;
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
    largest = std::fmax(largest, value);
  }
  return metric.takes_largest || count == 0 ? largest : sum / count;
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
std::span<const Metric> lone_metrics() { return metrics().subspan(error_count); }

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
  for (const Contestant* contestant : reference_last(comparison)) {
    text += "\n" + csv_text(contestant->name);
    for (const Metric& metric : metrics()) text += cell(overall(*contestant, metric));
  }
  return text + "\n";
}

TextTable summary_table(const Comparison& comparison) {
  TextTable table{{{"series"}}};
  for (const Metric& metric : metrics()) table.rows[0].emplace_back(metric.heading);
  for (const Contestant* contestant : reference_last(comparison)) {
    table.rows.push_back({contestant->name});
    for (const Metric& metric : metrics())
      table.rows.back().push_back(rounded(metric.scale * overall(*contestant, metric),
                                          metric.member == &Measures::intersections));
  }
  return table;
}

TextTable ranking_table(const Comparison& comparison) {
  TextTable table{{{"error", "from the best"}}, 2};
  for (const Metric& metric : metrics().first(error_count)) {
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
