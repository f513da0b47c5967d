#include "analysis/compare/curvature.hpp"

#include <Eigen/IterativeLinearSolvers>

namespace weft {
namespace {

// In the solve, a triangle's width is at least this share of its longest side, so that slivers do
// not stall it.
constexpr double least_width = 1e-3;
constexpr double solve_tolerance = 1e-6;
constexpr int most_iterations = 300;

/// A triangle's curvature is the sum over its sides of tilt * length * across * across' / area,
/// where the tilt is the angle from the triangle's normal to that at the middle of the side.
struct Side {
  /// The unit vector that points out of the triangle across this side, in the triangle's plane.
  Vec3 across;
  double length = 0;
  /// Half of the dihedral angle, which is the tilt before the normal turns.
  double tilt = 0;
  /// The number of the side's edge, and the sign with which that edge's turn adds to the tilt.
  std::int32_t edge = 0;
  double sign = 1;
};

/// Returns the sides in the order of `Adjacency`, and counts the edges.
std::vector<Side> sides_of(const Shape& shape, std::int32_t& edge_count) {
  std::vector<Side> sides(shape.twins.size());
  for (std::int32_t s = 0; s < std::ssize(sides); ++s) {
    const auto x = corners_of(shape.mesh().triangles, shape.mesh().points, s / 3);
    const Vec3 along = x[(s + 1) % 3] - x[s % 3], &face = shape.faces[s / 3];
    const std::int32_t twin = shape.twins[s];
    Side& side = sides[s] = {unit_or_zero(cross(along, face)), norm(along)};
    if (twin >= 0 && twin < s) {
      side.tilt = sides[twin].tilt;
      side.edge = sides[twin].edge;
      side.sign = -1;
      continue;
    }
    side.edge = edge_count++;
    if (twin >= 0 && shape.areas[s / 3] > 0 && shape.areas[twin / 3] > 0) {
      const Vec3& other = shape.faces[twin / 3];
      side.tilt = std::atan2(dot(side.across, other), dot(face, other)) / 2;
    }
  }
  return sides;
}

/// Returns the turn of each edge's normal that makes the integral of the squared curvature least.
Eigen::VectorXd best_turns(const Shape& shape, std::span<const Side> sides,
                           std::int32_t edge_count) {
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::VectorXd pulls = Eigen::VectorXd::Zero(edge_count);
  for (std::size_t t = 0; t < shape.areas.size(); ++t) {
    if (shape.areas[t] == 0) continue;
    const auto own = sides.subspan(3 * t, 3);
    const double longest = std::ranges::max(own, {}, &Side::length).length,
                 area = std::max(shape.areas[t], least_width * longest * longest / 2);
    for (const Side& a : own) {
      for (const Side& b : own) {
        const double weight = std::pow(dot(a.across, b.across), 2) * a.length * b.length / area;
        entries.emplace_back(a.edge, b.edge, a.sign * b.sign * weight);
        pulls[a.edge] -= a.sign * weight * b.tilt;
      }
    }
  }
  Eigen::SparseMatrix<double> matrix(edge_count, edge_count);
  matrix.setFromTriplets(entries.begin(), entries.end());
  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> solver(matrix);
  return solver.setTolerance(solve_tolerance).setMaxIterations(most_iterations).solve(pulls);
}

}  // namespace

std::vector<double> curvatures_of(const Shape& shape) {
  std::int32_t edge_count = 0;
  const std::vector<Side> sides = sides_of(shape, edge_count);
  const Eigen::VectorXd turns = best_turns(shape, sides, edge_count);
  std::vector<double> curvatures(shape.areas.size());
  for (std::size_t t = 0; t < curvatures.size(); ++t) {
    if (shape.areas[t] == 0) continue;
    const Vec3 u = perpendicular(shape.faces[t]), v = cross(shape.faces[t], u);
    double trace = 0, difference = 0, shear = 0;
    for (const Side& side : std::span(sides).subspan(3 * t, 3)) {
      const double amount = (side.tilt + side.sign * turns[side.edge]) * side.length,
                   c = dot(side.across, u), s = dot(side.across, v);
      trace += amount;
      difference += amount * (c * c - s * s);
      shear += amount * 2 * c * s;
    }
    curvatures[t] = (std::abs(trace) + std::hypot(difference, shear)) / (2 * shape.areas[t]);
  }
  return curvatures;
}

}  // namespace weft
