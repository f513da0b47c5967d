#include "analysis/compare/compare.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>
#include <utility>

#include "analysis/audit/audit.hpp"
#include "framework/parallel/exchange.hpp"
#include "io/series/run_files.hpp"
#include "io/series/series_writer.hpp"

namespace weft {
namespace {

/// One contestant's frame, with its fields.
struct Scored {
  Measures measures;
  Mesh mesh;
  ErrorFields errors;
  Relief relief;
  std::vector<double> curvatures;
  std::vector<Measures> against_reruns = {};

  FramePart part() const {
    return {mesh.points,
            mesh.triangles,
            false,
            false,
            {field("distance", errors.distance), field("normal_degrees", errors.normal_degrees),
             field("vertex_error", errors.vertex_error), field("height", relief.heights),
             field("crest", relief.crests)},
            {field("curvature", curvatures)}};
  }
};

/// A frame's obstacles, without those that yield.
Mesh firm_obstacles(const Comparison& comparison, const SeriesFrame& frame) {
  Mesh firm = frame.obstacles;
  if (!frame.obstacle_object.empty())
    std::erase_if(firm.triangles, [&](const auto& corners) {
      return comparison.yielding.contains(static_cast<int>(frame.obstacle_object[corners[0]]));
    });
  return firm;
}

std::vector<Scored> score_frame(const Comparison& comparison, std::size_t time) {
  std::vector<Scored> results(comparison.contestants.size());
  // The reference and its reruns come first, since the others are measured against them.
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(
      order, [&](std::size_t k) { return k == 0 || comparison.contestants[k].is_noise; });
  std::vector<std::shared_ptr<const Specimen>> references;
  Mesh body, firm;
  for (const std::size_t k : order) {
    SeriesFrame frame = comparison.frame(k, time);
    const auto specimen = std::make_shared<const Specimen>(frame, comparison.scale);
    if (k == 0) {
      body = frame.obstacles;
      firm = firm_obstacles(comparison, frame);
    }
    Measures measures = measure_alone(*specimen);
    measures.inside_share = share_inside(frame.cloth, body);
    frame.obstacles = firm;
    measures.intersections = static_cast<double>(audit_frame(frame, {}).intersections);
    if (time > 0 && time + 1 < comparison.times.size())
      measures.flicker_degrees = flicker_degrees(Shape(comparison.frame(k, time - 1)), *specimen,
                                                 Shape(comparison.frame(k, time + 1)));
    results[k].measures = measures;
    if (k == 0 || comparison.contestants[k].is_noise) references.push_back(specimen);
    if (k == 0) continue;
    measure_against(*specimen, *references[0], measures);
    results[k] = {measures, specimen->mesh(), error_fields(*specimen, *references[0]),
                  specimen->relief, specimen->curvatures};
    for (std::size_t rerun = 1; rerun < references.size() && !comparison.contestants[k].is_noise;
         ++rerun)
      measure_against(*specimen, *references[rerun],
                      results[k].against_reruns.emplace_back(measures));
  }
  return results;
}

}  // namespace

std::vector<Measures> measure_frame(const Comparison& comparison, std::size_t time) {
  std::vector<Measures> all(comparison.contestants.size());
  std::ranges::transform(score_frame(comparison, time), all.begin(), &Scored::measures);
  return all;
}

void score(Comparison& comparison, OutputFolder& output) {
  const Comm& comm = output.comm();
  const std::size_t count = comparison.contestants.size(), ranks = comm.size();
  std::deque<SeriesWriter> writers;
  for (std::size_t k = 1; k < count; ++k) {
    const std::string stem = fmt::format("errors_{}", k);
    std::vector files{stem + ".vtkhdf", stem + ".xdmf"};
    for (std::int64_t frame = 0; frame < std::ssize(comparison.scored); ++frame)
      files.push_back(views_name(stem, frame));
    on_root(comm, [&] { output.add(files); });
    writers.emplace_back(comm, output.path() / stem, SeriesPlan{0, true, 1 << 14});
  }

  struct Row {
    std::size_t contestant, rerun;
    Measures measures;
  };
  const Scored nothing;
  for (std::size_t first = 0; first < comparison.scored.size(); first += ranks) {
    const auto turns = std::span(comparison.scored)
                           .subspan(first, std::min(ranks, comparison.scored.size() - first));
    std::vector<Scored> mine;
    collectively(comm, [&] {
      if (std::cmp_less(comm.rank(), turns.size()))
        mine = score_frame(comparison, turns[comm.rank()]);
    });
    for (int turn = 0; turn < std::ssize(turns); ++turn) {
      for (std::size_t k = 1; k < count; ++k)
        writers[k - 1].append(comparison.times[turns[turn]],
                              (turn == comm.rank() ? mine[k] : nothing).part());
    }
    Mail<Row> mail;
    for (std::size_t k = 0; k < mine.size(); ++k) {
      mail[0].push_back({k, 0, mine[k].measures});
      for (std::size_t rerun = 0; const Measures& measures : mine[k].against_reruns)
        mail[0].push_back({k, ++rerun, measures});
    }
    for (const auto& [k, rerun, measures] : deliver(comm, std::move(mail))) {
      Contestant& contestant = comparison.contestants[k];
      contestant.against_reruns.resize(std::max(contestant.against_reruns.size(), rerun));
      (rerun == 0 ? contestant.measures : contestant.against_reruns[rerun - 1]).push_back(measures);
    }
  }
}

}  // namespace weft
