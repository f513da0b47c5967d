#pragma once

#include <optional>

#include "solvers/integrators/newton_system.hpp"

namespace weft {

/// Finds where a descent still has work to do. Most of a cloth settles in a few iterations, while a
/// fold that buckles or a contact that slips may take dozens more.
class ActiveSetFinder {
 public:
  explicit ActiveSetFinder(const Model& model);

  /// Collective. The vertices whose move is longer than `least_move` or whose residual is above
  /// `least_residual`, with a margin of neighbours. `round` is how often the descent has returned
  /// to the whole cloth in this step, but at least 1 if the step may end with this set. From round
  /// 1 on the margin grows, and takes in what those vertices touched in the solver's last system.
  ///
  /// If the set is most of the cloth, it is whole. It is good until the next one is returned.
  /// Nothing is returned if the `present` set, which must be whole or the last one, will do.
  std::optional<ActiveSet> around(const ActiveSet& present, std::span<const Vec3> move,
                                  double least_move, std::span<const double> residuals,
                                  double least_residual, const NewtonSystem& solver, int round);
  /// What an iteration on the last set counts for against the limit on iterations, in which one on
  /// the whole cloth counts 1. A fine mesh has more folds that converge one after another, but each
  /// is a smaller share of it.
  double iteration_cost() const;

 private:
  void add_ring();
  /// Flags the ends of each edge whose unknown is flagged. The unknown is then active if they are.
  void flag_ends_of_edges();
  void flag_edges_by_ends();

  const Model& model_;
  bool has_edges_ = false;
  /// The owned neighbours of all local vertices, and where those of each vertex begin.
  std::vector<LocalIndex> neighbours_;
  std::vector<std::int32_t> starts_;
  std::vector<std::uint8_t> flags_, given_;
  /// The flags before the last ring was added, and those that were new then.
  std::vector<std::uint8_t> ringed_, front_;
  /// The share of all rows that the last set had, without its spare rings.
  double given_share_ = 0;
};

}  // namespace weft
