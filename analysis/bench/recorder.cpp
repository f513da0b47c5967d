#include "analysis/bench/recorder.hpp"

#include <fmt/format.h>

#include <map>
#include <random>

#include "analysis/bench/ccd_queries.hpp"
#include "analysis/bench/exact_collision.hpp"
#include "framework/interfaces/ccd.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/meshes/write_ply.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {

/// A reservoir: each query so far is as likely as any other to be in it.
struct Recorder::Sample {
  std::size_t room = 0;
  std::vector<StoredQuery> queries = {};
  std::uint64_t seen = 0;
  std::mt19937_64 chance{1};

  void offer(const CcdQuery& query) {
    if (query.kind != PairKind::point_triangle && query.kind != PairKind::edge_edge) return;
    const std::size_t place = ++seen <= room ? queries.size() : chance() % seen;
    if (place >= room) return;
    queries.resize(std::max(queries.size(), place + 1));
    queries[place] = {query.kind, query.x, moved(query.x, query.move, 1)};
  }
};

namespace {

class Listening final : public Ccd {
 public:
  Listening(std::unique_ptr<Ccd> ccd, std::shared_ptr<Recorder::Sample> sample)
      : ccd_(std::move(ccd)), sample_(std::move(sample)) {}

  void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const override {
    for (const CcdQuery& query : queries) sample_->offer(query);
    ccd_->safe_times(queries, times);
  }

 private:
  std::unique_ptr<Ccd> ccd_;
  std::shared_ptr<Recorder::Sample> sample_;
};

}  // namespace

Recorder::Recorder(Scene& scene, std::size_t count)
    : sample_(std::make_shared<Sample>(Sample{count})) {
  scene.collision.ccd = [make = scene.collision.ccd, sample = sample_] {
    return std::make_unique<Listening>(make(), sample);
  };
}

void Recorder::reserve_in(OutputFolder& run) {
  run.reserve(
      {"queries.json", "vertex-face/rank_*.csv", "edge-edge/rank_*.csv", "frames/frame_*.ply"},
      "recorded");
}

std::string Recorder::write(OutputFolder& run) const {
  const Comm& comm = run.comm();
  const auto queries_file = [](PairKind kind, int rank) {
    return fmt::format("recorded/{}/rank_{}.csv", folder_for(kind), rank);
  };
  const auto frame_file = [](std::int64_t frame) {
    return fmt::format("recorded/frames/frame_{:04}.ply", frame);
  };

  std::optional<VtkhdfReader> series;
  collectively(comm, [&] { series.emplace(run.path() / "cloth.vtkhdf"); });
  on_root(comm, [&] {
    Words names;
    for (int rank = 0; rank < comm.size(); ++rank) {
      for (const PairKind kind : {PairKind::point_triangle, PairKind::edge_edge})
        names.push_back(queries_file(kind, rank));
    }
    for (std::int64_t frame = 0; frame < series->frame_count(); ++frame)
      names.push_back(frame_file(frame));
    run.add(names);
  });

  std::array<std::int64_t, 3> counts{};
  auto& [apart, colliding, undecided] = counts;
  collectively(comm, [&] {
    std::map<PairKind, std::string> rows;
    for (StoredQuery query : sample_->queries) {
      const std::optional<bool> truth = collides_exactly(query.kind, query.start, query.end);
      query.collides = truth == true;
      ++(!truth ? undecided : (*truth ? colliding : apart));
      if (truth) rows[query.kind] += query_rows(query);
    }
    for (const auto& [kind, text] : rows)
      write_file(run.path() / queries_file(kind, comm.rank()), text);

    for (std::int64_t frame = comm.rank(); frame < series->frame_count(); frame += comm.size())
      write_ply(run.path() / frame_file(frame), series->mesh(frame));
  });
  comm.sum_each(counts);
  const auto asked = comm.sum(static_cast<std::int64_t>(sample_->seen));
  on_root(comm, [&] {
    run.write("recorded/queries.json", to_text(Json{{"asked", asked},
                                                    {"apart", counts[0]},
                                                    {"colliding", counts[1]},
                                                    {"undecided", counts[2]}}));
  });
  return fmt::format(
      "Recorded {} of {} queries in {}: {} collide, and {} more were undecided and left out.",
      apart + colliding, asked, (run.path() / "recorded").string(), colliding, undecided);
}

}  // namespace weft
