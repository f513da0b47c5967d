#include "solvers/wrinkles/two_mesh/relaxed_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "framework/core/registry.hpp"
#include "framework/parallel/long_phase.hpp"
#include "solvers/wrinkles/two_mesh/quasi_newton.hpp"

namespace weft {
namespace {

// No step is longer than this share of the spacing of the vertices, or one violent frame would
// tangle them.
constexpr double longest_step = 0.5;
constexpr int most_halvings = 12;
// The Hessian is assembled afresh after this many steps. The energy's fall is judged over as many.
constexpr int steps_per_hessian = 12;

std::vector<std::unique_ptr<Energy>> energies_of(const Model& model) {
  std::vector<std::unique_ptr<Energy>> energies;
  for (int cloth = 0; cloth < std::ssize(model.scene.cloths); ++cloth) {
    energies.push_back(model.scene.cloths[cloth].membrane()->energy(model, cloth));
    energies.push_back(model.scene.cloths[cloth].bending()->energy(model, cloth));
  }
  return energies;
}

HessianPattern pattern_of(const Model& model, std::span<const std::unique_ptr<Energy>> energies) {
  // At so short a step, bending has the constant Hessian of flat cloth.
  HessianPattern pattern(model.owned_count(), 0);
  for (const auto& energy : energies) energy->declare(pattern);
  return pattern;
}

std::vector<LocalAverages::Tie> ties_of(const DenseMesh& dense) {
  std::vector<LocalAverages::Tie> ties(dense.model().owned_count());
  for (std::size_t v = 0; v < ties.size(); ++v)
    ties[v] = {dense.places()[v], dense.model().mass[v]};
  return ties;
}

}  // namespace

RelaxedMesh::RelaxedMesh(const Comm& comm, const Guide& guide, int level, double membrane_share)
    : guide_(guide),
      dense_(comm, guide, level, membrane_share),
      energies_(energies_of(dense_.model())),
      system_(pattern_of(dense_.model(), energies_)),
      rows_(dense_.model()),
      preconditioner_(make_plugin<Preconditioner>("ssor")),
      averages_(comm, guide.mesh, ties_of(dense_)),
      filter_(comm, averages_),
      x_(dense_.model().vertex_count()) {
  for (const auto& energy : energies_) energy->locate(system_);
}

void RelaxedMesh::place(std::span<const Vec3> coarse, VertexField offsets) {
  filter_.apply(offsets);
  for (std::size_t v = 0; v < offsets.size(); ++v)
    x_[v] = averages_.interpolated(coarse, v) + offsets[v];
  dense_.model().mesh.halo.update(x_);
}

VertexField RelaxedMesh::offsets(std::span<const Vec3> coarse) const {
  VertexField offsets(dense_.model().owned_count());
  for (std::size_t v = 0; v < offsets.size(); ++v)
    offsets[v] = x_[v] - averages_.interpolated(coarse, v);
  return offsets;
}

double RelaxedMesh::energy_at(const VertexField& x) const {
  Sum sum = dense_.model().new_sum();
  for (const auto& energy : energies_) energy->add_value(x, sum);
  return sum.total(dense_.model().comm);
}

/// Returns the gradient that the coupling leaves.
VertexField RelaxedMesh::linearize(Wanted wanted) {
  system_.clear({}, wanted);
  for (const auto& energy : energies_) energy->linearize(x_, system_);
  VertexField gradient = system_.gradient;
  filter_.apply(gradient);
  return gradient;
}

/// In the preconditioner, springs stand in for the coupling. They are as stiff as the longest
/// waves that it leaves free. It returns false if the matrix is of no use.
bool RelaxedMesh::prepare() {
  const Model& model = dense_.model();
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const Fabric& fabric = guide_.fabric_of(dense_.places()[v].triangle);
    const double area = model.mass[v] / fabric.area_density(),
                 number2 = std::numbers::pi * std::numbers::pi /
                           (2 * norm(area_vector(guide_.rest[dense_.places()[v].triangle])));
    const double across = area * std::max(fabric.bending_stiffness() * number2 * number2,
                                          1e-8 * fabric.membrane_stiffness() * number2);
    system_.elastic.diagonal(v) += Mat3::identity(across);
  }
  rows_.index(system_, x_);
  return preconditioner_->prepare(rows_);
}

/// Takes as much of a move as lowers the energy, and leaves that in `move`. Returns the new
/// energy.
double RelaxedMesh::search(double energy, VertexField& move) {
  const Model& model = dense_.model();
  double excess = 1;
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    excess = std::max(excess, norm(move[v]) / (longest_step * model.spacing(v)));
  double share = 1 / model.comm.max(excess);
  VertexField trial(x_.size());
  for (int halving = 0; halving <= most_halvings; ++halving, share /= 2) {
    for (std::size_t v = 0; v < move.size(); ++v) trial[v] = x_[v] + share * move[v];
    model.mesh.halo.update(trial);
    if (const double lower = energy_at(trial); lower < energy) {
      x_.swap(trial);
      for (Vec3& each : move) each = share * each;
      return lower;
    }
  }
  return energy;
}

void RelaxedMesh::relax(int most_steps, double tolerance) {
  int step = 0;
  const LongPhase phase("adding wrinkles",
                        [&] { return fmt::format("step {} of at most {}", step + 1, most_steps); });
  const QuasiNewton::Inverse first_guess = [&](VertexField& field) {
    VertexField result(field.size());
    preconditioner_->apply(field, result);
    filter_.apply(result);
    field.swap(result);
  };
  double energy = energy_at(x_), before = HUGE_VAL;
  while (step < most_steps && energy < (1 - tolerance) * before) {
    before = energy;
    VertexField gradient = linearize(Wanted::hessian);
    if (!prepare()) return;
    QuasiNewton memory(dense_.model());
    for (const int end = std::min(most_steps, step + steps_per_hessian); step < end; ++step) {
      stop_if_asked(dense_.model().comm);
      VertexField move = memory.move_for(gradient, first_guess);
      const double last = std::exchange(energy, search(energy, move));
      if (energy == last) break;
      VertexField change = std::exchange(gradient, linearize(Wanted::gradient));
      std::ranges::transform(gradient, change, change.begin(), std::minus());
      memory.learn(std::move(move), std::move(change));
    }
  }
}

}  // namespace weft
