#include "analysis/wrinkle/level_runs.hpp"

#include <fmt/format.h>

#include "analysis/runs/stored_record.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/series/run_files.hpp"
#include "objects/cloth/adapt/adapt_spec.hpp"
#include "session/model_files.hpp"
#include "session/session.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// In metres. It lets flat cloth buckle, and makes the reruns differ.
constexpr double least_perturbation = 1e-5;

std::string run_name(int level, int rerun) {
  return rerun == 0 ? fmt::format("level_{}", level)
                    : fmt::format("level_{}_rerun_{}", level, rerun);
}

Scene scene_at(const Comm& comm, const LevelRuns& job, int level, int rerun) {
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

/// Collective. Asks a question about a run's record. A folder with no record gives false.
template <class Question>
bool record_shows(const Comm& comm, const fs::path& folder, Question question) {
  bool answer = false;
  on_root(comm, [&] { answer = exists(folder / record_file) && with_record(folder, question); });
  return comm.any(answer);
}

void resume_run(const Comm& comm, const fs::path& folder, WallClock::time_point started) {
  RunFolder output(comm, folder, IfThere::keep);
  Session session(comm, folder / checkpoint_file);
  session.resume(output, frames_to_keep(session.simulation(), folder), {}, started);
}

}  // namespace

std::optional<fs::path> LevelRuns::find_unlike(const Comm& comm, const fs::path& folder) const {
  std::error_code error;
  for (int level = 0; level <= most_levels; ++level) {
    for (int rerun = 0; rerun <= reruns; ++rerun) {
      fs::path run = folder / run_name(level, rerun);
      if (!comm.any(comm.is_root() && exists(run / record_file, error))) continue;
      const Json wanted =
          Json::parse(to_text(to_json(scene_at(comm, *this, level, rerun).resolved)));
      if (record_shows(comm, run, [&](const Json& record) {
            return !Json::diff(record.at("scene"), wanted).empty();
          }))
        return run;
    }
  }
  return std::nullopt;
}

void LevelRuns::reserve_in(OutputFolder& output) const {
  const Simulation simulation(output.comm(), scene_at(output.comm(), *this, 0, 0));
  if (simulation.model().cloth_triangle_count == 0)
    throw Refusal(scene + ": this has no cloth to refine; add a [[cloth]]");
  for (int level = 0; level <= most_levels; ++level) {
    for (int rerun = 0; rerun <= reruns; ++rerun) {
      output.reserve(run_file_names(), run_name(level, rerun));
      ModelFiles(simulation.model()).reserve_in(output, run_name(level, rerun));
    }
  }
}

fs::path LevelRuns::finish(int level, int rerun, OutputFolder& output,
                           WallClock::time_point started) const {
  const Comm& comm = output.comm();
  const std::string name = run_name(level, rerun);
  fs::path folder = output.path() / name;
  if (record_shows(comm, folder, [](const Json& record) { return record.at("status") == "done"; }))
    return folder;
  if (record_shows(comm, folder, [&](const Json&) { return exists(folder / checkpoint_file); })) {
    resume_run(comm, folder, started);
  } else {
    RunFolder run = RunFolder::inside(output, name);
    Session(comm, scene_at(comm, *this, level, rerun)).run(run, {}, started);
  }
  return folder;
}

}  // namespace weft
