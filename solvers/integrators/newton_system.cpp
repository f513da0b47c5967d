#include "solvers/integrators/newton_system.hpp"

#include <algorithm>

#include "solvers/integrators/body_system.hpp"
#include "solvers/integrators/dent_rows.hpp"
#include "solvers/linear/assembled_solver.hpp"
#include "solvers/preconditioners/mirrored_rows.hpp"

namespace weft {

NewtonSystem::NewtonSystem(const Model& model, std::unique_ptr<LinearSolver> solver,
                           std::unique_ptr<Preconditioner> preconditioner)
    : model_(model),
      rows_(model),
      solver_(std::move(solver)),
      residual_(model.owned_count()),
      change_(model.owned_count()) {
  solver_->attach(model, std::move(preconditioner));
  if (!model.free_bodies.empty()) bodies_ = std::make_unique<BodySystem>(model);
}

NewtonSystem::~NewtonSystem() = default;

void NewtonSystem::begin_step(double precision) {
  if (!dents_ && model_.has_yielding()) dents_ = std::make_unique<DentRows>(model_);
  if (dents_) dents_->begin_step(precision);
}

void NewtonSystem::start_from_guess(std::span<const Vec3> move) {
  const Linearization& system = rows_.system();
  guess_.assign(move.begin(), move.end());
  guess_.resize(rows_.column_count());
  rows_.halo().update(guess_);
  // Until the solve, `change_` holds minus the product with the guess.
  std::ranges::fill(change_, Vec3{});
  if (!system.wide_terms.empty() ||
      std::ranges::any_of(guess_, [](const Vec3& m) { return m != Vec3{}; })) {
    mirrored_ ? mirrored_->subtract_product(rows_, guess_, change_)
              : rows_.subtract_product(guess_, change_);
    if (!system.wide_terms.empty()) {
      std::vector<Vec3> reversed = guess_;
      for (Vec3& value : reversed) value = -value;
      for (const WideTerm& term : system.wide_terms) term.add_product(reversed, change_);
    }
  }
  for (const LocalIndex i : rows_.free_rows()) residual_[i] = change_[i] - system.gradient[i];
}

void NewtonSystem::begin(const Linearization& system, std::span<const Vec3> x,
                         std::span<const Vec3> move) {
  // Rows that are not free must have no residual.
  for (const LocalIndex i : loaded_) residual_[i] = {};
  rows_.index(system, x);
  if (model_.scene.parallel.reproducible && !mirrored_)
    mirrored_ = std::make_unique<MirroredRows>(rows_);
  if (system.active.is_whole || bodies_) {
    start_from_guess(move);
  } else {
    for (const LocalIndex i : rows_.free_rows()) residual_[i] = -system.gradient[i];
  }
  loaded_.assign(rows_.free_rows().begin(), rows_.free_rows().end());
  if (dents_) dents_->hold_far_rows(rows_, residual_);
  if (!bodies_) return;
  bodies_->eliminate(rows_, guess_, residual_);
  rows_.add_wide_term(
      {[this](std::span<const Vec3> in, std::span<Vec3> out) { bodies_->add_product(in, out); }});
}

std::vector<Vec3> NewtonSystem::product_with(std::vector<Vec3> direction) const {
  std::vector<Vec3> product(model_.owned_count());
  direction.resize(rows_.column_count());
  rows_.halo().update(direction);
  mirrored_ ? mirrored_->subtract_product(rows_, direction, product)
            : rows_.subtract_product(direction, product);
  for (Vec3& value : product) value = -value;
  bodies_->add_product(direction, product);
  return product;
}

void NewtonSystem::correct_for_bodies(double tolerance) {
  const auto inner = [&](std::span<const Vec3> a, std::span<const Vec3> b) {
    Sum sum = model_.new_sum();
    for (const LocalIndex i : rows_.free_rows()) sum += dot(a[i], b[i]);
    return sum.total(model_.comm);
  };
  std::vector<Vec3> residual = residual_, improved = change_, direction(change_.size()),
                    product(change_.size());
  std::ranges::fill(change_, Vec3{});
  const double first = inner(residual, improved);
  double size = first, curvature = 1;
  for (std::size_t round = 0;
       round < 6 * model_.free_bodies.size() + 4 && size > tolerance * tolerance * first; ++round) {
    const double memory = -inner(improved, product) / curvature;
    for (const LocalIndex i : rows_.free_rows()) direction[i] = improved[i] + memory * direction[i];
    product = product_with(direction);
    curvature = inner(direction, product);
    const double step = inner(residual, direction) / curvature;
    for (const LocalIndex i : rows_.free_rows()) {
      change_[i] += step * direction[i];
      residual[i] -= step * product[i];
    }
    last_ = solver_->solve(rows_, residual, improved, tolerance);
    iterations_ += last_.iterations;
    if (!last_.converged) return;
    size = inner(residual, improved);
  }
}

void NewtonSystem::finish(std::span<Vec3> move) const {
  for (const LocalIndex i : rows_.free_rows()) move[i] += change_[i];
  if (bodies_) bodies_->recover(change_, move);
  model_.mesh.halo.update(move);
  if (bodies_) bodies_->end_rigidly(rows_.positions(), move);
}

bool NewtonSystem::solve(const Linearization& system, std::span<const Vec3> x, std::span<Vec3> move,
                         double tolerance) {
  if (bodies_) bodies_->end_rigidly(x, move);
  begin(system, x, move);
  last_ = solver_->solve(rows_, residual_, change_, tolerance);
  iterations_ += last_.iterations;
  if (bodies_ && last_.converged && !last_.has_wide_terms) correct_for_bodies(tolerance);
  if (last_.converged) finish(move);
  return last_.converged;
}

bool NewtonSystem::refine(std::span<Vec3> move, double share) {
  // Free bodies, the rows of yielding ones, and terms that the solver left out need a new residual.
  const bool is_complete =
      !bodies_ && !dents_ && (last_.has_wide_terms || rows_.wide_terms().empty());
  const std::optional<SolveReport> more =
      is_complete ? solver_->go_on(change_, share) : std::nullopt;
  if (more) iterations_ += more->iterations;
  if (!more || !more->converged) return solve(rows_.system(), rows_.positions(), move, share);
  finish(move);
  return true;
}

bool NewtonSystem::solve_if_definite(const Linearization& system, std::span<const Vec3> x,
                                     std::span<Vec3> move) {
  begin(system, x, move);
  ++iterations_;
  if (!factors_)
    factors_ = std::make_unique<AssembledSolver>(model_, AssembledSolver::Kind::direct);
  if (!factors_->solve(rows_, residual_, change_, 0).converged || !factors_->was_definite())
    return false;
  finish(move);
  return true;
}

StepResult NewtonSystem::blame(StepResult result) const {
  const bool is_sound =
      !model_.comm.any(!std::ranges::all_of(residual_, [](const Vec3& r) { return is_finite(r); }));
  result.failure = last_.failure.empty() ? "the linear solver failed" : last_.failure;
  result.remedy = is_sound ? last_.remedy : StepResult::check_magnitudes;
  if (!is_sound) result.failure = "the forces are not finite";
  return result;
}

}  // namespace weft
