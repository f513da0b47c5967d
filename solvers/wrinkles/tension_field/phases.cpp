#include "solvers/wrinkles/tension_field/phases.hpp"

#include <Eigen/SparseCholesky>

#include <numbers>

#include "framework/core/noise.hpp"

namespace weft {
namespace {

// The weight of a vertex's own phase, against about 1 for an edge. Phases then settle over some
// five edges.
constexpr double own_weight = 0.06;
constexpr int phase_iterations = 24;
// A wrinkle of this slope counts half. Flat cloth keeps a trace of weight, so its phase is defined.
constexpr double faint_slope = 0.02, least_presence = 1e-3;

/// Tension keeps crests straight, so an edge along a crest weighs far more than one across.
double stiffness_along(const Vec3& edge, const Vec3& wave) {
  const double squared_sine = 1 - std::pow(dot(unit_or_zero(edge), unit_or_zero(wave)), 2);
  return 0.3 + 8 * std::pow(squared_sine, 4);
}

}  // namespace

Phases::Phases(const Guide& guide)
    : edges_(edges_of(guide)), presence_(guide.mesh.points.size()), turns_(edges_.size()) {
  for (VertexId v = 0; v < std::ssize(presence_); ++v)
    phases_.push_back(std::polar(1.0, std::numbers::pi * noise(1, v)));
}

void Phases::keep_signs(std::span<const Vec3> x, std::span<Wave> waves) {
  const auto turn = [&](std::size_t e, int end) {
    return dot(waves[edges_[e][end]].vector, x[edges_[e][1]] - x[edges_[e][0]]);
  };
  std::vector<double> agreement(waves.size());
  for (std::size_t e = 0; e < edges_.size(); ++e) {
    for (const int end : {0, 1}) agreement[edges_[e][end]] += turns_[e][end] * turn(e, end);
  }
  for (std::size_t v = 0; v < waves.size(); ++v) {
    if (agreement[v] < 0) waves[v].vector = -waves[v].vector;
  }
  for (std::size_t e = 0; e < edges_.size(); ++e) turns_[e] = {turn(e, 0), turn(e, 1)};
}

void Phases::update(std::span<const Vec3> x, std::span<Wave> waves) {
  keep_signs(x, waves);
  const auto count = std::ssize(waves);
  std::vector<std::complex<double>> anchors(count);
  std::vector<Eigen::Triplet<double>> entries;
  const auto add_diagonal = [&](Eigen::Index v, double weight) {
    for (const int k : {0, 1}) entries.emplace_back(2 * v + k, 2 * v + k, weight);
  };
  for (Eigen::Index v = 0; v < count; ++v) {
    anchors[v] = presence_[v] * phases_[v];
    const double slope = waves[v].amplitude * norm(waves[v].vector);
    presence_[v] = least_presence + slope / (slope + faint_slope);
    add_diagonal(v, own_weight * presence_[v]);
  }
  for (std::size_t e = 0; e < edges_.size(); ++e) {
    const auto [a, b] = edges_[e];
    // Where the two wave vectors are opposed, b's phase is the conjugate of the one that a leads
    // to.
    const double sign = dot(waves[a].vector, waves[b].vector) < 0 ? -1 : 1,
                 turn = (turns_[e][0] + sign * turns_[e][1]) / 2,
                 weight = std::min(presence_[a], presence_[b]) *
                          stiffness_along(x[b] - x[a], waves[a].vector + sign * waves[b].vector);
    const std::array<std::array<double, 2>, 2> map{
        {{std::cos(turn), -std::sin(turn)}, {sign * std::sin(turn), sign * std::cos(turn)}}};
    add_diagonal(a, weight);
    add_diagonal(b, weight);
    for (const int i : {0, 1}) {
      for (const int j : {0, 1}) {
        entries.emplace_back(2 * b + i, 2 * a + j, -weight * map[i][j]);
        entries.emplace_back(2 * a + j, 2 * b + i, -weight * map[i][j]);
      }
    }
  }
  Eigen::SparseMatrix<double> matrix(2 * count, 2 * count);
  matrix.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(matrix);
  Eigen::Map<Eigen::VectorXd> numbers(reinterpret_cast<double*>(phases_.data()), 2 * count);
  for (int iteration = 0; iteration < phase_iterations; ++iteration) {
    for (Eigen::Index v = 0; v < count; ++v) phases_[v] = presence_[v] * (phases_[v] + anchors[v]);
    numbers = solver.solve(Eigen::VectorXd(numbers)).eval();
    for (std::complex<double>& phase : phases_) phase = phase != 0.0 ? phase / length_of(phase) : 1;
  }
  fit_vectors(x, waves);
}

/// Wave vectors that the phases do not follow would leave ripples inside the triangles.
void Phases::fit_vectors(std::span<const Vec3> x, std::span<Wave> waves) const {
  std::vector<Mat3> spreads(waves.size());
  std::vector<Vec3> pulls(waves.size());
  for (const auto& edge : edges_) {
    for (const auto& [a, b] : {std::pair{edge[0], edge[1]}, {edge[1], edge[0]}}) {
      const Vec3 side = x[b] - x[a];
      const std::complex<double> found =
          dot(waves[a].vector, waves[b].vector) < 0 ? std::conj(phases_[b]) : phases_[b];
      // The sine fades out at a branch, where the miss could as well go the other way.
      pulls[a] +=
          (found * std::conj(phases_[a] * std::polar(1.0, dot(waves[a].vector, side)))).imag() *
          side;
      spreads[a] += outer(side, side) + Mat3::identity(0.05 * squared_norm(side) + 1e-30);
    }
  }
  for (std::size_t v = 0; v < waves.size(); ++v) waves[v].vector += inverse(spreads[v]) * pulls[v];
}

}  // namespace weft
