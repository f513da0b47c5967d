#include "solvers/preconditioners/multilevel/aggregates.hpp"

#include <algorithm>

#include "framework/core/noise.hpp"

namespace weft {
namespace {

// A coupling is strong if it has this share of the size of the row's largest.
constexpr double strong_share = 0.1;
// In each round, nodes join the aggregate of a neighbour that has one.
constexpr int joining_rounds = 3;

/// The strong neighbours of each row, with the strongest first.
class StrongLinks {
 public:
  explicit StrongLinks(const LevelView& level) : starts_{0} {
    std::vector<std::pair<double, LocalIndex>> links;
    for (LocalIndex row = 0; row < level.row_count; ++row) {
      links.clear();
      if (level.nodes[row].id >= 0) {
        level.for_each_entry(row, [&](LocalIndex column, const RigidBlock& block) {
          if (column != row && level.nodes[column].id >= 0)
            links.emplace_back(
                squared_norm(block.ss[0]) + squared_norm(block.ss[1]) + squared_norm(block.ss[2]),
                column);
        });
      }
      std::ranges::sort(links, {}, [&](const auto& link) {
        return std::pair(-link.first, level.nodes[link.second].id);
      });
      for (const auto& [squared_size, column] : links) {
        if (squared_size > strong_share * strong_share * links.front().first)
          columns_.push_back(column);
      }
      starts_.push_back(columns_.size());
    }
  }

  std::span<const LocalIndex> of(LocalIndex row) const {
    return std::span(columns_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<LocalIndex> columns_;
};

}  // namespace

std::vector<LevelNode> find_aggregates(const LevelView& level) {
  const StrongLinks links(level);
  std::vector<LevelNode> parents(level.nodes.size());
  LocalIndex count = 0;
  const auto found = [&](LocalIndex row) {
    parents[row] = {level.nodes[row].id, level.nodes[row].at, {level.comm.rank(), count++}};
  };
  const auto rank_of = [&](LocalIndex v) { return noise(0, level.nodes[v].id); };
  for (LocalIndex row = 0; row < level.row_count; ++row) {
    if (!links.of(row).empty() &&
        std::ranges::all_of(links.of(row), [&](LocalIndex v) { return rank_of(v) < rank_of(row); }))
      found(row);
  }
  for (int round = 0; round < joining_rounds; ++round) {
    level.halo.update(parents);
    const std::vector<LevelNode> before = parents;
    for (LocalIndex row = 0; row < level.row_count; ++row) {
      const auto host =
          std::ranges::find_if(links.of(row), [&](LocalIndex v) { return before[v].id >= 0; });
      if (parents[row].id < 0 && host != links.of(row).end()) parents[row] = before[*host];
    }
  }
  for (LocalIndex row = 0; row < level.row_count; ++row) {
    if (parents[row].id < 0 && !links.of(row).empty()) found(row);
  }
  level.halo.update(parents);
  return parents;
}

}  // namespace weft
