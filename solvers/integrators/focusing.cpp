#include "solvers/integrators/focusing.hpp"

#include <numeric>

namespace weft {
namespace {

// Rings before and after the focus has crossed the contacts.
constexpr int inner_rings = 1, outer_rings = 2;
constexpr double largest_share = 0.8;

}  // namespace

Focusing::Focusing(const Model& model) : model_(model) {
  triangles_.reserve(model.mesh.triangles.size());
  for (const Triangle& triangle : model.mesh.triangles) triangles_.push_back(triangle.vertices);
  has_edges_ = model.comm.any(std::ranges::any_of(model.mesh.vertices, &Vertex::is_edge));
}

Focus Focusing::around(std::span<const Vec3> move, double least_move,
                       std::span<const double> residuals, double least_residual,
                       const LinearSolver& solver) {
  const auto is_most = [&] {
    const auto flagged = std::accumulate(flags_.begin(), flags_.begin() + model_.owned_count(), 0);
    std::array<double, 2> counts{static_cast<double>(flagged),
                                 static_cast<double>(model_.owned_count())};
    model_.comm.sum_each(counts);
    return counts[0] > largest_share * counts[1];
  };
  flags_.assign(model_.vertex_count(), 0);
  for (LocalIndex v = 0; v < model_.owned_count(); ++v)
    flags_[v] =
        squared_norm(move[v]) > least_move * least_move || residuals[v] > least_residual ? 1 : 0;
  model_.mesh.halo.update(flags_);
  if (is_most()) return {};
  if (has_edges_) flag_ends_of_edges();
  for (int ring = 0; ring < inner_rings; ++ring) add_ring();
  solver.spread_by_contact(flags_);
  model_.mesh.halo.update(flags_);
  for (int ring = 0; ring < outer_rings; ++ring) add_ring();
  if (has_edges_) flag_edges_by_ends();
  return is_most() ? Focus{} : Focus{false, flags_};
}

void Focusing::add_ring() {
  before_ = flags_;
  std::uint8_t* const flags = flags_.data();
  const std::uint8_t* const before = before_.data();
  for (const auto [a, b, c] : triangles_) {
    if ((before[a] | before[b] | before[c]) != 0) flags[a] = flags[b] = flags[c] = 1;
  }
  model_.mesh.halo.update(flags_);
}

void Focusing::flag_ends_of_edges() {
  for (const Triangle& triangle : model_.mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      if (triangle.edges[k] != no_index && flags_[triangle.edges[k]] != 0)
        flags_[triangle.vertices[k]] = flags_[triangle.vertices[(k + 1) % 3]] = 1;
    }
  }
  model_.mesh.halo.update(flags_);
}

void Focusing::flag_edges_by_ends() {
  for (const Triangle& triangle : model_.mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      if (triangle.edges[k] != no_index)
        flags_[triangle.edges[k]] =
            flags_[triangle.vertices[k]] & flags_[triangle.vertices[(k + 1) % 3]];
    }
  }
  model_.mesh.halo.update(flags_);
}

}  // namespace weft
