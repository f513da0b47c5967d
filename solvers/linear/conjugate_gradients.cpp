#include "solvers/linear/conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>

#include "framework/core/registry.hpp"
#include "framework/parallel/long_phase.hpp"
#include "solvers/preconditioners/ssor.hpp"

namespace weft {

void ConjugateGradients::attach(const Model& model,
                                std::unique_ptr<Preconditioner> preconditioner) {
  model_ = &model;
  preconditioner_ = std::move(preconditioner);
  if (model.scene.parallel.reproducible && !preconditioner_->is_reproducible())
    throw Refusal(model.scene.file +
                  ": parallel.reproducible: with this preconditioner the bits depend on the rank "
                  "count; turn this off, or set integrator.preconditioner to ssor");
}

int ConjugateGradients::most_iterations() const {
  // A factorisation costs about this many iterations, times the fourth root of the vertex count.
  constexpr double factorisation_cost = 200;
  return static_cast<int>(factorisation_cost * std::pow(model_->mesh_vertex_count, 0.25) *
                          patience);
}

SolveReport ConjugateGradients::solve(SystemRows& system, std::span<const Vec3> rhs,
                                      std::span<Vec3> solution, double tolerance) {
  const Model& model = system.model();
  const int most = most_iterations();
  resumable_ = nullptr;
  auto* const ssor = dynamic_cast<Ssor*>(preconditioner_.get());
  if (ssor == nullptr)
    return preconditioner_->prepare(system) ? iterate(system, rhs, solution, tolerance)
                                            : SolveReport{};
  // If the matrix is not definite, the iteration finds that out on all ranks.
  ssor->fold(system);
  return ssor->with_folded([&]<class Operator>(Operator& matrix) {
    if constexpr (!Operator::is_reproducible) {
      if (saves_reductions) return blocks_.solve(matrix, model, rhs, solution, tolerance, most);
    }
    resumable_ = ssor;
    return folded_.solve(matrix, model, rhs, solution, tolerance, most);
  });
}

std::optional<SolveReport> ConjugateGradients::go_on(std::span<Vec3> change, double share) {
  if (resumable_ == nullptr) return std::nullopt;
  return resumable_->with_folded([&](auto& matrix) {
    return folded_.go_on(matrix, *model_, change, share, most_iterations());
  });
}

/// As in `FoldedIteration`, the residual must fall both as it is and for each kilogram.
SolveReport ConjugateGradients::iterate(SystemRows& system, std::span<const Vec3> rhs,
                                        std::span<Vec3> solution, double tolerance) {
  const int most = most_iterations();
  const Model& model = system.model();
  std::vector<Vec3> residual(rhs.begin(), rhs.end()), improved(rhs.size()), product(rhs.size()),
      direction(system.column_count());
  std::ranges::fill(solution, Vec3{});
  if (model.scene.parallel.reproducible && !mirrored_) mirrored_.emplace(system);
  std::vector<double> first, last;
  for (int iteration = 0; iteration < most; ++iteration) {
    preconditioner_->apply(residual, improved);
    std::array sums{model.new_sum(), model.new_sum()};
    for (const LocalIndex i : system.free_rows()) {
      sums[0] += dot(residual[i], improved[i]);
      if (model.mass[i] > 0) sums[1] += squared_norm(residual[i] / model.mass[i]);
    }
    const std::vector<double> sizes = Sum::totals(model.comm, sums);
    if (iteration == 0) first = last = sizes;
    if (sizes[0] <= tolerance * tolerance * first[0] &&
        sizes[1] <= tolerance * tolerance * first[1])
      return {.converged = true, .iterations = iteration, .has_wide_terms = !mirrored_};
    stop_if_asked(model.comm);
    for (const LocalIndex i : system.free_rows())
      direction[i] = improved[i] + sizes[0] / last[0] * direction[i];
    last = sizes;

    system.halo().update(direction);
    std::ranges::fill(product, Vec3{});
    mirrored_ ? mirrored_->subtract_product(system, direction, product)
              : system.subtract_product(direction, product);
    for (Vec3& entry : product) entry = -entry;
    if (!mirrored_) {
      for (const WideTerm& term : system.wide_terms()) term.add_product(direction, product);
    }
    Sum curvature = model.new_sum();
    for (const LocalIndex i : system.free_rows()) curvature += dot(direction[i], product[i]);
    const double step = sizes[0] / curvature.total(model.comm);
    if (!(step > 0 && std::isfinite(step))) return {false, iteration};
    for (const LocalIndex i : system.free_rows()) {
      solution[i] += step * direction[i];
      residual[i] -= step * product[i];
    }
  }
  return {false, most};
}

const Registration<LinearSolver, ConjugateGradients> cg_entry{
    "cg", "Preconditioned conjugate gradients alone, which need the least memory."};

}  // namespace weft
