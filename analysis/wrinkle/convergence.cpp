#include "analysis/wrinkle/convergence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/compare/measures.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/series/run_files.hpp"
#include "objects/cloth/adapt/adapt_spec.hpp"
#include "session/model_files.hpp"
#include "session/session.hpp"

namespace weft {
namespace {

// In metres. It lets flat cloth buckle, and makes the reruns differ.
constexpr double least_perturbation = 1e-5;

std::string run_name(int level, int rerun) {
  return rerun == 0 ? fmt::format("level_{}", level)
                    : fmt::format("level_{}_rerun_{}", level, rerun);
}

Scene scene_at(const Comm& comm, const ConvergenceJob& job, int level, int rerun) {
  const Scene given = read_scene(comm, job.scene, job.overrides);
  Words overrides = job.overrides;
  overrides.push_back(
      fmt::format("perturb.size={}", std::max(least_perturbation, given.perturb.size)));
  overrides.push_back(fmt::format("perturb.seed={}", given.perturb.seed + rerun));
  for (std::size_t k = 0; k < given.cloths.size(); ++k) {
    const ClothSpec& cloth = given.cloths[k];
    if (!cloth.adapt) {
      overrides.push_back(fmt::format("cloth.{}.refine={}", k, cloth.refine + level));
      continue;
    }
    // Each criterion asks for edges half as long. That of compression goes by the least edge.
    const AdaptSpec& adapt = *cloth.adapt;
    overrides.push_back(fmt::format(
        "cloth.{}.adapt={{ min_edge = {}, max_edge = {}, angle = {}, compression = {}, speed = {}, "
        "every = {} }}",
        k, std::ldexp(adapt.min_edge, -level), adapt.max_edge,
        std::max(0.01, std::ldexp(adapt.angle, -level)), adapt.compression,
        std::ldexp(adapt.speed, -level), adapt.every));
  }
  return read_scene(comm, job.scene, overrides);
}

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

ConvergenceLevel run_level(const ConvergenceJob& job, int number, double& scale,
                           OutputFolder& output) {
  const Comm& comm = output.comm();
  ConvergenceLevel level{number};
  std::vector<std::array<double, 3>> runs;
  for (int rerun = 0; rerun <= job.reruns; ++rerun) {
    RunFolder folder = RunFolder::inside(output, run_name(number, rerun));
    const Profile clock;
    Session session(comm, scene_at(comm, job, number, rerun));
    session.run(folder);
    if (rerun == 0) level.seconds = clock.elapsed();
    level.triangles = session.model().cloth_triangle_count;
    runs.push_back(statistics_of(comm, folder.path(), job.every, scale));
  }
  for (std::size_t k = 0; k < level.means.size(); ++k) {
    for (const auto& run : runs) level.means[k] += run[k] / (job.reruns + 1);
    for (const auto& run : runs)
      level.deviations[k] += std::pow(run[k] - level.means[k], 2) / std::max(1, job.reruns);
    level.deviations[k] = std::sqrt(level.deviations[k]);
  }
  return level;
}

void reserve_runs(const ConvergenceJob& job, OutputFolder& output) {
  const Simulation simulation(output.comm(), scene_at(output.comm(), job, 0, 0));
  if (simulation.model().cloth_triangle_count == 0)
    throw Refusal(job.scene + ": this has no cloth to refine; add a [[cloth]]");
  for (int level = 0; level <= job.most_levels; ++level) {
    for (int rerun = 0; rerun <= job.reruns; ++rerun) {
      output.reserve(run_file_names(), run_name(level, rerun));
      ModelFiles(simulation.model()).reserve_in(output, run_name(level, rerun));
    }
  }
}

}  // namespace

std::vector<std::string> unsettled(const ConvergenceLevel& coarser, const ConvergenceLevel& finer,
                                   int runs, double tolerance) {
  std::vector<std::string> names;
  for (std::size_t k = 0; k < finer.means.size(); ++k) {
    const double noise =
        2 * std::hypot(coarser.deviations[k], finer.deviations[k]) / std::sqrt(runs);
    // A flat cloth has only the curvature of its perturbation, which grows with each level.
    const bool is_flat = coarser.means[1] == 0 && finer.means[1] == 0;
    if (!is_flat &&
        std::abs(finer.means[k] - coarser.means[k]) > std::max(noise, tolerance * finer.means[k]))
      names.emplace_back(ConvergenceLevel::names[k]);
  }
  return names;
}

std::string converge(const ConvergenceJob& job, OutputFolder& output,
                     const std::function<void(const ConvergenceLevel&)>& tell) {
  output.reserve({"convergence.csv"});
  reserve_runs(job, output);
  output.begin();
  std::string table = fmt::format("level,triangles,{0},converged,{1}_noise,seconds\n",
                                  fmt::join(ConvergenceLevel::names, ","),
                                  fmt::join(ConvergenceLevel::names, "_noise,"));
  double scale = job.scale;
  ConvergenceLevel last;
  Words moving;
  for (int number = 0; number <= job.most_levels && !last.is_converged; ++number) {
    ConvergenceLevel level = run_level(job, number, scale, output);
    moving = unsettled(last, level, job.reruns + 1, job.tolerance);
    // Meshes that are too coarse to wrinkle agree too, so flat cloth goes on to the last level.
    level.is_converged =
        number > 0 && moving.empty() && (level.means[1] > 0 || number == job.most_levels);
    table += fmt::format("{},{},{:.6g},{},{:.3g},{:.4g}\n", number, level.triangles,
                         fmt::join(level.means, ","), level.is_converged,
                         fmt::join(level.deviations, ","), level.seconds);
    on_root(output.comm(), [&] { output.write("convergence.csv", table); });
    tell(last = level);
  }
  const std::string run = (output.path() / run_name(last.level, 0)).string();
  if (!last.is_converged)
    return fmt::format(
        "The wrinkles have not converged: between the last two levels, the {} still changed. Raise "
        "--levels. The finest run is {}.",
        fmt::join(moving, " and the "), run);
  if (last.means[1] == 0)
    return fmt::format("The cloth has no wrinkles at the last two levels. The finest run is {}.",
                       run);
  return fmt::format("The wrinkles have converged at {} triangles. The reference is {}.",
                     last.triangles, run);
}

}  // namespace weft
