#include "analysis/wrinkle/convergence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/compare/measures.hpp"
#include "analysis/runs/stored_record.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/series/series.hpp"

namespace weft {
namespace {

// The error of linear triangles falls by no more than this factor from one level to the next. A
// change that falls faster is luck, as when two levels lie on either side of a peak.
constexpr double fastest_decay = 4;

/// Collective. The ranks take frames in turn. A frame's wavelength counts by its amplitude.
std::array<double, 3> statistics_of(const Comm& comm, const std::filesystem::path& run, int every,
                                    double& scale) {
  std::array<double, 4> sums{};
  collectively(comm, [&] {
    const std::unique_ptr<Series> series = open_series(run);
    if (scale == 0) scale = norm(extent_of(series->frame(0).cloth).size()) / 4;
    for (std::int64_t k = series->frame_count() - 1 - std::int64_t{every} * comm.rank(); k > 0;
         k -= std::int64_t{every} * comm.size()) {
      const Measures measures = measure_alone(Specimen(series->frame(k), scale, false));
      if (measures.amplitude > 0) sums[0] += measures.amplitude * measures.wavelength;
      sums[1] += measures.amplitude;
      sums[2] += measures.curvature;
      sums[3] += 1;
    }
  });
  comm.sum_each(sums);
  return {sums[1] > 0 ? sums[0] / sums[1] : 0, sums[1] / sums[3], sums[2] / sums[3]};
}

/// Collective. Fills in the level's triangles and seconds from its first run.
void describe(const Comm& comm, ConvergenceLevel& level) {
  on_root(comm, [&] {
    const std::unique_ptr<Series> series = open_series(level.run);
    level.triangles = std::ssize(series->frame(series->frame_count() - 1).cloth.triangles);
    level.seconds = with_record(level.run, total_wall_seconds);
  });
  level.triangles = comm.max(level.triangles);
  level.seconds = comm.max(level.seconds);
}

ConvergenceLevel run_level(const ConvergenceJob& job, int number, double& scale,
                           OutputFolder& output, WallClock::time_point started) {
  ConvergenceLevel level{number};
  std::vector<std::array<double, 3>> runs;
  for (int rerun = 0; rerun <= job.runs.reruns; ++rerun) {
    std::filesystem::path folder;
    try {
      folder = job.runs.finish(number, rerun, output, started);
    } catch (const Stopped&) {
      throw Stopped(
          fmt::format("stopped at level {}; give the same command with --resume to go on", number));
    }
    if (rerun == 0) level.run = folder;
    runs.push_back(statistics_of(output.comm(), folder, job.every, scale));
  }
  describe(output.comm(), level);
  for (std::size_t k = 0; k < level.means.size(); ++k) {
    for (const auto& run : runs) level.means[k] += run[k] / (job.runs.reruns + 1);
    for (const auto& run : runs)
      level.deviations[k] += std::pow(run[k] - level.means[k], 2) / std::max(1, job.runs.reruns);
    level.deviations[k] = std::sqrt(level.deviations[k]);
  }
  return level;
}

}  // namespace

std::vector<std::string> unsettled(std::span<const ConvergenceLevel> levels, int runs,
                                   double tolerance) {
  const ConvergenceLevel &finer = levels.back(), &coarser = levels[levels.size() - 2],
                         &before = levels.size() > 2 ? levels[levels.size() - 3] : coarser;
  // A flat cloth has only the curvature of its perturbation, which grows with each level.
  if (!coarser.has_wrinkles() && !finer.has_wrinkles()) return {};
  std::vector<std::string> names;
  for (std::size_t k = 0; k < finer.means.size(); ++k) {
    const double noise =
                     2 * std::hypot(coarser.deviations[k], finer.deviations[k]) / std::sqrt(runs),
                 change = std::max(std::abs(finer.means[k] - coarser.means[k]),
                                   std::abs(coarser.means[k] - before.means[k]) / fastest_decay);
    if (change > std::max(noise, tolerance * finer.means[k]))
      names.emplace_back(ConvergenceLevel::names[k]);
  }
  return names;
}

std::string converge(const ConvergenceJob& job, OutputFolder& output,
                     const std::function<void(const ConvergenceLevel&)>& tell) {
  const WallClock::time_point started = WallClock::now();
  output.reserve({"convergence.csv"});
  job.runs.reserve_in(output);
  output.begin();
  std::string table = fmt::format("level,triangles,{0},converged,{1}_noise,seconds\n",
                                  fmt::join(ConvergenceLevel::names, ","),
                                  fmt::join(ConvergenceLevel::names, "_noise,"));
  double scale = job.scale;
  std::vector<ConvergenceLevel> levels;
  Words moving;
  for (int number = 0; number <= job.runs.most_levels; ++number) {
    ConvergenceLevel& level = levels.emplace_back(run_level(job, number, scale, output, started));
    if (number > 0) moving = unsettled(levels, job.runs.reruns + 1, job.tolerance);
    // Meshes that are too coarse to wrinkle agree too, so flat cloth goes on to the last level.
    level.is_converged =
        number > 0 && moving.empty() && (level.has_wrinkles() || number == job.runs.most_levels);
    table += fmt::format("{},{},{:.6g},{},{:.3g},{:.4g}\n", number, level.triangles,
                         fmt::join(level.means, ","), level.is_converged,
                         fmt::join(level.deviations, ","), level.seconds);
    on_root(output.comm(), [&] { output.write("convergence.csv", table); });
    tell(level);
    if (level.is_converged) break;
  }
  const ConvergenceLevel& last = levels.back();
  const std::string run = last.run.string();
  if (!last.is_converged)
    return fmt::format(
        "The wrinkles have not converged: over the last levels, the {} still changed. Raise "
        "--levels, and add --resume. The finest run is {}.",
        fmt::join(moving, " and the "), run);
  if (!last.has_wrinkles())
    return fmt::format("The cloth has no wrinkles at the last two levels. The finest run is {}.",
                       run);
  return fmt::format("The wrinkles have converged at {} triangles. The reference is {}.",
                     last.triangles, run);
}

}  // namespace weft
