#include "collision/responses/impulse_solver.hpp"

#include <algorithm>
#include <utility>

#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

/// Brings a link's impulses nearer to their goal, and gives their change.
Vec3 relax(ImpulseSolver::Link& link, double mass, const VertexField& velocities) {
  Vec3 relative = -link.carried;
  for (int k = 0; k < 4; ++k) relative += link.weights[k] * velocities[link.vertices[k]];
  const double speed = dot(relative, link.normal);
  double along = std::max(0.0, link.along + mass * (link.parting_speed - speed));
  if (along > link.yield)
    along = std::max((link.stickiness * along + mass * link.yield) / (link.stickiness + mass),
                     along - mass * link.most_creep);
  Vec3 across = link.across - mass * (relative - speed * link.normal);
  if (const double size = norm(across); size > link.friction * along)
    across = link.friction * along / size * across;
  const Vec3 change = (along - link.along) * link.normal + (across - link.across);
  link.along = along;
  link.across = across;
  return change;
}

}  // namespace

void ImpulseSolver::add(const ContactPair& pair, const Closest& where, double parting_speed,
                        double friction, const Vec3& carried) {
  if (const double distance = norm(where.separation); distance > 0)
    add({pair.vertices, where.weights, where.separation / distance, parting_speed, friction,
         carried});
}

void ImpulseSolver::split_masses() {
  const LocalMesh& mesh = surface_.model().mesh;
  std::vector<double> shares(mesh.vertices.size());
  for (const Link& link : links_) {
    for (int k = 0; k < 4; ++k) {
      if (mesh.owns(link.vertices[k])) shares[link.vertices[k]] += std::abs(link.weights[k]);
    }
  }
  mesh.halo.update(shares);
  surface_.extend(shares);
  masses_.clear();
  for (const Link& link : links_) {
    double sum = 0;
    for (int k = 0; k < 4; ++k)
      sum += std::abs(link.weights[k]) * shares[link.vertices[k]] * inverse_mass(link.vertices[k]);
    masses_.push_back(sum > 0 ? 1 / sum : 0);
  }
}

void ImpulseSolver::apply(const Link& link, const Vec3& impulse, VertexField& velocities) const {
  for (int k = 0; k < 4; ++k) {
    if (const LocalIndex v = link.vertices[k]; surface_.model().mesh.owns(v))
      velocities[v] += link.weights[k] * inverse_mass(v) * impulse;
  }
}

void ImpulseSolver::solve(VertexField& velocities, int most_sweeps, double tolerance) {
  const Model& model = surface_.model();
  for (const Link& link : links().subspan(masses_.size()))
    apply(link, link.along * link.normal + link.across, velocities);
  model.mesh.halo.update(velocities);
  split_masses();
  VertexField seen, earlier = velocities;
  std::vector<std::pair<double, Vec3>> previous(links_.size());
  double residual = 0;
  for (int sweep = 0; sweep < most_sweeps && (sweep == 0 || residual > tolerance); ++sweep) {
    if (sweep % 8 == 7) stop_if_asked(model.comm);
    // Each sweep starts a little way on from the last (Nesterov), which carries a load through a
    // stack sooner.
    const double onward = std::max(0.0, (sweep - 1.0) / (sweep + 2));
    for (std::size_t v = 0; v < earlier.size(); ++v) {
      const Vec3 before = std::exchange(earlier[v], velocities[v]);
      velocities[v] += onward * (velocities[v] - before);
    }
    seen = velocities;
    surface_.extend(seen);
    double largest = 0;
    for (std::size_t k = 0; k < links_.size(); ++k) {
      if (masses_[k] == 0) continue;
      Link& link = links_[k];
      const auto [along, across] = std::exchange(previous[k], {link.along, link.across});
      link.along += onward * (link.along - along);
      link.across += onward * (link.across - across);
      const Vec3 change = relax(link, masses_[k], seen);
      if (change == Vec3{}) continue;
      largest = std::max(largest, norm(change) / masses_[k]);
      apply(link, change, velocities);
    }
    model.mesh.halo.update(velocities);
    residual = model.comm.max(largest);
    ++sweeps_.count;
  }
  sweeps_.residual = std::max(sweeps_.residual, residual);
}

Sweeps ImpulseSolver::take_sweeps() { return std::exchange(sweeps_, {}); }

void ImpulseSolver::add_obstacle_forces(double factor, ObstacleForces& sums) const {
  for (const Link& link : links_)
    sums.add(surface_, link.vertices, link.weights,
             factor * (link.along * link.normal + link.across));
}

void ImpulseSolver::add_pressing(double factor, std::vector<double>& sums) const {
  for (const Link& link : links_) {
    for (int k = 0; k < 4; ++k) {
      if (link.vertices[k] < std::ssize(sums))
        sums[link.vertices[k]] += factor * std::abs(link.weights[k]) * link.along;
    }
  }
}

}  // namespace weft
