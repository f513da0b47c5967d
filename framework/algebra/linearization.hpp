#pragma once

#include <array>
#include <vector>

#include "framework/algebra/block_matrix.hpp"
#include "framework/parallel/halo.hpp"

namespace weft {

/// A spring on the weighted sum of four vertices: block (i, j) is weights[i] weights[j] stiffness.
struct Coupling {
  std::array<LocalIndex, 4> vertices{};
  std::array<double, 4> weights{};
  Mat3 stiffness;
};

/// The gradient and the Hessian of an energy, in the rows that this rank owns.
struct Linearization {
  explicit Linearization(Pattern pattern) : elastic(std::move(pattern)) {}

  /// For owned vertices.
  std::vector<Vec3> gradient;
  /// Its pattern lasts until the next repartition.
  BlockMatrix elastic;
  /// Contact comes and goes, so it is kept apart.
  std::vector<Coupling> couplings;
  /// The vertices that couplings number after the model's own.
  std::vector<Address> guests;
  /// How much of a membrane's negative curvature to keep: 0 makes the Hessian positive
  /// semidefinite, and 1 leaves it exact.
  double negative_curvature = 0;
  /// Where the last move began, or nothing. A move that turns a membrane also stretches it, to
  /// second order, and the next will undo that. So the stiffness that comes from stress is taken at
  /// the stress that the last linearization predicted (Magisano, Leonetti and Garcea 2017).
  std::span<const Vec3> came_from;

  void clear() {
    gradient.assign(elastic.rows(), Vec3{});
    elastic.set_zero();
    couplings.clear();
    guests.clear();
    came_from = {};
  }
  /// Does nothing for a vertex that is not owned, or `no_index`.
  void add_gradient(LocalIndex vertex, const Vec3& value) {
    if (static_cast<std::size_t>(vertex) < gradient.size()) gradient[vertex] += value;
  }
};

}  // namespace weft
