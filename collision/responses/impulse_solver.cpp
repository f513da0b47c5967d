#include "collision/responses/impulse_solver.hpp"

#include <algorithm>
#include <utility>

#include "collision/responses/pair_geometry.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// The lengths of the rounds, in sweeps. Each starts from rest, so short ones lose the momentum.
constexpr int first_round = 64, longest_round = 512;
// A round takes in the links that are clear by less than this share of the residual.
constexpr double margin_share = 0.2;

Vec3 velocity_of(const ImpulseSolver::Link& link, const VertexField& velocities) {
  return weighted_sum(link.vertices, link.weights, velocities) - link.carried;
}

double closing_speed(const ImpulseSolver::Link& link, const VertexField& velocities) {
  return link.parting_speed - dot(velocity_of(link, velocities), link.normal);
}

bool is_idle(const ImpulseSolver::Link& link) { return link.along == 0 && link.across == Vec3{}; }

/// Brings a link's impulses nearer to their goal, and gives their change.
Vec3 relax(ImpulseSolver::Link& link, double mass, const VertexField& velocities) {
  const Vec3 relative = velocity_of(link, velocities);
  const double speed = dot(relative, link.normal);
  double along = std::max(0.0, link.along + mass * (link.parting_speed - speed));
  if (along > link.yield)
    along = std::max((link.stickiness * along + mass * link.yield) / (link.stickiness + mass),
                     along - mass * link.most_creep);
  Vec3 across = link.across - mass * (relative - speed * link.normal);
  if (const double limit = link.friction * along; squared_norm(across) > limit * limit)
    across = limit > 0 ? limit / norm(across) * across : Vec3{};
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

void ImpulseSolver::apply_guesses(VertexField& velocities) {
  for (const Link& link : links().subspan(std::exchange(guessed_count_, links_.size()))) {
    for (int k = 0; k < 4; ++k) {
      if (const LocalIndex v = link.vertices[k]; surface_.model().mesh.owns(v))
        velocities[v] +=
            link.weights[k] * inverse_mass(v) * (link.along * link.normal + link.across);
    }
  }
  surface_.spread(velocities);
}

double ImpulseSolver::fastest_idle_link(const VertexField& velocities) const {
  double fastest = 0;
  for (const Link& link : links_) {
    const auto can_move = [&](int k) {
      return link.weights[k] * inverse_mass(link.vertices[k]) != 0;
    };
    if (is_idle(link) && closing_speed(link, velocities) > fastest &&
        std::ranges::any_of(std::array{0, 1, 2, 3}, can_move))
      fastest = closing_speed(link, velocities);
  }
  return surface_.model().comm.max(fastest);
}

void ImpulseSolver::choose_rows(const VertexField& velocities, double margin) {
  const LocalMesh& mesh = surface_.model().mesh;
  std::vector<double> shares(mesh.vertices.size());
  rows_.clear();
  for (Link& link : links_) {
    if (is_idle(link) && closing_speed(link, velocities) < -margin) continue;
    rows_.push_back({&link, 0, {}, link.along, link.across});
    for (int k = 0; k < 4; ++k) {
      if (mesh.owns(link.vertices[k])) shares[link.vertices[k]] += std::abs(link.weights[k]);
    }
  }
  surface_.spread(shares);
  for (Row& row : rows_) {
    double sum = 0;
    for (int k = 0; k < 4; ++k) {
      const LocalIndex v = row.link->vertices[k];
      const double gain = row.link->weights[k] * inverse_mass(v);
      sum += std::abs(gain) * shares[v];
      row.gains[k] = mesh.owns(v) ? gain : 0;
    }
    row.mass = sum > 0 ? 1 / sum : 0;
  }
  std::erase_if(rows_, [](const Row& row) { return row.mass == 0; });
  earlier_ = velocities;
}

/// A sweep starts a little way on from the last (Nesterov), which carries a load through a stack
/// sooner.
double ImpulseSolver::sweep(VertexField& velocities, double onward) {
  seen_.resize(velocities.size());
  for (std::size_t v = 0; v < velocities.size(); ++v) {
    const Vec3 before = std::exchange(earlier_[v], velocities[v]);
    seen_[v] = velocities[v] += onward * (velocities[v] - before);
  }
  double largest2 = 0;
  for (Row& row : rows_) {
    Link& link = *row.link;
    const double along = std::exchange(row.along, link.along);
    link.along += onward * (link.along - along);
    const Vec3 across = std::exchange(row.across, link.across);
    link.across += onward * (link.across - across);
    const Vec3 change = relax(link, row.mass, seen_);
    largest2 = std::max(largest2, squared_norm(change) / (row.mass * row.mass));
    for (int k = 0; k < 4; ++k) velocities[link.vertices[k]] += row.gains[k] * change;
  }
  surface_.spread(velocities);
  return std::sqrt(largest2);
}

void ImpulseSolver::solve(VertexField& velocities, int most_sweeps, double tolerance) {
  const Model& model = surface_.model();
  const std::size_t size = velocities.size();
  apply_guesses(velocities);
  double residual = 0;
  for (int done = 0, length = first_round;; length = std::min(2 * length, longest_round)) {
    residual = std::max(residual, fastest_idle_link(velocities));
    if (done >= most_sweeps || (done > 0 && residual <= tolerance)) break;
    // No round would make up for the links that the last one leaves out.
    choose_rows(velocities, done + length < most_sweeps ? margin_share * residual : HUGE_VAL);
    for (int k = 0; k < length && done < most_sweeps && (k == 0 || residual > tolerance); ++k) {
      residual = model.comm.max(sweep(velocities, std::max(0.0, (k - 1.0) / (k + 2))));
      if (++done % 8 == 0) stop_if_asked(model.comm);
      ++sweeps_.count;
    }
  }
  sweeps_.residual = std::max(sweeps_.residual, residual);
  velocities.resize(size);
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
