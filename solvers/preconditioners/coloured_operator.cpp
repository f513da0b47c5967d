#include "solvers/preconditioners/coloured_operator.hpp"

#include <numeric>

#include "framework/core/refill.hpp"

namespace weft {
namespace {

constexpr int earlier = 0, same = 1, later = 2;

}  // namespace

ColouredOperator::ColouredOperator(const SystemRows& rows)
    : comm_(rows.model().comm), mirrored_(rows), colouring_(colour_vertices(rows.model())) {}

inline Float4 ColouredOperator::Part::product(std::size_t row, const Float4* values) const {
  Float4 x{}, y{}, z{};
  const PackedBlock* const end = blocks.data() + ends[row + 1];
  for (const PackedBlock* block = blocks.data() + ends[row]; block != end; ++block) {
    const Float4 value = values[block->column()];
    x += block->row(0) * value;
    y += block->row(1) * value;
    z += block->row(2) * value;
  }
  return lane_sums(x, y, z);
}

bool ColouredOperator::pack(SystemRows& rows) {
  const bool is_definite = find_scales(rows);
  rows.halo().update(scales_);
  order_rows(rows);
  for (Part& part : parts_) {
    reserve_for_refill(part.blocks,
                       mirrored_.entry_count() / 2 + 6 * rows.system().couplings.size());
    part.blocks.clear();
    part.ends.assign(1, 0);
  }
  const std::vector<std::int32_t>& colours = colouring_.colours;
  for (const LocalIndex row : vertices_) {
    const Mat3 left = scales_[row];
    mirrored_.for_each_entry(rows, row, [&](LocalIndex column, const auto& entry) {
      if (scales_[column][0].x == 0) return;
      const int part =
          (colours[column] >= colours[row] ? 1 : 0) + (colours[column] > colours[row] ? 1 : 0);
      parts_[part].blocks.emplace_back().set(left, entry, scales_[column], column);
    });
    for (Part& part : parts_) part.ends.push_back(part.blocks.size());
  }
  backward_.resize(rows.column_count());
  forward_.resize(rows.column_count());
  return is_definite;
}

bool ColouredOperator::find_scales(const SystemRows& rows) {
  for (const LocalIndex row : vertices_) scales_[row] = {};
  vertices_.assign(rows.free_rows().begin(), rows.free_rows().end());
  scales_.resize(rows.model().owned_count());
  scales_.resize(rows.column_count());
  bool definite = true;
  for (const LocalIndex row : vertices_) {
    scales_[row] = row_scale(rows.diagonal(row));
    definite &= std::isfinite(scales_[row][2].z);
  }
  return definite;
}

void ColouredOperator::order_rows(const SystemRows& rows) {
  std::vector<std::int32_t>& colours = colouring_.colours;
  colours.resize(rows.column_count());
  rows.halo().update(colours);
  colour_start_.assign(colouring_.count + 2, 0);
  for (const LocalIndex row : rows.free_rows()) ++colour_start_[colours[row] + 2];
  std::partial_sum(colour_start_.begin(), colour_start_.end(), colour_start_.begin());
  for (const LocalIndex row : rows.free_rows()) vertices_[colour_start_[colours[row] + 1]++] = row;
  halos_.clear();
  for (int colour = 0; colour < colouring_.count; ++colour)
    halos_.push_back(rows.halo().only(
        [&](LocalIndex v) { return colours[v] == colour && scales_[v][0].x != 0; }));
}

/// backward = (1 + U)^-1 in.
void ColouredOperator::sweep_backward(std::span<const Float4> in) {
  Float4* const t = backward_.data();
  for (int colour = colouring_.count; colour-- > 0;) {
    for (std::size_t i = colour_start_[colour]; i < colour_start_[colour + 1]; ++i)
      t[vertices_[i]] = in[i] - parts_[later].product(i, t);
    halos_[colour].update(backward_);
  }
}

/// Calls `done(i, value)` with each entry of (1 + L)^-1 `given(i)`.
template <class Given, class Done>
void ColouredOperator::sweep_forward(Given&& given, Done&& done) {
  Float4* const w = forward_.data();
  for (int colour = 0; colour < colouring_.count; ++colour) {
    if (colour > 0) halos_[colour - 1].update(forward_);
    for (std::size_t i = colour_start_[colour]; i < colour_start_[colour + 1]; ++i)
      done(i, w[vertices_[i]] = given(i) - parts_[earlier].product(i, w));
  }
}

double ColouredOperator::transform(std::span<const Vec3> rhs, std::span<Float4> result) {
  Sum sum(is_reproducible);
  for (const LocalIndex row : vertices_) sum += squared_norm(rhs[row] * scales_[row]);
  const double unit = std::sqrt(sum.total(comm_));
  if (unit == 0 || !std::isfinite(unit)) return unit;
  sweep_forward(
      [&](std::size_t i) { return to_floats(rhs[vertices_[i]] * scales_[vertices_[i]] / unit); },
      [&](std::size_t i, Float4 value) { result[i] = value; });
  return unit;
}

void ColouredOperator::apply(std::span<const Float4> in, std::span<Float4> out) {
  sweep_backward(in);
  const Float4* const t = backward_.data();
  sweep_forward(
      [&](std::size_t i) {
        return in[i] + (relaxation - 2) * t[vertices_[i]] + parts_[same].product(i, t);
      },
      [&](std::size_t i, Float4 value) { out[i] = value + t[vertices_[i]]; });
}

void ColouredOperator::recover(std::span<const Float4> solved, double unit,
                               std::span<Vec3> solution) {
  sweep_backward(solved);
  for (const LocalIndex row : vertices_) {
    const Float4 value = backward_[row];
    solution[row] = unit * (scales_[row] * Vec3{value[0], value[1], value[2]});
  }
}

}  // namespace weft
