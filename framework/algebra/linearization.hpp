#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "framework/algebra/active_set.hpp"
#include "framework/algebra/block_matrix.hpp"
#include "framework/core/refill.hpp"
#include "framework/parallel/halo.hpp"

namespace weft {

/// The Hessian of one contact, as a spring on a weighted sum of four vertices. Its block (i, j) is
/// `weights[i]` times `weights[j]` times `stiffness`.
struct Coupling {
  std::array<LocalIndex, 4> vertices{};
  std::array<double, 4> weights{};
  Mat3 stiffness;
};

/// Says that a coupling acts on a round free body at a point of its surface, which the body's own
/// vertices do not show. A small turn t of the body then adds t x `arm` to the coupling's weighted
/// sum.
struct Lever {
  /// Indices into `Linearization::couplings` and into the model's free bodies.
  std::int32_t coupling = 0, body = 0;
  Vec3 arm;
  /// The energy's gradient by the weighted sum.
  Vec3 gradient;
};

/// A part of a matrix that is known only by its products.
struct WideTerm {
  /// Collective. Adds the product with `x` to `result`, both by owned vertex.
  std::function<void(std::span<const Vec3> x, std::span<Vec3> result)> add_product;
  /// If the term acts on only some owned vertices, listing them makes each product cheaper.
  std::optional<std::span<const LocalIndex>> vertices = {};
};

/// The pairs of vertices that the energies couple, as `Energy::declare` lists them.
struct HessianPattern {
  /// With `is_diagonal`, the Hessian gets no storage but for the block of each vertex with itself.
  HessianPattern(LocalIndex owned_count, double time_step, bool is_diagonal = false)
      : blocks(owned_count, is_diagonal), scalars(owned_count, is_diagonal), step(time_step) {}

  /// The pairs that need a full 3 x 3 block, and those whose block is always a multiple of the
  /// identity.
  Pattern blocks, scalars;
  /// The time step, or infinity if there is no inertia. A term that is weak against the inertia may
  /// give a rough Hessian.
  double step;
  /// Whether a rough Hessian may have only about half of the true stiffness against some moves. A
  /// single linear solve would overshoot on those, and plain Newton iterations might never settle.
  bool may_be_soft = false;
};

/// How much of an energy's derivatives an integrator needs.
enum class Wanted {
  gradient,
  /// The gradient, and the Hessian's block of each vertex with itself.
  diagonal,
  hessian
};

/// The gradient and the Hessian of a potential, in the rows of the vertices that this rank owns.
/// The Hessian is the sum of `elastic`, `scalars`, `couplings` and `wide_terms`.
struct Linearization {
  explicit Linearization(HessianPattern pattern)
      : elastic(std::move(pattern.blocks)), scalars(std::move(pattern.scalars), elastic) {}

  /// The gradient at each owned vertex, in newtons. It is minus the force.
  std::vector<Vec3> gradient;
  /// For owned vertices, the sizes of the normal forces of contact on each, summed. An integrator
  /// judges the gradient against them.
  std::vector<double> loads;
  /// The upper half of the Hessian's fixed part. Its sparsity lasts until the next repartition.
  BlockMatrix elastic;
  /// Blocks that are multiples of the identity, between vertices that have no block in `elastic`.
  SparseMatrix<double> scalars;
  /// The Hessian of contact. Its pairs change at every iteration, so it is kept apart.
  std::vector<Coupling> couplings;
  /// In the order of their couplings.
  std::vector<Lever> levers;
  /// The owners of the collision halo's vertices, which `couplings` numbers after the model's own,
  /// and the plan that updates them. The integrator sets both.
  std::vector<Address> guests;
  const Halo* guest_halo = nullptr;
  /// Parts of the Hessian that couple too many vertices to be stored. A solver may leave them out,
  /// so the rest of the Hessian must be no softer without them.
  std::vector<WideTerm> wide_terms;
  /// Only the rows of these vertices are valid.
  ActiveSet active;
  /// Whatever an energy adds beyond this is ignored, so it may leave that out.
  Wanted wanted = Wanted::hessian;
  /// How much of a membrane's negative curvature to keep: 0 makes the Hessian positive
  /// semidefinite, and 1 leaves it exact.
  double negative_curvature = 0;
  /// The positions at which the last move began, or an empty list. A move that turns a membrane
  /// also stretches it to second order, and the next move will undo that. So the geometric
  /// stiffness uses the stress that the last linearization predicted (Magisano, Leonetti and Garcea
  /// 2017).
  std::span<const Vec3> came_from;

  /// If `may_steer` is set, a term may add springs that are not part of the energy, to lead the
  /// move around a contact that would cut it short. It then sets `is_steered`. Such a move need not
  /// lower the energy, and cannot be used to judge convergence.
  bool may_steer = false, is_steered = false;

  /// Zeroes the rows of the given active set, to begin a new assembly.
  void clear(const ActiveSet& vertices = {}, Wanted request = Wanted::hessian) {
    active = vertices;
    wanted = request;
    gradient.resize(elastic.rows());
    loads.resize(elastic.rows());
    active.for_each_run(0, elastic.rows(), [&](LocalIndex from, LocalIndex to) {
      std::fill(gradient.begin() + from, gradient.begin() + to, Vec3{});
      std::fill(loads.begin() + from, loads.begin() + to, 0);
      if (wanted == Wanted::gradient) return;
      elastic.zero_rows(from, to);
      scalars.zero_rows(from, to);
    });
    reserve_for_refill(couplings, couplings.size() * 3 / 2);
    couplings.clear();
    levers.clear();
    guests.clear();
    guest_halo = nullptr;
    wide_terms.clear();
    came_from = {};
    may_steer = is_steered = false;
  }
  /// Adds to a vertex's gradient. It does nothing for a vertex that is not owned, or for
  /// `no_index`.
  void add_gradient(LocalIndex vertex, const Vec3& value) {
    if (static_cast<std::size_t>(vertex) < gradient.size()) gradient[vertex] += value;
  }
};

}  // namespace weft
