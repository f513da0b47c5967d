#include "collision/responses/impulse_solver.hpp"

namespace weft {
namespace {

// In m/s. Sweeps end once none changes a pair's velocity by more.
constexpr double settled = 1e-5;

}  // namespace

void ImpulseSolver::add(const ContactPair& pair, const Closest& where, double parting_speed,
                        double friction, const Vec3& carried) {
  if (const double distance = norm(where.separation); distance > 0)
    links_.push_back({pair.vertices, where.weights, where.separation / distance, carried,
                      parting_speed, friction});
}

/// From the owners to all copies.
template <class T>
void ImpulseSolver::spread(std::vector<T>& values) const {
  surface_.model().mesh.halo.update(values);
  surface_.extend(values);
}

void ImpulseSolver::split_masses() {
  std::vector<double> shares(surface_.model().vertex_count());
  for (const Link& link : links_) {
    for (int k = 0; k < 4; ++k) {
      if (surface_.model().mesh.owns(link.vertices[k]))
        shares[link.vertices[k]] += std::abs(link.weights[k]);
    }
  }
  spread(shares);
  for (Link& link : links_) {
    double sum = 0;
    for (int k = 0; k < 4; ++k)
      sum += std::abs(link.weights[k]) * shares[link.vertices[k]] * inverse_mass(link.vertices[k]);
    link.mass = sum > 0 ? 1 / sum : 0;
  }
}

void ImpulseSolver::solve(VertexField& velocities, int most_sweeps) {
  const Model& model = surface_.model();
  split_masses();
  VertexField seen;
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    seen = velocities;
    surface_.extend(seen);
    bool is_changing = false;
    for (Link& link : links_) {
      Vec3 relative = -link.carried;
      for (int k = 0; k < 4; ++k) relative += link.weights[k] * seen[link.vertices[k]];
      const double speed = dot(relative, link.normal),
                   along = std::max(0.0, link.along + link.mass * (link.parting_speed - speed));
      Vec3 across = link.across - link.mass * (relative - speed * link.normal);
      if (const double size = norm(across); size > link.friction * along)
        across = link.friction * along / size * across;
      const Vec3 change = (along - link.along) * link.normal + (across - link.across);
      link.along = along;
      link.across = across;
      is_changing |= norm(change) > settled * link.mass;
      for (int k = 0; k < 4; ++k) {
        if (const LocalIndex v = link.vertices[k]; model.mesh.owns(v))
          velocities[v] += link.weights[k] * inverse_mass(v) * change;
      }
    }
    model.mesh.halo.update(velocities);
    if (!model.comm.any(is_changing)) return;
  }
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
