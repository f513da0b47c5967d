#pragma once

#include <memory>
#include <span>
#include <vector>

#include "framework/core/schema.hpp"
#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/linear_solver.hpp"

namespace weft {

class AssembledSolver;
class BodySystem;
class DentRows;
class MirroredRows;

/// Adds the keys `solver` and `preconditioner` to an integrator whose options have those members.
template <class Options>
void declare_solver(Schema<Options>& schema) {
  schema.add(&Options::solver, "auto", "Solves the linear systems. Statics always factorise them.");
  schema.add(&Options::preconditioner, "ssor", "Serves the conjugate gradients of that solver.");
}

/// Finds Newton moves through a scene's linear solver. It takes care of driven vertices, free
/// bodies, the first guess and the ghosts, so that the solver sees only a matrix and a right-hand
/// side. Every function but the accessor is collective.
class NewtonSystem {
 public:
  NewtonSystem(const Model& model, std::unique_ptr<LinearSolver> solver,
               std::unique_ptr<Preconditioner> preconditioner);
  ~NewtonSystem();
  NewtonSystem(const NewtonSystem&) = delete;
  NewtonSystem& operator=(const NewtonSystem&) = delete;

  /// Lets the solves of the coming step leave out the parts of yielding bodies that would move by
  /// less than `precision`, in metres, beyond their guess.
  void begin_step(double precision);
  /// Solves Hessian move = -gradient in the rows of free vertices, for a linearization at `x`,
  /// until the residual has fallen by `tolerance`. `move` comes with the driven vertices' moves and
  /// a guess at the rest, all of which must be 0 unless the active set is whole. It leaves with its
  /// ghosts up to date. Returns false if the solver fails.
  bool solve(const Linearization& system, std::span<const Vec3> x, std::span<Vec3> move,
             double tolerance);
  /// Improves the move that `solve` has just found, until the residual has fallen by a further
  /// `share`. Returns false if the solver fails.
  bool refine(std::span<Vec3> move, double share);

  /// As `solve`, by factorisation. Returns false, and leaves `move` alone, unless the Hessian is
  /// positive definite.
  bool solve_if_definite(const Linearization& system, std::span<const Vec3> x,
                         std::span<Vec3> move);

  /// Takes a linearization for the last system, without solving it.
  void look_at(const Linearization& system, std::span<const Vec3> x) { rows_.index(system, x); }
  /// Sets the flag of each owned vertex that the last system had in contact with a flagged one.
  void spread_by_contact(std::vector<std::uint8_t>& flags) const { rows_.spread_by_contact(flags); }

  /// Puts into a step's result why the last solve failed, and the remedy.
  StepResult blame(StepResult result) const;

  /// Returns the solver's iterations, summed over all solves.
  int iterations() const { return iterations_; }

 private:
  void begin(const Linearization& system, std::span<const Vec3> x, std::span<const Vec3> move);
  /// Sets the residual that the moves of the driven vertices and the guess leave.
  void start_from_guess(std::span<const Vec3> move);
  void finish(std::span<Vec3> move) const;
  /// Improves the `change_` of a solver that has left the bodies' term out, by conjugate gradients
  /// with that solver as their preconditioner. The term's rank is low, so few iterations are
  /// needed.
  void correct_for_bodies(double tolerance);
  /// Returns the matrix with the bodies' term, times a list by owned vertex.
  std::vector<Vec3> product_with(std::vector<Vec3> direction) const;

  const Model& model_;
  SystemRows rows_;
  std::unique_ptr<LinearSolver> solver_;
  /// These two are made when they are first needed.
  std::unique_ptr<AssembledSolver> factors_;
  std::unique_ptr<MirroredRows> mirrored_;
  /// It is null unless the model has free bodies.
  std::unique_ptr<BodySystem> bodies_;
  std::unique_ptr<DentRows> dents_;
  SolveReport last_;
  int iterations_ = 0;
  std::vector<Vec3> guess_, residual_, change_;
  /// The rows in which the last residual was set.
  std::vector<LocalIndex> loaded_;
};

}  // namespace weft
