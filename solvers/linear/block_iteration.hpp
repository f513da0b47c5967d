#pragma once

#include <array>
#include <vector>

#include "framework/interfaces/linear_solver.hpp"
#include "solvers/preconditioners/ssor_operator.hpp"

namespace weft {

/// Does what `FoldedIteration` does, with one reduction for six products. Each round builds a
/// Chebyshev basis of the Krylov space of the residual, adds the last round's move to it, and takes
/// the move of least energy in that space. One reduction gives all the inner products that this
/// needs.
class BlockIteration {
 public:
  /// Collective. Sets `solution` in the free rows. `system` has been packed.
  SolveReport solve(SsorOperator& system, const Model& model, std::span<const Vec3> rhs,
                    std::span<Vec3> solution, double tolerance, int most_iterations);

  static constexpr int products = 6;
  /// The vectors are the basis, which begins with the residual, then the last move, and its
  /// product.
  static constexpr int last_move = products + 1, last_product = products + 2, width = products + 3;
  /// A vector, as a combination of those.
  using Combination = std::array<double, width>;
  /// Their inner products.
  using Gram = std::array<Combination, width>;

 private:
  void build_basis(SsorOperator& system);
  /// Collective. Returns the plain inner products, and those for each kilogram.
  std::array<Gram, 2> inner_products(const Comm& comm) const;
  void advance(const Combination& move, const Combination& product);

  /// All are padded to an even length.
  std::array<std::vector<Float4>, width> vectors_;
  std::vector<Float4> x_, inverse_masses_;
};

}  // namespace weft
