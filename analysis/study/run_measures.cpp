#include "analysis/study/run_measures.hpp"

#include <numeric>

#include "analysis/audit/audit.hpp"
#include "analysis/runs/stored_record.hpp"
#include "io/csv.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

Json costs_of(const Json& record) {
  Json costs{{"simulated_time", record.at("progress").at("time")}};
  const auto add = [&](const std::string& key, const Json& more) {
    costs[key] = costs.value(key, 0.0) + more.get<double>();
  };
  for (const Json& start : record.at("starts")) {
    for (const char* key :
         {"wall_seconds", "node_visits", "leaf_tests", "candidates", "missed_pairs"})
      add(key, start.at(key));
    for (const auto& [phase, seconds] : start.at("seconds").items())
      add(phase + "_seconds", seconds);
  }
  return costs;
}

}  // namespace

Json audit_run(const fs::path& folder) {
  std::int64_t intersections = 0;
  double stretch = 0;
  for (const FrameAudit& audit : audit_series(Comm::self(), folder)) {
    intersections = std::max(intersections, audit.intersections);
    stretch = std::max(stretch, audit.stretch);
  }
  return {{"intersections", intersections}, {"stretch", stretch}};
}

Json measure_run(const fs::path& folder) {
  Json measures = Json::object();
  auto steps = read_number_table(folder / "steps.csv");
  for (const char* key : {"iterations", "solver_iterations"}) {
    if (!steps[key].empty())
      measures[key] = std::accumulate(steps[key].begin(), steps[key].end(), 0.0);
  }
  try {
    measures.update(with_record(folder, costs_of));
    measures.update(audit_run(folder));
  } catch (const Error&) {
    // A run that was refused, or that crashed early, has no record or no frames.
    return measures;
  }
  return measures;
}

std::optional<double> distance_between(const fs::path& run, const fs::path& reference) {
  try {
    const std::unique_ptr<Series> a = open_series(run), b = open_series(reference);
    for (std::int64_t i = a->frame_count() - 1, j = b->frame_count() - 1; i > 0 && j > 0;) {
      const SeriesFrame ours = a->frame(i), theirs = b->frame(j);
      if (ours.cloth.points.size() != theirs.cloth.points.size()) break;
      if (std::abs(ours.time - theirs.time) > 1e-9 * theirs.time) {
        --(ours.time > theirs.time ? i : j);
        continue;
      }
      double sum = 0;
      for (std::size_t v = 0; v < ours.cloth.points.size(); ++v)
        sum += squared_norm(ours.cloth.points[v] - theirs.cloth.points[v]);
      return std::sqrt(sum / static_cast<double>(ours.cloth.points.size()));
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace weft
