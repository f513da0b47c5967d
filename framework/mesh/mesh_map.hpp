#pragma once

#include <span>
#include <vector>

#include "framework/parallel/comm.hpp"
#include "framework/parallel/id_route.hpp"

namespace weft {

/// Says where each vertex, or each triangle, of a changed mesh gets its values from: a weighted sum
/// over those of the mesh before. Cuts, welds and refinement all return one, and every field of the
/// state is carried through it. No rank has the whole map.
struct MeshMap {
  struct Term {
    /// A new number, and an old one. Both count within the object.
    std::int64_t to = 0, from = 0;
    double weight = 1;
  };

  std::int64_t old_count = 0, new_count = 0;
  /// Each term may be on any rank, and one that is repeated counts once. A new number that has no
  /// term gets zeros.
  std::vector<Term> terms = {};
};

/// Returns this rank's share of the map that drops some numbers, given in order on every rank, and
/// keeps the order of the others.
MeshMap map_without(const Comm& comm, std::int64_t old_count, std::span<const std::int64_t> lost);

/// Returns the new number of an old one under that map, or -1 if it is lost.
std::int64_t number_without(std::span<const std::int64_t> lost, std::int64_t old);

/// Applies a `MeshMap` to arrays that are ordered by permanent id, and dealt out in `Blocks`. The
/// results have the same bits on any number of ranks. Every function is collective.
class MeshTransfer {
 public:
  /// The old arrays have `total` rows, and the object's begin at row `first`. The rows of other
  /// objects keep their values. A row may have several `parts`, as a triangle has sides. The map's
  /// terms then name part k of row r as `parts` r + k, while its counts are of rows.
  MeshTransfer(const Comm& comm, const MeshMap& map, std::int64_t first, std::int64_t total,
               int parts = 1);

  /// From this rank's block of an old array with `width` numbers in a part, gives its block of the
  /// new one.
  std::vector<double> carry(std::span<const double> block, int width) const;

  /// For each row of this rank's new block, gives the old row with the most weight in it, or -1.
  std::vector<std::int64_t> main_sources() const;

 private:
  Blocks blocks_;
  int parts_;
  /// The terms of this rank's block, by permanent ids and in order.
  std::vector<MeshMap::Term> terms_;
  IdRoute route_;
};

}  // namespace weft
