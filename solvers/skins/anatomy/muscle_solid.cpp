#include "solvers/skins/anatomy/muscle_solid.hpp"

#include <algorithm>
#include <numbers>

namespace weft {
namespace {

constexpr int per_ring = MuscleSolid::ring_size + 1,
              node_count = MuscleSolid::ring_count * per_ring;
// The ends are cut at this share of the half length.
constexpr double cut = 0.85;
constexpr int most_iterations = 60;

bool is_held(int node, int axis) {
  return node < per_ring || node >= node_count - per_ring || (node % per_ring == 0 && axis < 2);
}

}  // namespace

/// A gradient, and the lower half of a Hessian whose entries lie in a band.
class MuscleSolid::System {
 public:
  static constexpr int size = 3 * node_count, band = 6 * per_ring;

  double& at(int row, int column) { return entries_[row * band + row - column]; }

  /// By Cholesky's factors, with the diagonal scaled. Nothing unless that is positive definite.
  std::vector<double> newton_move(double diagonal_factor) const {
    System l = *this;
    std::vector<double>& y = l.gradient;
    for (int i = 0; i < size; ++i) {
      l.at(i, i) = is_held(i / 3, i % 3) ? 1 : diagonal_factor * l.at(i, i);
      for (int first = std::max(0, i - band + 1), j = first; j <= i; ++j) {
        double sum = l.at(i, j);
        for (int k = first; k < j; ++k) sum -= l.at(i, k) * l.at(j, k);
        if (j == i && !(sum > 0)) return {};
        l.at(i, j) = j == i ? std::sqrt(sum) : sum / l.at(j, j);
        y[i] = j == i ? y[i] / l.at(i, i) : y[i] - l.at(i, j) * y[j];
      }
    }
    for (int i = size - 1; i >= 0; --i) {
      y[i] /= l.at(i, i);
      for (int j = std::max(0, i - band + 1); j < i; ++j) y[j] -= l.at(i, j) * y[i];
    }
    return y;
  }

  std::vector<double> gradient = std::vector<double>(size);

