#include "analysis/bench/scene_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "framework/core/text.hpp"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

std::string timing_line(const char* simulator, const Timing& timing) {
  return fmt::format(
      "  {:<11}{:.2f} s CPU, {:.2f} s wall; {} of {} frames intersect; stretch {:.3f}\n", simulator,
      timing.cpu_seconds, timing.wall_seconds, timing.frames_with_intersections, timing.frames,
      timing.stretch);
}

Json to_json(const Timing& timing) {
  return {{"cpu_seconds", timing.cpu_seconds},
          {"wall_seconds", timing.wall_seconds},
          {"frames", timing.frames},
          {"frames_with_intersections", timing.frames_with_intersections},
          {"stretch", timing.stretch}};
}

}  // namespace

std::string report_text(const SceneBench& bench) {
  std::string text = fmt::format("{}: {} vertices, {} steps\n", printable(bench.name),
                                 bench.vertices, bench.steps);
  text += timing_line("weft", bench.weft);
  if (bench.blender) text += timing_line("Blender", *bench.blender);
  text += "  phases (s) ";
  for (std::size_t phase = 0; phase < phase_names.size(); ++phase)
    text +=
        fmt::format("{}{} {:.2f}", phase > 0 ? ", " : "", phase_names[phase], bench.phases[phase]);
  text += fmt::format("\n  iterations {} of the integrator, {} of the linear solver\n",
                      bench.iterations, bench.solver_iterations);
  const auto bytes = static_cast<double>(bench.memory_bytes);
  text += fmt::format("  memory     {:.1f} MB, {:.2f} kB a vertex\n", bytes / 1e6,
                      bytes / 1e3 / static_cast<double>(bench.vertices));
  if (bench.step_errors.empty()) return text;
  text += "  converged  to";
  for (const double error : bench.step_errors) text += fmt::format(" {:.3f}", 1e3 * error);
  return text + " mm RMS\n";
}

std::string report_json(std::span<const SceneBench> benches, int ranks) {
  Json all = Json::object();
  for (const SceneBench& bench : benches) {
    Json& entry = all[bench.name] = to_json(bench.weft);
    entry.update({{"ranks", ranks},
                  {"vertices", bench.vertices},
                  {"steps", bench.steps},
                  {"iterations", bench.iterations},
                  {"solver_iterations", bench.solver_iterations},
                  {"memory_bytes", bench.memory_bytes},
                  {"step_errors", bench.step_errors}});
    for (std::size_t phase = 0; phase < phase_names.size(); ++phase)
      entry["seconds"][phase_names[phase]] = bench.phases[phase];
    if (bench.blender) entry["blender"] = to_json(*bench.blender);
  }
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace weft
