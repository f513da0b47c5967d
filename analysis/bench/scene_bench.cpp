#include "analysis/bench/scene_bench.hpp"

#include <fmt/format.h>

#include "analysis/audit/audit.hpp"
#include "analysis/bench/blender.hpp"
#include "framework/core/cpu_clock.hpp"
#include "framework/model/capacity.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/series/run_files.hpp"
#include "session/model_files.hpp"
#include "session/session.hpp"
#include "session/sewing.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr double tightening = 1000;

/// The state after some steps.
using SavedState = std::pair<std::int64_t, SortedState>;

/// Counts the work of a run, and saves states at even intervals.
class Tally final : public Observer {
 public:
  Tally(Simulation& simulation, SceneBench& bench, int states)
      : simulation_(simulation), bench_(bench), states_(states) {
    bench.steps = bench.iterations = bench.solver_iterations = 0;
  }

  void on_step(const StepReport& report) override {
    ++bench_.steps;
    bench_.iterations += report.iterations;
    bench_.solver_iterations += report.solver_iterations;
    const Schedule& schedule = simulation_.schedule();
    const std::int64_t taken = simulation_.steps_taken() + 1, next = std::ssize(saved) + 1;
    if (next <= states_ && report.time == schedule.time(taken) &&
        taken * (states_ + 1) >= next * schedule.step_count())
      saved.emplace_back(taken, sort_state(simulation_.model(), simulation_.state()));
  }

  std::vector<SavedState> saved;

 private:
  Simulation& simulation_;
  SceneBench& bench_;
  int states_;
};

/// Has the libraries claim their own memory, so that a run's figure is the run's.
void warm_up(OutputFolder& output, const std::string& name) {
  RunFolder folder = RunFolder::inside(output, name);
  Session session(std::make_shared<Simulation>(
      output.comm(),
      parse_scene("time.duration = 0.04\n[[cloth]]\ngrid = { size = [1, 1], vertices = [3, 3] }",
                  "warm-up")));
  session.run(folder);
}

std::vector<SavedState> time_run(const Scene& scene, OutputFolder& output, int states,
                                 SceneBench& bench) {
  const Comm& comm = output.comm();
  RunFolder folder = RunFolder::inside(output, bench.name);
  reset_peak_memory();
  comm.barrier();
  const std::int64_t held = peak_memory();
  const CpuClock cpu_clock;
  Session session(std::make_shared<Simulation>(comm, scene));
  Simulation& simulation = session.simulation();
  Tally tally(simulation, bench, states);
  session.run(folder, std::array<Observer*, 1>{&tally});
  const double wall = comm.max(simulation.profile().elapsed()), cpu = comm.sum(cpu_clock.elapsed());
  bench.vertices = simulation.model().cloth_vertex_count;
  if (bench.memory_bytes == 0) bench.memory_bytes = comm.sum(peak_memory() - held);
  if (wall < bench.weft.wall_seconds) {
    bench.weft = {cpu, wall};
    bench.phases = simulation.profile().seconds();
    comm.sum_each(bench.phases);
    for (double& seconds : bench.phases) seconds /= comm.size();
  }
  return std::move(tally.saved);
}

double step_error(const Comm& comm, const Scene& usual, const Scene& tight,
                  const SavedState& saved) {
  std::array<VertexField, 2> ends;
  std::array<double, 2> sums{};
  for (int k = 0; k < 2; ++k) {
    Simulation simulation(comm, k == 0 ? usual : tight);
    simulation.restore(saved.second, saved.first);
    simulation.step();
    ends[k] = simulation.state().x;
    for (LocalIndex v = 0; k == 1 && v < simulation.model().owned_count(); ++v) {
      if (simulation.model().mesh.vertices[v].is_extra()) continue;
      sums[0] += squared_norm(ends[1][v] - ends[0][v]);
      sums[1] += 1;
    }
  }
  comm.sum_each(sums);
  return std::sqrt(sums[0] / sums[1]);
}

/// The same scene with a tighter tolerance, if its integrator has one.
std::optional<Scene> tightened(const Comm& comm, const fs::path& file, Scene scene,
                               std::vector<std::string> overrides) {
  Value& integrator = *scene.resolved.find("integrator");
  Value* const tolerance = integrator.find("tolerance");
  if (tolerance == nullptr) return std::nullopt;
  tolerance->number /= tightening;
  // A step that ran out of iterations would be halved, and so be another step.
  if (Value* const limit = integrator.find("max_iterations")) limit->integer = 100000;
  overrides.push_back("integrator=" + to_text(integrator));
  Scene tight = read_scene(comm, file, overrides);
  tight.cloths = scene.cloths;
  return tight;
}

}  // namespace

void check_bench_input(const fs::path& file, OutputFolder& output, const BenchOptions& options) {
  const std::string name = file.stem();
  output.reserve(run_file_names(), name);
  if (options.with_blender) reserve_for_blender(output, name);
  {
    Simulation simulation(output.comm(), read_scene(output.comm(), file, options.overrides));
    ModelFiles(simulation.model()).reserve_in(output, name);
    if (const std::optional<BadStart> bad =
            has_patterns(simulation.model().scene) ? std::nullopt : simulation.check_start())
      throw Refusal(file.string() + ": " + bad->message);
  }
  // Or the runs would reuse that memory, and seem to need less.
  release_unused_memory();
}

SceneBench bench_scene(const fs::path& file, OutputFolder& output, const BenchOptions& options) {
  const Comm& comm = output.comm();
  SceneBench bench;
  bench.name = file.stem();
  const Scene scene = sew_and_fit(comm, read_scene(comm, file, options.overrides));
  warm_up(output, bench.name);
  std::vector<SavedState> saved;
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    saved.clear();
    saved = time_run(scene, output, repeat + 1 == options.repeats ? options.states : 0, bench);
  }
  for (const FrameAudit& audit : audit_series(comm, output.path() / bench.name))
    bench.weft.add(audit);
  if (const std::optional<Scene> tight = tightened(comm, file, scene, options.overrides)) {
    for (const SavedState& state : saved)
      bench.step_errors.push_back(step_error(comm, scene, *tight, state));
  }
  if (options.with_blender && comm.size() == 1)
    on_root(comm,
            [&] { bench.blender = time_blender(scene, output, bench.name, options.repeats); });
  return bench;
}

}  // namespace weft
