#pragma once

#include <span>
#include <vector>

#include "solvers/linear/system_rows.hpp"

namespace weft {

/// A system with block SSOR folded into it, by Eisenstat's trick (1981): one application costs what
/// a plain product would. With the diagonal scaled to 1, the matrix is kept in single precision,
/// which is plenty for an inexact Newton step. Each rank sweeps its own rows; couplings to other
/// ranks enter exactly, but are not preconditioned. Driven vertices drop out.
class SsorOperator {
 public:
  /// Collective. False if a diagonal block is not positive definite.
  bool pack(SystemRows& rows);

  /// The right-hand side of the preconditioned system.
  void transform(std::span<const Vec3> rhs, std::span<Vec3> result);
  /// Collective.
  void apply(std::span<const Vec3> in, std::span<Vec3> out);
  /// The solution of the original system.
  void recover(std::span<Vec3> solution);

 private:
  using Float4 = float __attribute__((vector_size(16)));
  /// By rows, which are loaded four floats at a time with the fourth ignored.
  struct Block {
    std::array<float, 9> entries;
    LocalIndex column;
  };
  struct ForeignBlock {
    Block block;
    LocalIndex row;
  };

  void sweep_backward(std::span<const Vec3> in);
  template <class Done>
  void sweep_forward(Done&& done);

  const Halo* halo_ = nullptr;
  /// The inverse of each diagonal block's Cholesky factor.
  std::vector<Mat3> scales_;
  std::vector<std::int32_t> row_start_;
  std::vector<Block> blocks_;
  std::vector<ForeignBlock> foreign_;
  std::vector<Float4> backward_, forward_;
};

}  // namespace weft
