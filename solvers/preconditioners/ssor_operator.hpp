#pragma once

#include <optional>
#include <span>
#include <vector>

#include "framework/model/system_rows.hpp"
#include "solvers/preconditioners/packed_block.hpp"

namespace weft {

/// A system with block SSOR folded into it, by Eisenstat's trick (1981): one application costs what
/// a plain product would. With the diagonal scaled, the matrix is kept in single precision, which
/// is plenty for an inexact Newton step. Its vectors have (x, y, z, 0) for each free row, in an
/// order of its own.
///
/// Rows are swept in three stages, in the order of `SystemRows::Border`. Those that are coupled to
/// a lower rank come late, after all others on every rank, so that the sweeps cross the borders and
/// the iteration count hardly grows with the ranks. Only couplings between late rows of two ranks
/// are not preconditioned. The values at a border travel while the inner rows are swept.
class SsorOperator {
 public:
  static constexpr bool is_reproducible = false;

  /// Collective. Scales and stores a system. Returns false on each rank that has a diagonal block
  /// which is not positive definite. `transform` then returns NaN on all.
  bool pack(SystemRows& rows);

  /// Collective. The right-hand side of the preconditioned system, in units of the value returned.
  double transform(std::span<const Vec3> rhs, std::span<Float4> result);
  /// Collective. Multiplies a vector by the preconditioned matrix.
  void apply(std::span<const Float4> in, std::span<Float4> out);
  /// Collective. The solution of the original system.
  void recover(std::span<const Float4> solved, double unit, std::span<Vec3> solution);

  std::size_t size() const { return rows_.size(); }
  LocalIndex vertex(std::size_t row) const { return rows_[row].vertex; }
  /// Returns the bytes that one `apply` reads and writes.
  std::size_t bytes_per_product() const;

 private:
  using Block = PackedBlock;
  struct LooseBlock {
    Block block;
    LocalIndex row;
  };
  struct Row {
    LocalIndex vertex;
    std::int32_t first_block = 0, end_block = 0;
  };

  using Border = SystemRows::Border;
  struct Stage {
    std::size_t first_row = 0, end_row = 0;
    /// Blocks from the rows of later stages, transposed for the rows here that take them.
    std::vector<LooseBlock> handed_over;
  };

  Stage& stage(Border border) { return stages_[static_cast<std::size_t>(border)]; }
  bool find_scales(SystemRows& rows);
  void order_rows(const SystemRows& rows);
  /// Appends a row's blocks.
  void pack_row(SystemRows& rows, LocalIndex vertex);
  /// On several ranks, keeps those blocks of the last row, from `first` on, that its sweep uses.
  void sort_out(LocalIndex vertex, std::size_t first, LocalIndex owned_count);
  /// Reorders a stage's rows so that few of them must wait for the row just before.
  void interleave(std::span<Row> rows);
  void sweep_backward(std::span<const Float4> in);
  void sweep_backward(std::span<const Float4> in, const Stage& stage);
  void add_wide_term(const WideTerm& term);
  template <class Done>
  void sweep_forward(Done&& done);
  template <class Done>
  void sweep_forward(const Stage& stage, Done&& done);

  /// For the late columns of other ranks that rows here use, and for the early ones.
  std::optional<Halo> late_halo_, early_halo_;
  /// By column, the inverse of the Cholesky factor of the preconditioner's diagonal block,
  /// transposed; or zero, if it is not free.
  std::vector<Mat3> scales_;
  /// By column. It is empty on one rank.
  std::vector<Border> borders_;
  /// The free rows, stage by stage.
  std::vector<Row> rows_;
  std::array<Stage, 3> stages_;
  /// They lie in the order of the mesh within each stage. Only the first `block_count_` are in use.
  std::vector<Block> blocks_;
  std::size_t block_count_ = 0;
  /// The blocks of late rows with other ranks' early columns, and with their late ones.
  std::vector<LooseBlock> with_early_, with_late_;

  /// Work space for `interleave`, by column.
  std::vector<std::int32_t> levels_;
  /// Work space for the two sweeps, by column.
  std::vector<Float4> backward_, forward_;
  /// Work space for the wide terms, by owned vertex. The input is 0 where a row is not free.
  std::vector<Vec3> wide_input_, wide_product_;
  const Comm* comm_ = nullptr;
  const SystemRows* system_ = nullptr;
};

}  // namespace weft
