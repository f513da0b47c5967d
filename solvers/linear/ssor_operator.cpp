#include "solvers/linear/ssor_operator.hpp"

#include <cstring>
#include <optional>

namespace weft {
namespace {

using Float4 = float __attribute__((vector_size(16)));

constexpr float relaxation = 1.2F;

/// The inverse of L, where L L^T is the matrix.
std::optional<Mat3> inverse_cholesky(const Mat3& a) {
  const double i0 = 1 / std::sqrt(a[0].x), l10 = a[0].y * i0, l20 = a[0].z * i0;
  const double i1 = 1 / std::sqrt(a[1].y - l10 * l10), l21 = (a[1].z - l20 * l10) * i1;
  const double i2 = 1 / std::sqrt(a[2].z - l20 * l20 - l21 * l21), m10 = -l10 * i0 * i1;
  if (!std::isfinite(i0 + i1 + i2)) return std::nullopt;
  return Mat3{{{{i0, 0, 0}, {m10, i1, 0}, {-(l20 * i0 + l21 * m10) * i2, -l21 * i1 * i2, i2}}}};
}

Float4 narrow(const Vec3& v) {
  return Float4{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}
Vec3 widen(Float4 v) { return {v[0], v[1], v[2]}; }

/// The last row is loaded from one entry earlier, since the column's bits would be a slow denormal.
template <class Block>
std::array<Float4, 3> rows_of(const Block& block) {
  std::array<Float4, 3> rows;
  std::memcpy(&rows[0], &block.entries[0], sizeof(Float4));
  std::memcpy(&rows[1], &block.entries[3], sizeof(Float4));
  std::memcpy(&rows[2], &block.entries[5], sizeof(Float4));
  rows[2] = __builtin_shufflevector(rows[2], rows[2], 1, 2, 3, 3);
  return rows;
}

/// The sums of the first three lanes of each.
Float4 lane_sums(Float4 a, Float4 b, Float4 c) {
  const Float4 zero{};
  const Float4 ab = __builtin_shufflevector(a, b, 0, 4, 1, 5),
               cz = __builtin_shufflevector(c, zero, 0, 4, 1, 5);
  const Float4 ab2 = __builtin_shufflevector(a, b, 2, 6, 3, 7),
               cz2 = __builtin_shufflevector(c, zero, 2, 6, 3, 7);
  return __builtin_shufflevector(ab, cz, 0, 1, 4, 5) + __builtin_shufflevector(ab, cz, 2, 3, 6, 7) +
         __builtin_shufflevector(ab2, cz2, 0, 1, 4, 5);
}

}  // namespace

bool SsorOperator::pack(SystemRows& rows) {
  const Model& model = rows.model();
  const LocalIndex count = model.owned_count();
  halo_ = &rows.halo();
  scales_.assign(rows.column_count(), Mat3{});
  bool definite = true;
  for (LocalIndex i = 0; i < count; ++i) {
    if (model.is_driven(i)) continue;
    const std::optional<Mat3> scale = inverse_cholesky(rows.diagonal(i));
    definite &= scale.has_value();
    scales_[i] = scale.value_or(Mat3{});
  }
  if (model.comm.any(!definite)) return false;
  halo_->update(scales_);

  row_start_.assign(1, 0);
  blocks_.clear();
  foreign_.clear();
  for (LocalIndex i = 0; i < count; ++i) {
    const auto [columns, blocks] = rows.row(i);
    const Mat3 left = relaxation * scales_[i];
    for (std::size_t k = 0; k < columns.size(); ++k) {
      const Mat3 scaled = left * blocks[k] * transpose(scales_[columns[k]]);
      Block block{{}, columns[k]};
      for (int e = 0; e < 9; ++e) block.entries[e] = static_cast<float>(scaled[e / 3][e % 3]);
      if (columns[k] < count) {
        blocks_.push_back(block);
      } else {
        foreign_.push_back({block, i});
      }
    }
    row_start_.push_back(static_cast<std::int32_t>(blocks_.size()));
  }
  backward_.assign(rows.column_count(), Float4{});
  forward_.resize(count);
  return true;
}

/// backward = (1 + U)^-1 in.
void SsorOperator::sweep_backward(std::span<const Vec3> in) {
  Float4* const t = backward_.data();
  for (auto i = std::ssize(in) - 1; i >= 0; --i) {
    Float4 x{}, y{}, z{};
    // Far columns first: the next row's value is the last to be ready.
    for (std::int32_t k = row_start_[i + 1] - 1; k >= row_start_[i]; --k) {
      const std::array<Float4, 3> rows = rows_of(blocks_[k]);
      const Float4 value = t[blocks_[k].column];
      x += rows[0] * value;
      y += rows[1] * value;
      z += rows[2] * value;
    }
    t[i] = narrow(in[i]) - lane_sums(x, y, z);
  }
}

/// Calls `done(i, value)` with each entry of (1 + L)^-1 forward.
template <class Done>
void SsorOperator::sweep_forward(Done&& done) {
  Float4* const w = forward_.data();
  for (LocalIndex i = 0; i < std::ssize(forward_); ++i) {
    const Float4 value = w[i];
    const std::int32_t end = row_start_[i + 1];
    for (std::int32_t k = row_start_[i]; k < end; ++k) {
      const std::array<Float4, 3> rows = rows_of(blocks_[k]);
      Float4& target = w[blocks_[k].column];
      target = target - value[0] * rows[0] - value[1] * rows[1] - value[2] * rows[2];
    }
    done(i, value);
  }
}

void SsorOperator::transform(std::span<const Vec3> rhs, std::span<Vec3> result) {
  for (std::size_t i = 0; i < rhs.size(); ++i)
    forward_[i] = relaxation * narrow(scales_[i] * rhs[i]);
  sweep_forward([&](LocalIndex i, Float4 value) { result[i] = widen(value); });
}

void SsorOperator::apply(std::span<const Vec3> in, std::span<Vec3> out) {
  sweep_backward(in);
  halo_->update(backward_);
  for (std::size_t i = 0; i < in.size(); ++i)
    forward_[i] = narrow(in[i]) + (relaxation - 2) * backward_[i];
  for (const auto& [block, row] : foreign_) {
    const std::array<Float4, 3> rows = rows_of(block);
    const Float4 value = backward_[block.column];
    forward_[row] += lane_sums(rows[0] * value, rows[1] * value, rows[2] * value);
  }
  sweep_forward([&](LocalIndex i, Float4 value) { out[i] = widen(value + backward_[i]); });
}

void SsorOperator::recover(std::span<Vec3> solution) {
  sweep_backward(solution);
  for (std::size_t i = 0; i < solution.size(); ++i) solution[i] = widen(backward_[i]) * scales_[i];
}

}  // namespace weft
