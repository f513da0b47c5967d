#include "solvers/preconditioners/multilevel/coarse_level.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "framework/core/noise.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/sum.hpp"

namespace weft {
namespace {

// Motions that are rigid piece by piece are too stiff, so their corrections are enlarged.
constexpr double over_correction = 1.5;
// A level that keeps more than this share of the nodes is the last.
constexpr double least_shrinking = 0.7;
constexpr int power_iterations = 8;

/// What a row of the finer level adds to the entry of its aggregate with another.
struct RowPart {
  VertexId child;
  LevelNode column;
  RigidBlock block;
};

struct Membership {
  LocalIndex parent;
  LevelNode child;
};

void add_part(std::vector<RowPart>& parts, const RowPart& part) {
  const auto same =
      std::ranges::find(parts, part.column.id, [](const RowPart& each) { return each.column.id; });
  if (same == parts.end()) return parts.push_back(part);
  same->block += part.block;
}

std::vector<RowPart> parts_of(const LevelView& finer, std::span<const LevelNode> parents,
                              LocalIndex row) {
  std::vector<RowPart> parts;
  parts.reserve(8);
  const LevelNode& child = finer.nodes[row];
  finer.for_each_entry(row, [&](LocalIndex column, const RigidBlock& block) {
    if (const LevelNode& parent = parents[column]; parent.id >= 0)
      add_part(parts,
               {child.id, parent, block.with_column_from(finer.nodes[column].at - parent.at)});
  });
  for (RowPart& part : parts) part.block = part.block.with_row_from(child.at - parents[row].at);
  return parts;
}

}  // namespace

CoarseLevel::CoarseLevel(const LevelView& finer, std::int64_t finer_count)
    : comm_(finer.comm), slot_count_(finer.row_count), halo_(comm_), child_halo_(comm_) {
  const std::vector<LevelNode> parents = find_aggregates(finer);
  for (LocalIndex v = 0; v < finer.row_count; ++v) {
    if (parents[v].id >= 0 && parents[v].id == finer.nodes[v].id) nodes_.push_back(parents[v]);
  }
  std::ranges::sort(nodes_, {}, [](const LevelNode& node) { return node.address.index; });
  row_count_ = static_cast<LocalIndex>(nodes_.size());
  assemble(finer, parents);
  prepare_smoother();
  const auto count = comm_.sum<std::int64_t>(row_count_);
  if (count <= 1 || static_cast<double>(count) > least_shrinking * static_cast<double>(finer_count))
    return;
  coarser_ =
      std::make_unique<CoarseLevel>(LevelView{comm_, nodes_, row_count_, halo_,
                                              [&](LocalIndex k, const LevelView::Visit& visit) {
                                                for (const auto& [column, block] : row(k))
                                                  visit(column, block);
                                              }},
                                    count);
}

void CoarseLevel::assemble(const LevelView& finer, std::span<const LevelNode> parents) {
  Mail<Membership> members;
  Mail<RowPart> sent;
  for (LocalIndex v = 0; v < finer.row_count; ++v) {
    if (parents[v].id < 0) continue;
    const auto [rank, index] = parents[v].address;
    members[rank].push_back({index, finer.nodes[v]});
    if (rank != comm_.rank())
      std::ranges::copy(parts_of(finer, parents, v), std::back_inserter(sent[rank]));
  }
  std::vector<Membership> all = deliver(comm_, std::move(members));
  std::vector<RowPart> received = deliver(comm_, std::move(sent)), sums;
  std::ranges::sort(all, {},
                    [](const Membership& each) { return std::pair(each.parent, each.child.id); });
  std::ranges::stable_sort(received, {}, &RowPart::child);

  std::vector<Ghost> ghosts, far_children;
  std::unordered_map<VertexId, LocalIndex> ghost_places;
  const auto column_of = [&](const LevelNode& node) {
    if (node.address.rank == comm_.rank()) return node.address.index;
    const auto [place, is_new] =
        ghost_places.try_emplace(node.id, static_cast<LocalIndex>(nodes_.size()));
    if (is_new) {
      ghosts.push_back({place->second, node.address});
      nodes_.push_back(node);
    }
    return place->second;
  };
  auto member = all.begin();
  for (LocalIndex k = 0; k < row_count_; ++k) {
    sums.clear();
    for (; member != all.end() && member->parent == k; ++member) {
      const auto& [id, at, address] = member->child;
      const bool is_own = address.rank == comm_.rank();
      children_.push_back({is_own ? address.index : slot_count_++, at - nodes_[k].at});
      if (!is_own) far_children.push_back({children_.back().slot, address});
      const auto theirs = std::ranges::equal_range(received, id, {}, &RowPart::child);
      for (const RowPart& part : is_own ? parts_of(finer, parents, address.index)
                                        : std::vector(theirs.begin(), theirs.end()))
        add_part(sums, part);
    }
    for (const RowPart& sum : sums) entries_.push_back({column_of(sum.column), sum.block});
    child_starts_.push_back(children_.size());
    entry_starts_.push_back(entries_.size());
  }
  halo_ = Halo(comm_, ghosts);
  child_halo_ = Halo(comm_, far_children);
}

void CoarseLevel::prepare_smoother() {
  std::vector<Screw> x(nodes_.size()), force(row_count_);
  for (LocalIndex k = 0; k < row_count_; ++k) {
    inverses_.push_back(std::ranges::find(row(k), k, &Entry::column)->block.inverted());
    force[k].shift = noise_vector(1, nodes_[k].id);
  }
  double largest = 1;
  for (int iteration = 1; iteration <= power_iterations; ++iteration) {
    for (LocalIndex k = 0; k < row_count_; ++k) x[k] = inverses_[k] * force[k];
    const std::vector<Screw> before = std::exchange(force, times(x));
    if (iteration < power_iterations) continue;
    std::array sums{Sum(true), Sum(true)};
    for (LocalIndex k = 0; k < row_count_; ++k) {
      sums[0] += power(x[k], force[k]);
      sums[1] += power(x[k], before[k]);
    }
    if (const std::vector<double> totals = Sum::totals(comm_, sums); totals[1] > 0)
      largest = totals[0] / totals[1];
  }
  // The cycle is positive definite as long as the estimate is above two thirds of the truth.
  const double weight = std::min(1.0, 4 / (3 * largest));
  for (auto& [ss, st, ts, tt] : inverses_) {
    for (Mat3* const part : {&ss, &st, &ts, &tt}) *part = weight * *part;
  }
}

std::vector<Screw> CoarseLevel::times(std::vector<Screw>& x) const {
  halo_.update(x);
  std::vector<Screw> product(row_count_);
  for (LocalIndex k = 0; k < row_count_; ++k) {
    Screw sum;
    for (const auto& [column, block] : row(k)) sum += block * x[column];
    product[k] = sum;
  }
  return product;
}

void CoarseLevel::correct(std::vector<Screw>& values) {
  const std::size_t finer_count = values.size();
  values.resize(slot_count_);
  child_halo_.update(values);
  std::vector<Screw> force(row_count_), x(nodes_.size());
  for (LocalIndex k = 0; k < row_count_; ++k) {
    for (const auto& [slot, offset] : children(k)) force[k] += values[slot].force_from(offset);
    x[k] = inverses_[k] * force[k];
  }
  const auto residual = [&] {
    std::vector<Screw> left = times(x);
    std::ranges::transform(force, left, left.begin(), std::minus());
    return left;
  };
  if (coarser_) {
    std::vector<Screw> change = residual();
    coarser_->correct(change);
    for (LocalIndex k = 0; k < row_count_; ++k) x[k] += over_correction * change[k];
  }
  const std::vector<Screw> left = residual();
  std::ranges::fill(values, Screw{});
  for (LocalIndex k = 0; k < row_count_; ++k) {
    x[k] += inverses_[k] * left[k];
    for (const auto& [slot, offset] : children(k)) values[slot] = x[k].motion_at(offset);
  }
  child_halo_.add_to_owners(std::span(values));
  values.resize(finer_count);
}

}  // namespace weft
