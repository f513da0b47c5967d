#include <algorithm>
#include <numeric>
#include <utility>

#include "framework/core/refill.hpp"
#include "solvers/preconditioners/ssor_operator.hpp"

namespace weft {

bool SsorOperator::pack(SystemRows& rows) {
  comm_ = &rows.model().comm;
  system_ = &rows;
  const bool is_definite = find_scales(rows);
  rows.halo().update(scales_);
  order_rows(rows);
  reserve_for_refill(blocks_, rows.most_entries() + 1);
  with_early_.clear();
  with_late_.clear();
  for (Stage& each : stages_) each.handed_over.clear();
  // The later stages are packed first, since they hand blocks over.
  block_count_ = 0;
  levels_.resize(rows.column_count());
  std::size_t first_of_stage = 0;
  for (const Border border : {Border::lower, Border::none, Border::higher}) {
    auto& [first_row, end_row, handed_over] = stage(border);
    first_of_stage = block_count_;
    std::ranges::stable_sort(handed_over, {}, &LooseBlock::row);
    auto handed = handed_over.begin();
    for (Row& row : std::span(rows_).subspan(first_row, end_row - first_row)) {
      const std::size_t first = block_count_;
      pack_row(rows, row.vertex);
      if (comm_->size() > 1 && border != Border::higher)
        sort_out(row.vertex, first, rows.model().owned_count());
      for (; handed != handed_over.end() && handed->row == row.vertex; ++handed) {
        blocks_.resize(std::max(blocks_.size(), block_count_ + 1));
        blocks_[block_count_++] = handed->block;
      }
      row.first_block = static_cast<std::int32_t>(first);
      row.end_block = static_cast<std::int32_t>(block_count_);
    }
    interleave(std::span(rows_).subspan(first_row, end_row - first_row));
  }
  std::vector<std::uint8_t> is_used(rows.column_count());
  for (const auto* const list : {&with_early_, &with_late_}) {
    for (const LooseBlock& loose : *list) is_used[loose.block.column()] = 1;
  }
  // The early rows come last, and keep their blocks with other ranks' columns.
  for (std::size_t k = first_of_stage; k < block_count_; ++k) is_used[blocks_[k].column()] = 1;
  const Halo used = rows.halo().needed(is_used);
  const auto halo_of = [&](Border border) {
    return used.only([&](LocalIndex v) { return borders_[v] == border; });
  };
  early_halo_ = halo_of(Border::higher);
  late_halo_ = halo_of(Border::lower);
  backward_.resize(rows.column_count());
  forward_.resize(rows.column_count());
  if (!rows.wide_terms().empty()) {
    wide_input_.assign(rows.model().owned_count(), Vec3{});
    wide_product_.resize(wide_input_.size());
  }
  return is_definite;
}

bool SsorOperator::find_scales(SystemRows& rows) {
  for (const Row& row : rows_) scales_[row.vertex] = {};
  rows_.reserve(rows.model().owned_count());
  scales_.resize(rows.column_count());
  const std::span<const LocalIndex> vertices = rows.free_rows();
  rows_.resize(vertices.size());
  std::ranges::transform(vertices, rows_.begin(), [](LocalIndex vertex) { return Row{vertex}; });
  bool definite = true;
  // Three rows for each lane. A last batch that is short leaves old ones, whose scales go unused.
  std::array<Vec3, std::size_t{3} * Lanes::width> diagonals;
  for (std::size_t first = 0; first < vertices.size(); first += Lanes::width) {
    const auto count =
        static_cast<int>(std::min<std::size_t>(Lanes::width, vertices.size() - first));
    for (int lane = 0; lane < count; ++lane) {
      const Mat3 diagonal = rows.diagonal(vertices[first + lane]);
      for (int i = 0; i < 3; ++i) diagonals[3 * lane + i] = diagonal[i];
    }
    const auto row = [&](int i) { return gather(diagonals, {i, 3 + i, 6 + i, 9 + i}); };
    const Mat3Lanes scale = row_scale(Mat3Lanes{{row(0), row(1), row(2)}});
    for (int lane = 0; lane < count; ++lane) {
      scales_[vertices[first + lane]] = {
          {in_lane(scale[0], lane), in_lane(scale[1], lane), in_lane(scale[2], lane)}};
      definite &= std::isfinite(scale[2].z[lane]);
    }
  }
  return definite;
}

void SsorOperator::order_rows(const SystemRows& rows) {
  std::size_t early = 0, late = rows_.size();
  if (comm_->size() > 1) {
    borders_ = rows.borders();
    rows.halo().update(borders_);
    const auto put_first = [&](std::size_t from, Border border) {
      return rows_.size() -
             std::ranges::stable_partition(std::span(rows_).subspan(from), [&](const Row& row) {
               return borders_[row.vertex] == border;
             }).size();
    };
    early = put_first(0, Border::higher);
    late = put_first(early, Border::none);
  }
  stage(Border::higher).end_row = stage(Border::none).first_row = early;
  stage(Border::none).end_row = stage(Border::lower).first_row = late;
  stage(Border::lower).end_row = rows_.size();
}

/// In the order of the mesh, each row needs the result of the one before, and the processor mostly
/// waits. A row's level is one more than the highest of those that it needs. Sorting a window of
/// rows by level puts independent rows side by side, and changes no result but for rounding.
void SsorOperator::interleave(std::span<Row> rows) {
  // A window ends once it has this many rows for each level. A longer one would strain the caches.
  constexpr int rows_per_level = 4, fewest_rows = 64;
  std::int32_t* const levels = levels_.data();
  for (const Row& row : rows) levels[row.vertex] = 0;
  std::vector<Row> window;
  std::vector<std::int32_t> starts;
  for (std::int32_t base = 0, top = 0; !rows.empty(); base = ++top) {
    std::ptrdiff_t size = 0;
    while (size < std::ssize(rows) &&
           size < std::max(fewest_rows, rows_per_level * (top - base + 1))) {
      const Row row = rows[size++];
      const std::int32_t level = levels[row.vertex] = std::max(base, levels[row.vertex]);
      top = std::max(top, level);
      for (std::int32_t k = row.first_block; k < row.end_block; ++k) {
        std::int32_t& waiting = levels[blocks_[k].column()];
        waiting = std::max(waiting, level + 1);
      }
    }
    window.assign(rows.begin(), rows.begin() + size);
    starts.assign(top - base + 2, 0);
    for (const Row& row : window) ++starts[levels[row.vertex] - base + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Row& row : window) rows[starts[levels[row.vertex] - base]++] = row;
    rows = rows.subspan(size);
  }
}

void SsorOperator::sort_out(LocalIndex vertex, std::size_t first, LocalIndex owned_count) {
  const Border own = borders_[vertex];
  const auto is_in_order = [&](const Block& block) { return borders_[block.column()] >= own; };
  if (own == Border::none &&
      std::ranges::all_of(std::span(blocks_).subspan(first, block_count_ - first), is_in_order))
    return;
  const std::size_t end = std::exchange(block_count_, first);
  for (Block block : std::span(blocks_).subspan(first, end - first)) {
    const auto column = static_cast<LocalIndex>(block.column());
    if (column >= owned_count) {
      (borders_[column] == Border::lower ? with_late_ : with_early_).push_back({block, vertex});
    } else if (is_in_order(block)) {
      blocks_[block_count_++] = block;
    } else {
      for (const auto& [i, j] : {std::pair{1, 3}, {2, 6}, {5, 7}})
        std::swap(block.entries[i], block.entries[j]);
      block.tagged_column = vertex + Block::tag;
      stage(borders_[column]).handed_over.push_back({block, column});
    }
  }
}

void SsorOperator::pack_row(SystemRows& rows, LocalIndex vertex) {
  const auto [columns, blocks] = rows.blocks(vertex);
  const auto [far_columns, scalars] = rows.scalars(vertex);
  blocks_.resize(std::max(blocks_.size(), block_count_ + columns.size() + far_columns.size() + 1));
  const Mat3& left = scales_[vertex];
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
