#include <utility>

#include "framework/core/refill.hpp"
#include "solvers/preconditioners/ssor_operator.hpp"

namespace weft {

bool SsorOperator::pack(SystemRows& rows) {
  comm_ = &rows.model().comm;
  system_ = &rows;
  if (comm_->any(!find_scales(rows))) return false;
  rows.halo().update(scales_);
  order_rows(rows);
  reserve_for_refill(blocks_, rows.most_entries() + 1);
  with_early_.clear();
  with_late_.clear();
  handed_over_.clear();
  const auto pack_rows = [&](std::span<Row> some) {
    auto handed = handed_over_.begin(), end = handed_over_.end();
    for (Row& row : some) {
      const std::size_t first = block_count_;
      pack_row(rows, row.vertex);
      if (comm_->size() > 1) sort_out(row.vertex, first, rows.model().owned_count());
      for (; handed != end && handed->row == row.vertex; ++handed) {
        blocks_.resize(std::max(blocks_.size(), block_count_ + 1));
        blocks_[block_count_++] = handed->block;
      }
      row.block_count = static_cast<std::int32_t>(block_count_ - first);
    }
  };
  // The late rows are packed first, since they hand blocks over. So their blocks come first too.
  block_count_ = 0;
  pack_rows(std::span(rows_).subspan(early_rows_));
  late_blocks_ = block_count_;
  std::ranges::stable_sort(handed_over_, {}, &LooseBlock::row);
  pack_rows(std::span(rows_).first(early_rows_));
  plan_halos(rows);
  backward_.resize(rows.column_count());
  forward_.resize(rows.column_count());
  return true;
}

bool SsorOperator::find_scales(SystemRows& rows) {
  for (const Row& row : rows_) scales_[row.vertex] = {};
  rows_.clear();
  rows_.reserve(rows.model().owned_count());
  scales_.resize(rows.model().owned_count());
  scales_.resize(rows.column_count());
  bool definite = true;
  for (const LocalIndex vertex : rows.free_rows()) {
    scales_[vertex] = row_scale(rows.diagonal(vertex));
    definite &= std::isfinite(scales_[vertex][2].z);
    rows_.push_back({vertex, 0});
  }
  return definite;
}

void SsorOperator::order_rows(const SystemRows& rows) {
  early_rows_ = rows_.size();
  if (comm_->size() == 1) return;
  is_late_ = rows.coupled_to_lower_ranks();
  rows.halo().update(is_late_);
  early_rows_ -= std::ranges::stable_partition(rows_, [&](const Row& row) {
                   return is_late_[row.vertex] == 0;
                 }).size();
}

void SsorOperator::plan_halos(const SystemRows& rows) {
  std::vector<Ghost> early;
  if (comm_->size() > 1) {
    std::vector<std::uint8_t> is_used(rows.column_count());
    for (const LooseBlock& loose : with_early_) is_used[loose.block.column()] = 1;
    for (LocalIndex column = rows.model().owned_count(); column < std::ssize(is_used); ++column) {
      if (is_used[column] != 0) early.push_back({column, rows.address(column)});
    }
  }
  late_halo_ =
      rows.halo().only([&](LocalIndex v) { return scales_[v][0].x != 0 && is_late_[v] != 0; });
  early_halo_.emplace(*comm_, early);
}

void SsorOperator::sort_out(LocalIndex vertex, std::size_t first, LocalIndex owned_count) {
  if (is_late_[vertex] == 0) return;
  const std::size_t end = std::exchange(block_count_, first);
  for (Block block : std::span(blocks_).subspan(first, end - first)) {
    const auto column = static_cast<LocalIndex>(block.column());
    if (column >= owned_count) {
      (is_late_[column] != 0 ? with_late_ : with_early_).push_back({block, vertex});
    } else if (is_late_[column] != 0) {
      blocks_[block_count_++] = block;
    } else {
      for (const auto& [i, j] : {std::pair{1, 3}, {2, 6}, {5, 7}})
        std::swap(block.entries[i], block.entries[j]);
      block.tagged_column = vertex + Block::tag;
      handed_over_.push_back({block, column});
    }
  }
}

void SsorOperator::pack_row(SystemRows& rows, LocalIndex vertex) {
  const auto [columns, blocks] = rows.blocks(vertex);
  const auto [far_columns, scalars] = rows.scalars(vertex);
  blocks_.resize(std::max(blocks_.size(), block_count_ + columns.size() + far_columns.size() + 1));
  const Mat3 left = scales_[vertex];
  Block* next = &blocks_[block_count_];
  const auto put = [&](LocalIndex column, const auto& entry) {
    next->set(left, entry, scales_[column], column);
    next += scales_[column][0].x != 0 ? 1 : 0;
  };
  for (std::size_t k = 0; k < columns.size(); ++k) put(columns[k], blocks[k]);
  for (std::size_t k = 0; k < far_columns.size(); ++k) put(far_columns[k], scalars[k]);
  block_count_ = next - blocks_.data();
}

}  // namespace weft
