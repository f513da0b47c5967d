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

namespace fs = std::filesystem;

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

std::string Recorder::write(const Comm& comm, const fs::path& run) const {
  const fs::path folder = run / "recorded";
  on_root(comm, [&] {
    for (const char* part : {"vertex-face", "edge-edge", "frames"}) {
      remove_all(folder / part);
      create_directories(folder / part);
    }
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
      write_file(folder / folder_for(kind) / fmt::format("rank_{}.csv", comm.rank()), text);
    const VtkhdfReader series(run / "cloth.vtkhdf");
    for (std::int64_t frame = comm.rank(); frame < series.frame_count(); frame += comm.size())
      write_ply(folder / "frames" / fmt::format("frame_{:04}.ply", frame), series.mesh(frame));
  });
  comm.sum_each(counts);
  const auto asked = comm.sum(static_cast<std::int64_t>(sample_->seen));
  on_root(comm, [&] {
    write_file(folder / "queries.json", to_text(Json{{"asked", asked},
                                                     {"apart", counts[0]},
                                                     {"colliding", counts[1]},
                                                     {"undecided", counts[2]}}));
  });
  return fmt::format(
      "Recorded {} of {} queries in {}: {} collide, and {} more were undecided and left out.",
      apart + colliding, asked, folder.string(), colliding, undecided);
}

}  // namespace weft
