#include <utility>

#include "framework/core/refill.hpp"
#include "solvers/linear/ssor_operator.hpp"

namespace weft {
namespace {

/// The inverse of L^T, where L L^T is the matrix. It is not finite unless that is positive
/// definite.
Mat3 inverse_cholesky(const Mat3& a) {
  const double i0 = 1 / std::sqrt(a[0].x), l10 = a[0].y * i0, l20 = a[0].z * i0;
  const double i1 = 1 / std::sqrt(a[1].y - l10 * l10), l21 = (a[1].z - l20 * l10) * i1;
  const double i2 = 1 / std::sqrt(a[2].z - l20 * l20 - l21 * l21), m10 = -l10 * i0 * i1;
  return {{{{i0, m10, -(l20 * i0 + l21 * m10) * i2}, {0, i1, -l21 * i1 * i2}, {0, 0, i2}}}};
}

/// The rows of a matrix, each with a fourth entry of no meaning.
using WideRows = std::array<Double4, 3>;

WideRows wide_rows(const Mat3& m) {
  const auto* const entries = reinterpret_cast<const double*>(&m);
  const auto last = load<Double4>(entries + 5);
  return {load<Double4>(entries), load<Double4>(entries + 3),
          __builtin_shufflevector(last, last, 1, 2, 3, 3)};
}

WideRows times(const Mat3& a, const WideRows& b) {
  const auto row = [&](const Vec3& r) { return r.x * b[0] + r.y * b[1] + r.z * b[2]; };
  return {row(a[0]), row(a[1]), row(a[2])};
}

}  // namespace

bool SsorOperator::pack(SystemRows& rows) {
  comm_ = &rows.model().comm;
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
    scales_[vertex] = inverse_cholesky((1.0 / relaxation) * rows.diagonal(vertex));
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
  std::vector<Ghost> late, early;
  if (comm_->size() > 1) {
    std::vector<std::uint8_t> is_used(rows.column_count());
    for (const LooseBlock& loose : with_early_) is_used[loose.block.column()] = 1;
    for (LocalIndex column = rows.model().owned_count(); column < std::ssize(is_used); ++column) {
      if (scales_[column][0].x != 0 && is_late_[column] != 0)
        late.push_back({column, rows.address(column)});
      if (is_used[column] != 0) early.push_back({column, rows.address(column)});
    }
  }
  late_halo_.emplace(*comm_, late);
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
  const auto put = [&](LocalIndex column, const WideRows& right) {
    const WideRows scaled{left[0].x * right[0], left[0].y * right[0] + left[1].y * right[1],
                          left[0].z * right[0] + left[1].z * right[1] + left[2].z * right[2]};
    for (int k = 0; k < 3; ++k)
      store(reinterpret_cast<float*>(next) + 3 * k, __builtin_convertvector(scaled[k], Float4));
    next->tagged_column = column + Block::tag;
    next += scales_[column][0].x != 0 ? 1 : 0;
  };
  for (std::size_t k = 0; k < columns.size(); ++k)
    put(columns[k], times(blocks[k], wide_rows(scales_[columns[k]])));
  for (std::size_t k = 0; k < far_columns.size(); ++k) {
    const WideRows right = wide_rows(scales_[far_columns[k]]);
    put(far_columns[k], {scalars[k] * right[0], scalars[k] * right[1], scalars[k] * right[2]});
  }
  block_count_ = next - blocks_.data();
}

}  // namespace weft
