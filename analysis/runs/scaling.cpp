#include "analysis/runs/scaling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/runs/stored_record.hpp"
#include "framework/core/text.hpp"
#include "io/csv.hpp"

namespace weft {
namespace {

double ratio(double a, double b, double otherwise) { return b > 0 ? a / b : otherwise; }

RunCost cost_of(const std::string& name, const Json& record) {
  RunCost run;
  run.name = name;
  run.ranks = record.at("ranks");
  run.steps = record.at("steps");
  run.iterations = record.at("iterations");
  run.solver_iterations = record.at("solver_iterations");
  if (!(run.steps > 0))
    throw InputError(name + ": this run has taken no step since it was started; leave it out");
  run.seconds = record.at("wall_seconds").get<double>() -
                record.at("seconds").at("setup").at("mean").get<double>();
  double work = 0, most_work = 0;
  for (const Json& rank : record.at("per_rank")) {
    const double own =
        rank.at("elastic_work").get<double>() + rank.at("contact_work").get<double>();
    work += own;
    most_work = std::max(most_work, own);
    run.vertices += rank.at("owned_vertices").get<double>();
    run.ghosts = std::max<double>(run.ghosts, rank.at("ghost_vertices"));
    run.memory_bytes = std::max<double>(run.memory_bytes, rank.at("peak_memory_bytes"));
  }
  run.imbalance = ratio(run.ranks * most_work, work, 1);
  const auto most = [&](const char* what, const std::string& phase) -> double {
    return record.at(what).at(phase).at("max");
  };
  for (const auto& [phase, seconds] : record.at("seconds").items())
    run.phases.push_back({phase, seconds.at("mean"), seconds.at("max"), most("messages", phase),
                          most("bytes", phase), most("collectives", phase)});
  run.solver_messages = ratio(most("messages", "solve"), run.solver_iterations, 0);
  run.solver_bytes = ratio(most("bytes", "solve"), run.solver_iterations, 0);
  return run;
}

}  // namespace

std::vector<RunCost> read_costs(const std::vector<std::string>& folders) {
  std::vector<RunCost> runs;
  runs.reserve(folders.size());
  for (const std::string& folder : folders)
    runs.push_back(
        with_record(folder, [&](const Json& record) { return cost_of(folder, record); }));
  std::ranges::stable_sort(runs, {}, &RunCost::ranks);
  const auto throughput = [](const RunCost& run) { return run.vertices * run.steps / run.seconds; };
  for (RunCost& run : runs) {
    run.speedup = throughput(run) / throughput(runs.front());
    run.efficiency = run.speedup * runs.front().ranks / run.ranks;
  }
  return runs;
}

std::string scaling_text(const std::vector<RunCost>& runs) {
  std::string text = fmt::format("{:>6} {:>10} {:>9} {:>8} {:>11} {:>10} {:>8} {:>9} {:>9}  run\n",
                                 "ranks", "vertices", "seconds", "speedup", "efficiency",
                                 "imbalance", "ghosts", "messages", "bytes");
  for (const RunCost& r : runs)
    text += fmt::format(
        "{:>6.0f} {:>10.0f} {:>9.3g} {:>8.2f} {:>10.0f}% {:>10.2f} {:>8.0f} {:>9.1f} {:>9.0f}  "
        "{}\n",
        r.ranks, r.vertices, r.seconds, r.speedup, 100 * r.efficiency, r.imbalance, r.ghosts,
        r.solver_messages, r.solver_bytes, printable(r.name));
  text +=
      "The last four are of the busiest rank; messages and bytes are for each solver "
      "iteration.\n\n";
  text += fmt::format("{:<11} {:>6} {:>9} {:>9} {:>10} {:>11} {:>12} {:>12}\n", "phase", "ranks",
                      "mean (s)", "most (s)", "imbalance", "messages", "bytes", "collectives");
  for (const RunCost::Phase& wanted : runs.front().phases) {
    for (const RunCost& run : runs) {
      const auto p = std::ranges::find(run.phases, wanted.name, &RunCost::Phase::name);
      if (p == run.phases.end()) continue;
      text +=
          fmt::format("{:<11} {:>6.0f} {:>9.3f} {:>9.3f} {:>10.2f} {:>11.0f} {:>12.0f} {:>12.0f}\n",
                      &run == &runs.front() ? printable(p->name) : "", run.ranks, p->mean_seconds,
                      p->most_seconds, ratio(p->most_seconds, p->mean_seconds, 1), p->messages,
                      p->bytes, p->collectives);
    }
  }
  return text;
}

std::string runs_csv(const std::vector<RunCost>& runs) {
  std::string text =
      "run,ranks,vertices,steps,iterations,solver_iterations,seconds,speedup,efficiency,imbalance,"
      "ghosts,peak_memory_bytes,messages_per_solver_iteration,bytes_per_solver_iteration\n";
  for (const RunCost& r : runs) {
    const std::array numbers{
        r.ranks,        r.vertices,        r.steps,       r.iterations, r.solver_iterations,
        r.seconds,      r.speedup,         r.efficiency,  r.imbalance,  r.ghosts,
        r.memory_bytes, r.solver_messages, r.solver_bytes};
    text += fmt::format("{},{:.12g}\n", csv_text(r.name), fmt::join(numbers, ","));
  }
  return text;
}

std::string phases_csv(const std::vector<RunCost>& runs) {
  std::string text =
      "run,phase,ranks,mean_seconds,most_seconds,imbalance,messages,bytes,collectives\n";
  for (const RunCost& run : runs) {
    for (const RunCost::Phase& p : run.phases) {
      const std::array numbers{
          run.ranks,  p.mean_seconds, p.most_seconds, ratio(p.most_seconds, p.mean_seconds, 1),
          p.messages, p.bytes,        p.collectives};
      text += fmt::format("{},{},{:.12g}\n", csv_text(run.name), csv_text(p.name),
                          fmt::join(numbers, ","));
    }
  }
  return text;
}

}  // namespace weft