 private:
  std::vector<double> entries_ = std::vector<double>(std::size_t{size} * band);
};

Mat3 MuscleSolid::Tetrahedron::deformation(const std::vector<Vec3>& x) const {
  Mat3 sum;
  for (int k = 0; k < 4; ++k) sum += outer(x[nodes[k]], gradients[k]);
  return sum;
}

MuscleSolid::MuscleSolid(double half_length, double radius, const MuscleTissue& tissue)
    : tissue_(tissue) {
  for (int ring = 0; ring < ring_count; ++ring) {
    const double z = cut * (2.0 * ring / (ring_count - 1) - 1),
                 girth = radius * std::sqrt(1 - z * z);
    rest_.push_back({0, 0, z * half_length});
    for (int k = 0; k < ring_size; ++k) {
      const double angle = 2 * std::numbers::pi * k / ring_size;
      rest_.push_back({girth * std::cos(angle), girth * std::sin(angle), z * half_length});
    }
  }
  for (int c = 0; c + per_ring < node_count; c += per_ring) {
    for (int k = 0; k < ring_size; ++k) {
      // Each wedge is cut alike, so that the belly stays round.
      const int a = c + 1 + k, b = c + 1 + (k + 1) % ring_size, up = per_ring;
      for (const std::array<int, 4> nodes :
           {std::array{c, a, b, b + up}, {c, a, a + up, b + up}, {c, c + up, a + up, b + up}}) {
        const Mat3 edges{{rest_[nodes[1]] - rest_[nodes[0]], rest_[nodes[2]] - rest_[nodes[0]],
                          rest_[nodes[3]] - rest_[nodes[0]]}};
        const Mat3 g = transpose(inverse(edges));
        tetrahedra_.push_back(
            {nodes, {-g[0] - g[1] - g[2], g[0], g[1], g[2]}, std::abs(determinant(edges)) / 6});
      }
    }
  }
}

double MuscleSolid::volume(const std::vector<Vec3>& x) const {
  double sum = 0;
  for (const Tetrahedron& each : tetrahedra_) sum += each.volume * determinant(each.deformation(x));
  return sum;
}

double MuscleSolid::energy(const std::vector<Vec3>& x, double tension) const {
  double sum = 0;
  for (const Tetrahedron& each : tetrahedra_) {
    const Mat3 f = each.deformation(x);
    if (!(determinant(f) > 0)) return HUGE_VAL;
    const double log = std::log(determinant(f)),
                 squares = squared_norm(f[0]) + squared_norm(f[1]) + squared_norm(f[2]);
    sum += each.volume * (tissue_.shear * ((squares - 3) / 2 - log) + tissue_.bulk / 2 * log * log +
                          tension * tissue_.active * norm(f * Vec3{0, 0, 1}));
  }
  return sum;
}

void MuscleSolid::linearize(const std::vector<Vec3>& x, double tension, System& system) const {
  for (const Tetrahedron& each : tetrahedra_) {
    const Mat3 f = each.deformation(x), back = inverse(f);
    const Vec3 fibre = f * Vec3{0, 0, 1};
    const double pressure = tissue_.bulk * std::log(determinant(f)) - tissue_.shear,
                 pull = tension * tissue_.active / norm(fibre);
    const Mat3 across = Mat3::identity() - outer(fibre / squared_norm(fibre), fibre);
    for (int a = 0; a < 4; ++a) {
      const Vec3 &g = each.gradients[a], u = g * back,
                 slope = tissue_.shear * (f * g) + pressure * u + pull * g.z * fibre;
      for (int i = 0; i < 3; ++i)
        system.gradient[3 * each.nodes[a] + i] +=
            is_held(each.nodes[a], i) ? 0 : each.volume * slope[i];
      for (int b = 0; b < 4; ++b) {
        const Vec3 &h = each.gradients[b], v = h * back;
        const Mat3 block = Mat3::identity(tissue_.shear * dot(g, h)) + outer(tissue_.bulk * u, v) -
                           outer(pressure * v, u) + pull * g.z * h.z * across;
        for (int k = 0; k < 9; ++k) {
          const int row = 3 * each.nodes[a] + k / 3, column = 3 * each.nodes[b] + k % 3;
          if (column <= row && !is_held(each.nodes[a], k / 3) && !is_held(each.nodes[b], k % 3))
            system.at(row, column) += each.volume * block[k / 3][k % 3];
        }
      }
    }
  }
}

void MuscleSolid::minimise(std::vector<Vec3>& x, double tension) const {
  double level = energy(x, tension);
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    System system;
    linearize(x, tension, system);
    std::vector<double> move = system.newton_move(1);
    for (int power = -4; move.empty() && power < 8; ++power)
      move = system.newton_move(1 + std::pow(10, power));
    const double before = level;
    for (int halvings = 0; halvings < 20 && level == before && !move.empty(); ++halvings) {
      std::vector<Vec3> trial = x;
      for (int k = 0; k < System::size; ++k) trial[k / 3][k % 3] -= std::ldexp(move[k], -halvings);
      if (const double reached = energy(trial, tension); reached < level) {
        level = reached;
        x = std::move(trial);
      }
    }
    if (before - level <= 1e-12 * tissue_.shear * tetrahedra_.front().volume) return;
  }
}

std::vector<Vec3> MuscleSolid::solve(double share, double tension) const {
  std::vector<Vec3> x = rest_;
  for (int node = 0; node < node_count; ++node) {
    const double widening = is_held(node, 2) ? 1 : 1 / std::sqrt(share);
    x[node] = {widening * x[node].x, widening * x[node].y, share * x[node].z};
  }
  minimise(x, tension);
  return x;
}

}  // namespace weft
