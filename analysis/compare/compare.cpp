#include "analysis/compare/compare.hpp"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "analysis/audit/audit.hpp"
#include "framework/parallel/exchange.hpp"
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

std::vector<Scored> score_frame(const Comparison& comparison, std::size_t time) {
  std::vector<Scored> results(comparison.contestants.size());
  std::shared_ptr<const Specimen> reference;
  Mesh body;
  for (std::size_t k = 0; k < results.size(); ++k) {
    SeriesFrame frame = comparison.frame(k, time);
    const auto specimen = std::make_shared<const Specimen>(frame, comparison.scale);
    if (k == 0) {
      reference = specimen;
      body = frame.obstacles;
    }
    Measures measures = measure_alone(*specimen);
    if (frame.obstacles.triangles.empty()) frame.obstacles = body;
    measures.intersections = static_cast<double>(audit_frame(frame, {}).intersections);
    if (time > 0 && time + 1 < comparison.times.size())
      measures.flicker_degrees = flicker_degrees(Shape(comparison.frame(k, time - 1)), *specimen,
                                                 Shape(comparison.frame(k, time + 1)));
    results[k].measures = measures;
    if (k == 0) continue;
    measure_against(*specimen, *reference, measures);
    results[k] = {measures, specimen->mesh(), error_fields(*specimen, *reference), specimen->relief,
                  specimen->curvatures};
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
    on_root(comm, [&] { output.add(std::vector{stem + ".vtkhdf", stem + ".xdmf"}); });
    writers.emplace_back(comm, output.path() / stem, SeriesPlan{0, true, 1 << 14});
  }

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
    Mail<Measures> mail;
    for (const Scored& scored : mine) mail[0].push_back(scored.measures);
    for (std::size_t k = 0; const Measures& measures : deliver(comm, std::move(mail)))
      comparison.contestants[k++ % count].measures.push_back(measures);
  }
}

}  // namespace weft
