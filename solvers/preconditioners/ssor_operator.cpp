#include "solvers/preconditioners/ssor_operator.hpp"

namespace weft {
namespace {

// In bytes. One core's own prefetcher does not keep enough of the matrix in flight.
constexpr std::ptrdiff_t prefetch_distance = 2048;

/// As much as a usual row holds. The address may be outside the matrix.
void prefetch(const void* from, std::ptrdiff_t offset) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(from) + offset;
  for (std::uintptr_t line = first; line != first + 192; line += 64) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
  }
}

Float4 without_fourth(Float4 v) { return __builtin_shufflevector(v, Float4{}, 0, 1, 2, 7); }

Float4 product(const PackedBlock& block, Float4 value) {
  return lane_sums(block.row(0) * value, block.row(1) * value, block.row(2) * value);
}

}  // namespace

/// backward = (1 + U)^-1 in, and forward = in + (diagonal - 2) backward.
void SsorOperator::sweep_backward(std::span<const Float4> in) {
  sweep_backward(in, stage(Border::lower));
  late_halo_->update(std::span(backward_), [&] { sweep_backward(in, stage(Border::none)); });
  sweep_backward(in, stage(Border::higher));
}

void SsorOperator::sweep_backward(std::span<const Float4> in, const Stage& stage) {
  Float4 *const t = backward_.data(), *const w = forward_.data();
  const Row* const rows = rows_.data();
  const Block* const blocks = blocks_.data();
  for (std::size_t i = stage.end_row, from = stage.first_row; i-- > from;) {
    const Row row = rows[i];
    const Block* block = blocks + row.end_block;
    prefetch(block, -prefetch_distance);
    Float4 x{}, y{}, z{};
    for (const Block* const first = blocks + row.first_block; block != first;) {
      const Float4 value = t[(--block)->column()];
      x += block->row(0) * value;
      y += block->row(1) * value;
      z += block->row(2) * value;
    }
    const Float4 given = in[i], value = given - lane_sums(x, y, z);
    t[row.vertex] = value;
    w[row.vertex] = given + (relaxation - 2) * value;
  }
}

/// Calls `done(i, vertex, value)` with each entry of (1 + L)^-1 forward.
template <class Done>
void SsorOperator::sweep_forward(Done&& done) {
  sweep_forward(stage(Border::higher), done);
  early_halo_->update(std::span(forward_), [&] { sweep_forward(stage(Border::none), done); });
  for (const auto& [block, row] : with_early_)
    forward_[row] -= product(block, without_fourth(forward_[block.column()]));
  sweep_forward(stage(Border::lower), done);
}

template <class Done>
void SsorOperator::sweep_forward(const Stage& stage, Done&& done) {
  const Block* const blocks = blocks_.data();
  Float4* const w = forward_.data();
  const Row* const rows = rows_.data();
  for (std::size_t i = stage.first_row, to = stage.end_row; i < to; ++i) {
    const Row row = rows[i];
    const Float4 value = w[row.vertex];
    const Block* block = blocks + row.first_block;
    prefetch(block, prefetch_distance);
    for (const Block* const end = blocks + row.end_block; block != end; ++block) {
      w[block->column()] -=
          value[0] * block->row(0) + value[1] * block->row(1) + value[2] * block->row(2);
    }
    done(i, row.vertex, without_fourth(value));
  }
}

double SsorOperator::transform(std::span<const Vec3> rhs, std::span<Float4> result) {
  double sum = 0;
  for (const Row& row : rows_) sum += squared_norm(rhs[row.vertex] * scales_[row.vertex]);
  const double unit = std::sqrt(comm_->sum(sum));
  if (unit == 0 || !std::isfinite(unit)) return unit;
  for (const Row& row : rows_)
    forward_[row.vertex] = to_floats(rhs[row.vertex] * scales_[row.vertex] / unit);
  sweep_forward([&](std::size_t i, LocalIndex, Float4 value) { result[i] = value; });
  return unit;
}

/// A wide term is not preconditioned.
void SsorOperator::add_wide_term(const WideTerm& term) {
  const std::span<const LocalIndex> vertices = term.vertices.value_or(system_->free_rows());
  const auto is_free = [&](LocalIndex v) { return scales_[v][0].x != 0; };
  for (const LocalIndex v : vertices) {
    const Float4 value = backward_[v];
    if (is_free(v)) wide_input_[v] = scales_[v] * Vec3{value[0], value[1], value[2]};
    wide_product_[v] = {};
  }
  term.add_product(wide_input_, wide_product_);
  for (const LocalIndex v : vertices) {
    if (is_free(v)) forward_[v] += to_floats(wide_product_[v] * scales_[v]);
  }
}

void SsorOperator::apply(std::span<const Float4> in, std::span<Float4> out) {
  sweep_backward(in);
  for (const WideTerm& term : system_->wide_terms()) add_wide_term(term);
  for (const auto& [block, row] : with_late_)
    forward_[row] += product(block, backward_[block.column()]);
  sweep_forward([out, t = backward_.data()](std::size_t i, LocalIndex vertex, Float4 value) {
    out[i] = value + t[vertex];
  });
}

void SsorOperator::recover(std::span<const Float4> solved, double unit, std::span<Vec3> solution) {
  sweep_backward(solved);
  for (const Row& row : rows_) {
    const Float4 value = backward_[row.vertex];
    solution[row.vertex] = unit * (scales_[row.vertex] * Vec3{value[0], value[1], value[2]});
  }
}

std::size_t SsorOperator::bytes_per_product() const {
  // Each sweep reads the matrix, and passes over three vectors.
  return 2 * (block_count_ * sizeof(Block) + rows_.size() * (sizeof(Row) + 3 * sizeof(Float4)));
}

}  // namespace weft
