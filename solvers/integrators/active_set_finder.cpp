#include "solvers/integrators/active_set_finder.hpp"

#include <numeric>

#include "framework/model/routes.hpp"

namespace weft {
namespace {

// Rings before and after the active set has crossed the contacts.
constexpr int inner_rings = 1, outer_rings = 3;
constexpr double largest_share = 0.8;

// Changing the set means finding its contacts and its energy again. So a set is kept while it holds
// all but the outer rings of the one that is wanted, unless that has shrunk much. One under this
// share of the cloth gets spare rings too.
constexpr double small_share = 0.03;
constexpr int spare_rings = 2;

}  // namespace

ActiveSetFinder::ActiveSetFinder(const Model& model) : model_(model) {
  cells_.reserve(model.mesh.triangles.size());
  for (const Triangle& triangle : model.mesh.triangles) cells_.push_back(triangle.vertices);
  for (const Segment& s : model.mesh.segments)
    cells_.push_back({s.vertices[0], s.vertices[1], s.vertices[1]});
  for (const LocalStitch& stitch : local_stitches(model)) cells_.push_back(stitch.vertices);
  has_edges_ = model.comm.any(model.owned_count() > model.owned_vertex_count());
}

std::optional<ActiveSet> ActiveSetFinder::around(const ActiveSet& present,
                                                 std::span<const Vec3> move, double least_move,
                                                 std::span<const double> residuals,
                                                 double least_residual,
                                                 const NewtonSystem& solver) {
  flags_.assign(model_.vertex_count(), 0);
  present.for_each(model_.owned_count(), [&](LocalIndex v) {
    flags_[v] =
        squared_norm(move[v]) > least_move * least_move || residuals[v] > least_residual ? 1 : 0;
  });
  // A free body moves as a whole, and has few unknowns.
  for (LocalIndex v = 0; v < model_.owned_count() && !model_.free_bodies.empty(); ++v)
    flags_[v] |= model_.object_of(v).is_free() ? 1 : 0;
  model_.mesh.halo.update(flags_);

  if (has_edges_) flag_ends_of_edges();
  for (int ring = 0; ring < inner_rings; ++ring) add_ring();
  solver.spread_by_contact(flags_);
  model_.mesh.halo.update(flags_);
  std::array<std::int64_t, 3> counts{0, 0, model_.owned_count()};
  auto& [wanted, missing, all] = counts;
  if (!present.is_whole)
    missing = std::inner_product(flags_.begin(), flags_.begin() + model_.owned_count(),
                                 present.flags.begin(), 0, std::plus(), std::greater());
  for (int ring = 0; ring < outer_rings; ++ring) add_ring();
  if (has_edges_) flag_edges_by_ends();
  wanted = std::accumulate(flags_.begin(), flags_.begin() + model_.owned_count(), 0);
  model_.comm.sum_each(counts);
  const double share = static_cast<double>(wanted) / static_cast<double>(all);
  if (share > largest_share) return ActiveSet{};
  const bool is_small = share < small_share;
  if (!present.is_whole && missing == 0 && share > (is_small ? 0.5 : 0.7) * given_share_)
    return std::nullopt;
  for (int ring = 0; ring < spare_rings && is_small; ++ring) add_ring();
  if (has_edges_ && is_small) flag_edges_by_ends();
  given_share_ = share;
  given_.swap(flags_);
  return ActiveSet{false, given_};
}

double ActiveSetFinder::iteration_cost() const {
  // However small a set is, an iteration takes about as long as one on this many vertices.
  constexpr double overhead = 500, most = 0.125;
  return std::min(most,
                  std::max(given_share_, overhead / static_cast<double>(model_.mesh_vertex_count)));
}

void ActiveSetFinder::add_ring() {
  incidence_.select(
      {false, flags_}, cells_.size(), [&](std::size_t cell) { return cells_[cell]; }, touched_);
  std::uint8_t* const flags = flags_.data();
  for (const std::int32_t cell : touched_) {
    const auto [a, b, c] = cells_[cell];
    flags[a] = flags[b] = flags[c] = 1;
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
