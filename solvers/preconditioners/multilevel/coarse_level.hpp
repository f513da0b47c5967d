#pragma once

#include <memory>

#include "solvers/preconditioners/multilevel/aggregates.hpp"

namespace weft {

/// The Galerkin matrix for the rigid motions of a finer level's aggregates, and all coarser levels
/// below it. Every sum is made in order of id, so the bits do not depend on the partition. Every
/// function is collective.
class CoarseLevel {
 public:
  /// `finer_count` is the number of the finer level's nodes on all ranks.
  CoarseLevel(const LevelView& finer, std::int64_t finer_count);

  /// Takes the residual at the finer level's own rows, and replaces it by a correction there, from
  /// one V-cycle.
  void correct(std::vector<Screw>& values);

 private:
  struct Child {
    /// Its row in the finer level, or a place after those if another rank has it.
    LocalIndex slot;
    /// From the aggregate's root.
    Vec3 offset;
  };
  struct Entry {
    LocalIndex column;
    RigidBlock block;
  };

  void assemble(const LevelView& finer, std::span<const LevelNode> parents);
  /// Sets `inverses_`, with a weight at which Jacobi's method smooths.
  void prepare_smoother();
  /// Returns the matrix times a list, whose ghosts it updates first.
  std::vector<Screw> times(std::vector<Screw>& x) const;
  std::span<const Entry> row(LocalIndex k) const {
    return std::span(entries_).subspan(entry_starts_[k], entry_starts_[k + 1] - entry_starts_[k]);
  }
  std::span<const Child> children(LocalIndex k) const {
    return std::span(children_).subspan(child_starts_[k], child_starts_[k + 1] - child_starts_[k]);
  }

  Comm comm_;
  LocalIndex row_count_ = 0, slot_count_ = 0;
  std::vector<LevelNode> nodes_;
  std::vector<Child> children_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> child_starts_{0}, entry_starts_{0};
  std::vector<RigidBlock> inverses_;
  Halo halo_, child_halo_;
  std::unique_ptr<CoarseLevel> coarser_;
};

}  // namespace weft
