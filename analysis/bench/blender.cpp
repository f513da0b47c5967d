#include "analysis/bench/blender.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analysis/resources.hpp"
#include "analysis/study/outside_job.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "framework/model/schedule.hpp"
#include "io/files.hpp"
#include "io/process.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

const Words job_files{"job.json", "cloth.obj", "obstacles.obj",
                      "pins.csv", "log.txt",   "seconds.json"};

}  // namespace

void reserve_for_blender(OutputFolder& output, const std::string& run) {
  output.reserve(job_files, run + "/blender");
  output.reserve({"frames/*.obj", "frames/*.ply"}, run + "/blender");
}

std::optional<Timing> time_blender(const Scene& scene, OutputFolder& output, const std::string& run,
                                   int repeats) {
  if (!is_plain_drop(scene) || !is_on_path("blender")) return std::nullopt;
  Words names = job_files;
  for (std::int64_t frame = 0; frame <= Schedule(scene.time).last_frame(); ++frame)
    names.push_back(fmt::format("frames/{}.obj", frame));
  for (std::string& name : names) name.insert(0, run + "/blender/");
  output.add(names);

  const fs::path folder = absolute(output.path() / run / "blender");
  const SeriesFrame start = open_series(output.path() / run)->frame(0);
  write_outside_job(build_model(Comm::self(), scene), folder, repeats);
  Process blender(
      {"env", "OMP_NUM_THREADS=1", "blender", "--background", "--factory-startup", "--threads", "1",
       "--python-exit-code", "1", "--python", resource("scripts/blender_cloth.py"), "--", folder},
      "", folder / "log.txt");
  if (blender.wait() != 0)
    throw RunError("Blender failed; see " + (folder / "log.txt").string() +
                   ", or add --no-blender");

  const auto seconds = nlohmann::json::parse(read_file(folder / "seconds.json", 1024));
  Timing timing{seconds.at("cpu"), seconds.at("wall")};
  const std::unique_ptr<Series> frames = open_series(folder / "frames");
  for (std::int64_t number = 0; number < frames->frame_count(); ++number) {
    SeriesFrame frame = frames->frame(number);
    frame.obstacles = start.obstacles;
    timing.add(audit_frame(frame, start.cloth));
  }
  return timing;
}

}  // namespace weft
