#pragma once

#include <span>
#include <utility>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"

namespace weft {

/// Collects the pairs of vertices that are coupled.
class Pattern {
 public:
  explicit Pattern(LocalIndex owned_count) : owned_count_(owned_count) {}
  /// Couples each vertex of a stencil with each other. `no_index` is ignored.
  void add(std::span<const LocalIndex> stencil);

 private:
  friend class BlockMatrix;
  void compact();

  LocalIndex owned_count_;
  std::vector<std::pair<LocalIndex, LocalIndex>> pairs_;
  std::size_t compacted_ = 0;
};

/// This rank's rows of a symmetric matrix of 3 x 3 blocks, from the diagonal rightwards. Ghosts are
/// numbered after owned vertices, so a row has all of its couplings to other ranks.
class BlockMatrix {
 public:
  explicit BlockMatrix(Pattern pattern);

  LocalIndex rows() const { return static_cast<LocalIndex>(row_start_.size()) - 1; }
  /// The slots of a row run from this to the next row's. The first is the diagonal.
  std::int32_t row_start(LocalIndex row) const { return row_start_[row]; }
  LocalIndex column(std::int32_t slot) const { return columns_[slot]; }
  /// Of a block in the pattern, with row <= column.
  std::int32_t slot(LocalIndex row, LocalIndex column) const;

  std::span<const LocalIndex> columns() const { return columns_; }
  std::span<const Mat3> blocks() const { return blocks_; }
  Mat3& operator[](std::int32_t slot) { return blocks_[slot]; }
  const Mat3& operator[](std::int32_t slot) const { return blocks_[slot]; }
  Mat3& diagonal(LocalIndex row) { return blocks_[row_start_[row]]; }
  void set_zero() { blocks_.assign(columns_.size(), Mat3{}); }

 private:
  std::vector<std::int32_t> row_start_;
  std::vector<LocalIndex> columns_;
  std::vector<Mat3> blocks_;
};

}  // namespace weft
