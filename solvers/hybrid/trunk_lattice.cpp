#include "solvers/hybrid/trunk_lattice.hpp"

#include <fmt/format.h>

#include <numbers>

#include "solvers/hybrid/sections.hpp"

namespace weft {
namespace {

constexpr double turn = 2 * std::numbers::pi;

std::array<double, 4> cubic_basis(double t) {
  const double s = 1 - t;
  return {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6,
          t * t * t / 6};
}

}  // namespace

/// The first and the last ring are repeated, which clamps the spline to them.
std::array<std::pair<int, double>, 16> TrunkLattice::weights_at(double height, double angle) const {
  const double u = (angle / turn + 1) * design_.nodes,
               v = std::clamp(height, 0.0, 1.0) * (design_.rings + 1) - 1;
  const std::array<double, 4> around = cubic_basis(u - std::floor(u)),
                              up = cubic_basis(v - std::floor(v));
  std::array<std::pair<int, double>, 16> weights;
  for (int k = 0; k < 16; ++k) {
    const int ring = std::clamp(static_cast<int>(std::floor(v)) - 1 + k / 4, 0, design_.rings - 1);
    weights[k] = {ring * design_.nodes + (static_cast<int>(u) - 1 + k % 4) % design_.nodes,
                  up[k / 4] * around[k % 4]};
  }
  return weights;
}

TrunkLattice::TrunkLattice(const Model& model, const Wearer& wearer,
                           const Segmentation& segmentation, std::int32_t object,
                           const Design& design, const ParticleLaws& laws)
    : model_(model), field_(fmt::format("hybrid.lattice{}", object)), design_(design) {
  Box box;
  std::vector<LocalIndex> loose;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (model.mesh.vertices[v].object != object || segmentation.zones[v] != Zone::trunk) continue;
    box.add(model.start(v));
    loose.push_back(v);
  }
  box = box_over_ranks(model.comm, box);
  const double height = std::max(box.size().z, 1e-6);

  // For each node: the weight, and its products with the mass, the radius and the room.
  Tally<4> tally(design.rings * design.nodes);
  for (const LocalIndex v : loose) {
    const Vec3 away = model.start(v) - box.centre();
    const Binding binding{v, weights_at(away.z / height + 0.5, std::atan2(away.y, away.x)),
                          segmentation.freedom[v],
                          std::max(0.0, segmentation.nearest[v].distance - design.clearance)};
    for (const auto& [node, weight] : binding.weights)
      tally.add(node, {weight, weight * model.mass[v], weight * std::hypot(away.x, away.y),
                       weight * binding.room});
    bindings_.push_back(binding);
  }
  tally.total(model.comm);

  std::vector<Particles::Particle> nodes;
  for (int node = 0; node < design.rings * design.nodes; ++node) {
    const auto [weight, mass, radii, room] = tally[node];
    const int ring = node / design.nodes;
    const double angle = turn * node / design.nodes,
                 radius = weight > 0 ? radii / weight : norm(box.size()) / 4;
    rest_.push_back(box.centre() + Vec3{radius * std::cos(angle), radius * std::sin(angle),
                                        height * (ring / (design.rings - 1.0) - 0.5)});
    influences_.push_back(wearer.nearest(rest_.back()).influences);
    if (ring + 1 < design.rings)
      nodes.push_back({node, std::max(mass, 1e-5), {}, {}, weight > 0 ? room / weight : 0});
  }
  connect(std::move(nodes), laws);
}

/// Along the rings and between them. The diagonals are weak, since cloth shears easily.
void TrunkLattice::connect(std::vector<Particles::Particle> nodes, const ParticleLaws& laws) {
  std::vector<bool> is_particle(rest_.size());
  for (Particles::Particle& node : nodes) {
    is_particle[node.vertex] = true;
    for (int k = 0; k < 9; ++k) {
      const int ring = node.vertex / design_.nodes + k / 3 - 1,
                other = ring * design_.nodes +
                        (node.vertex + design_.nodes + k % 3 - 1) % design_.nodes;
      if (ring >= 0 && k != 4)
        node.strong.push_back({other, norm(rest_[other] - rest_[node.vertex]),
                               (k % 2 == 1 ? 1 : 0.01) * design_.stiffness});
    }
  }
  particles_ =
      std::make_unique<Particles>(Comm::self(), Halo(Comm::self()), is_particle, nodes, laws);
}

void TrunkLattice::advance(State& state, const std::array<Pose, 2>& poses, double dt,
                           VertexField& skinned) {
  const std::size_t count = rest_.size();
  const std::span<Vec3> stored =
      as_vectors(state.field(model_, field_, State::Domain::run, static_cast<int>(6 * count)));
  const std::span<Vec3> shifts = stored.first(count);
  std::vector<Vec3> before(count), after(count), start(count);
  for (std::size_t node = 0; node < count; ++node) {
    before[node] = blended_move(poses[0], influences_[node])(rest_[node]);
    after[node] = blended_move(poses[1], influences_[node])(rest_[node]);
    start[node] = before[node] + shifts[node];
  }
  std::vector<Vec3> end = after;
  particles_->advance({{start, after}, {before, after}, {}, before.front()}, dt, end,
                      stored.last(count));
  for (std::size_t node = 0; node < count; ++node) shifts[node] = end[node] - after[node];

  for (const Binding& binding : bindings_) {
    Vec3 shift;
    for (const auto& [node, weight] : binding.weights) shift += weight * shifts[node];
    skinned[binding.vertex] +=
        binding.freedom * std::min(1.0, binding.room / (norm(shift) + 1e-300)) * shift;
  }
}

}  // namespace weft
