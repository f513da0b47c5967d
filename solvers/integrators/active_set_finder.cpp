#include "solvers/integrators/active_set_finder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "framework/model/routes.hpp"

namespace weft {
namespace {

constexpr double largest_share = 0.8;

// A set under this share of the cloth is small, and gets spare rings.
constexpr double small_share = 0.03;
constexpr int spare_rings = 2;
// Changing the set means finding its contacts and its energy again. So a set is kept while it holds
// all but the outer rings of the one that is wanted, unless that has shrunk to this share of it.
constexpr double kept_share = 0.85, small_kept_share = 0.5;

/// How far a set reaches beyond the vertices that move: by some rings, then across the contacts,
/// and then by more rings.
struct Margin {
  int inner_rings;
  bool crosses_contacts;
  int outer_rings;
};

/// The sets of the first round are large, and their errors are mended later, so a narrow margin is
/// cheapest. Each further round costs an iteration on the whole cloth, and shows that the last
/// margin held some fold back.
Margin margin_in(int round) {
  constexpr int most_inner_rings = 4;
  return round == 0 ? Margin{0, false, 2} : Margin{std::min(round, most_inner_rings), true, 3};
}

}  // namespace

ActiveSetFinder::ActiveSetFinder(const Model& model)
    : model_(model), starts_(model.vertex_count() + 1) {
  std::vector<std::pair<LocalIndex, LocalIndex>> links;
  for_each_neighbour(model, [&](LocalIndex owned, LocalIndex other) {
    if (!model.mesh.vertices[owned].is_extra() && !model.mesh.vertices[other].is_extra())
      links.emplace_back(other, owned);
  });
  std::ranges::sort(links);
  links.erase(std::ranges::unique(links).begin(), links.end());
  neighbours_.reserve(links.size());
  for (const auto& [from, to] : links) {
    ++starts_[from + 1];
    neighbours_.push_back(to);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  has_edges_ = model.comm.any(model.owned_count() > model.owned_vertex_count());
}

std::optional<ActiveSet> ActiveSetFinder::around(const ActiveSet& present,
                                                 std::span<const Vec3> move, double least_move,
                                                 std::span<const double> residuals,
                                                 double least_residual, const NewtonSystem& solver,
                                                 int round) {
  const auto [inner_rings, crosses_contacts, outer_rings] = margin_in(round);
  flags_.assign(model_.vertex_count(), 0);
  front_ = ringed_ = flags_;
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
  if (crosses_contacts) {
    solver.spread_by_contact(flags_);
    model_.mesh.halo.update(flags_);
  }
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
  if (!present.is_whole && missing == 0 &&
      share > (is_small ? small_kept_share : kept_share) * given_share_)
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
  // Only vertices that have been flagged since the last ring can have neighbours that are not.
  std::uint8_t *const flags = flags_.data(), *const front = front_.data(),
                      *const ringed = ringed_.data();
  for (std::size_t v = 0, count = flags_.size(); v < count; ++v)
    front[v] = flags[v] & ~std::exchange(ringed[v], flags[v]);
  ActiveSet{false, front_}.for_each_run(
      0, model_.vertex_count(), [&](LocalIndex from, LocalIndex to) {
        for (const LocalIndex v :
             std::span(neighbours_).subspan(starts_[from], starts_[to] - starts_[from]))
          flags[v] = 1;
      });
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
