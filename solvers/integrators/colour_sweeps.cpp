#include "solvers/integrators/colour_sweeps.hpp"

namespace weft {
namespace {

// Bending is weak against the membrane and has twice the stencil, so it is evaluated once a sweep.
// The six vertices of an element then move as if at once, which converges if each bears half of the
// stiffness for them all.
constexpr double bending_factor = 3;

Linearization diagonal_storage(const Model& model) {
  Linearization storage({model.owned_count(), 0, true});
  storage.clear({}, Wanted::diagonal);
  return storage;
}

}  // namespace

ColourSweeps::ColourSweeps(const IncrementalPotential& potential)
    : potential_(potential),
      model_(potential.dynamics().model),
      unknowns_(model_.colouring.count),
      rows_(model_),
      of_bending_(diagonal_storage(model_)),
      of_others_(diagonal_storage(model_)),
      of_colour_(diagonal_storage(model_)) {
  for (const auto& energy : potential.dynamics().energies) {
    if (auto* const form = dynamic_cast<ColouredForm*>(energy.get())) {
      coloured_.push_back(form);
    } else {
      (energy->name() == "bending" ? bending_ : others_).push_back(energy.get());
    }
  }
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    if (!model_.is_driven(v))
      unknowns_[model_.colouring.colours[v]].push_back({v, model_.colouring.rows[v]});
  }
}

void ColourSweeps::begin(std::span<const Vec3> x, double stiffness_share) {
  const Linearization& system = potential_.linearize_contact(x);
  const auto timer = potential_.dynamics().profile.time(Phase::solve);
  rows_.index(system);
  x_ = x;
  moved_.assign(x.begin(), x.end());
  move_.assign(rows_.column_count(), {});
  stiffness_share_ = stiffness_share;
  has_swept_ = false;

  linearize_bending(Wanted::diagonal);
  BlockMatrix& blocks = of_bending_.elastic;
  for (LocalIndex v = 0; v < model_.owned_count(); ++v)
    blocks.diagonal(v) = bending_factor * blocks.diagonal(v);
  add_contact_blocks(system, blocks);
  for (std::vector<Unknown>& colour : unknowns_) {
    for (auto& [v, row, inertia, gradient, block] : colour) {
      inertia = potential_.inertia_weight() * model_.mass[v];
      gradient = system.gradient[v];
      block = blocks.diagonal(v) + Mat3::identity(inertia);
    }
  }
}

void ColourSweeps::linearize_bending(Wanted wanted) {
  const auto timer = potential_.dynamics().profile.time(Phase::elasticity);
  of_bending_.clear({}, wanted);
  for (Energy* const energy : bending_) energy->linearize(moved_, of_bending_);
}

/// Contact may couple vertices of one colour, which move at once, so each bears its stiffness for
/// them all.
void ColourSweeps::add_contact_blocks(const Linearization& system, BlockMatrix& blocks) {
  std::vector<std::int32_t> colours = model_.colouring.colours;
  colours.resize(rows_.column_count(), -1);
  rows_.halo().update(colours);
  for (const auto& [vertices, weights, stiffness] : system.couplings) {
    for (int k = 0; k < 4; ++k) {
      if (!model_.mesh.owns(vertices[k])) continue;
      double together = 0;
      for (int j = 0; j < 4; ++j)
        together += colours[vertices[j]] == colours[vertices[k]] ? std::abs(weights[j]) : 0;
      blocks.diagonal(vertices[k]) += std::abs(weights[k]) * together * stiffness;
    }
  }
}

void ColourSweeps::linearize_colour(int colour) {
  const auto timer = potential_.dynamics().profile.time(Phase::elasticity);
  const LocalIndex row_count = model_.colouring.row_counts[colour];
  std::fill_n(of_colour_.gradient.begin(), row_count, Vec3{});
  of_colour_.elastic.zero_rows(0, row_count);
  for (ColouredForm* const form : coloured_) form->linearize_colour(colour, moved_, of_colour_);
  if (others_.empty()) return;
  of_others_.clear({}, Wanted::diagonal);
  for (Energy* const energy : others_) energy->linearize(moved_, of_others_);
  for (const Unknown& each : unknowns_[colour]) {
    of_colour_.gradient[each.row] += of_others_.gradient[each.vertex];
    of_colour_.elastic.diagonal(each.row) += of_others_.elastic.diagonal(each.vertex);
  }
}

double ColourSweeps::sweep() {
  const auto timer = potential_.dynamics().profile.time(Phase::solve);
  if (std::exchange(has_swept_, true)) linearize_bending(Wanted::gradient);
  double longest2 = 0;
  VertexField steps;
  for (int colour = 0; colour < std::ssize(unknowns_); ++colour) {
    linearize_colour(colour);
    steps.clear();
    for (const auto& [v, row, inertia, gradient, block] : unknowns_[colour]) {
      const Vec3 imbalance = gradient + inertia * move_[v] + rows_.contact_product(v, move_) +
                             of_bending_.gradient[v] + of_colour_.gradient[row];
      steps.push_back(inverse(block + stiffness_share_ * of_colour_.elastic.diagonal(row)) *
                      imbalance);
    }
    for (const Vec3* step = steps.data(); const Unknown& each : unknowns_[colour]) {
      moved_[each.vertex] = x_[each.vertex] + (move_[each.vertex] -= *step);
      longest2 = std::max(longest2, squared_norm(*step++));
    }
    rows_.halo().update(move_);
    for (LocalIndex v = model_.owned_count(); v < model_.first_obstacle_vertex(); ++v)
      moved_[v] = x_[v] + move_[v];
  }
  potential_.count_work(Work::of_iteration);
  return std::sqrt(model_.comm.max(longest2));
}

}  // namespace weft
