#include "solvers/integrators/active_set_finder.hpp"

#include <numeric>

#include "framework/model/routes.hpp"

namespace weft {
namespace {

// Rings before and after the active set has crossed the contacts.
constexpr int inner_rings = 1, outer_rings = 2;
constexpr double largest_share = 0.8;

}  // namespace

ActiveSetFinder::ActiveSetFinder(const Model& model) : model_(model) {
  cells_.reserve(model.mesh.triangles.size());
  for (const Triangle& triangle : model.mesh.triangles) cells_.push_back(triangle.vertices);
  for (const Segment& s : model.mesh.segments)
    cells_.push_back({s.vertices[0], s.vertices[1], s.vertices[1]});
  for (const LocalStitch& stitch : local_stitches(model)) cells_.push_back(stitch.vertices);
  has_edges_ = model.comm.any(model.owned_count() > model.owned_vertex_count());
}

ActiveSet ActiveSetFinder::around(std::span<const Vec3> move, double least_move,
                                  std::span<const double> residuals, double least_residual,
                                  const NewtonSystem& solver) {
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
  // A free body moves as a whole, and has few unknowns.
  for (LocalIndex v = 0; v < model_.owned_count() && !model_.free_bodies.empty(); ++v)
    flags_[v] |= model_.object_of(v).is_free() ? 1 : 0;
  model_.mesh.halo.update(flags_);
  if (is_most()) return {};
  if (has_edges_) flag_ends_of_edges();
  for (int ring = 0; ring < inner_rings; ++ring) add_ring();
  solver.spread_by_contact(flags_);
  model_.mesh.halo.update(flags_);
  for (int ring = 0; ring < outer_rings; ++ring) add_ring();
  if (has_edges_) flag_edges_by_ends();
  return is_most() ? ActiveSet{} : ActiveSet{false, flags_};
}

void ActiveSetFinder::add_ring() {
  before_ = flags_;
  std::uint8_t* const flags = flags_.data();
  const std::uint8_t* const before = before_.data();
  for (const auto [a, b, c] : cells_) {
    if ((before[a] | before[b] | before[c]) != 0) flags[a] = flags[b] = flags[c] = 1;
  }
  model_.mesh.halo.update(flags_);
}

void ActiveSetFinder::flag_ends_of_edges() {
  model_.mesh.for_each_extra([&](LocalIndex unknown, LocalIndex a, LocalIndex b, std::size_t) {
    if (flags_[unknown] != 0) flags_[a] = flags_[b] = 1;
  });
  model_.mesh.halo.update(flags_);
}

void ActiveSetFinder::flag_edges_by_ends() {
  model_.mesh.for_each_extra([&](LocalIndex unknown, LocalIndex a, LocalIndex b, std::size_t) {
    flags_[unknown] = flags_[a] & flags_[b];
  });
  model_.mesh.halo.update(flags_);
}

}  // namespace weft
