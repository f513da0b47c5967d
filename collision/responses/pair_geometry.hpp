#pragma once

#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/algebra/log_barrier.hpp"
#include "framework/contact/near_pairs.hpp"
#include "framework/contact/pair_history.hpp"

namespace weft {

/// Whether this rank counts a pair in sums. For a vertex of cloth that is its owner, which alone is
/// sure to have all the contacts that decide how often each counts.
inline bool counts_here(const NearPairs& pairs, const ContactPair& pair) {
  const LocalIndex first = pair.vertices[0];
  return pairs.surface()[first].area > 0 ? pairs.surface().model().mesh.owns(first)
                                         : pairs.counts(pair);
}

inline Vec3 weighted_sum(const std::array<LocalIndex, 4>& vertices,
                         const std::array<double, 4>& weights, std::span<const Vec3> x) {
  return weights[0] * x[vertices[0]] + weights[1] * x[vertices[1]] + weights[2] * x[vertices[2]] +
         weights[3] * x[vertices[3]];
}

/// Adds each weight times a vector to the entry of its vertex, if `sums` has one.
inline void add_weighted(const std::array<LocalIndex, 4>& vertices,
                         const std::array<double, 4>& weights, const Vec3& vector,
                         std::span<Vec3> sums) {
  for (int k = 0; k < 4; ++k) {
    if (vertices[k] < std::ssize(sums)) sums[vertices[k]] += weights[k] * vector;
  }
}

/// Adds the size of a contact's force, times each weight's, to the entry of its vertex, likewise.
inline void add_sizes(const Contact& contact, double force, std::span<double> sums) {
  for (int k = 0; k < 4; ++k) {
    if (const LocalIndex v = contact.pair.vertices[k]; v < std::ssize(sums))
      sums[v] += std::abs(contact.closest.weights[k]) * force;
  }
}

/// A sphere meets a triangle at one point. Under a response that looks only at velocities, the
/// triangle would rock on that point and work its way down, so its corners must be held up too.
/// This appends, once each, the pairs of a sphere with those corners that this rank owns.
inline void add_corners_on_spheres(const Surface& surface, std::vector<ContactPair>& pairs) {
  std::vector<ContactPair> corners;
  for (const ContactPair& pair : pairs) {
    const LocalIndex centre = pair.vertices[0];
    if (!surface.object_of(centre).is_sphere()) continue;
    for (const LocalIndex v : std::span(pair.vertices).subspan(1)) {
      if (surface.model().mesh.owns(v))
        corners.push_back({{centre, v, v, v}, PairKind::point_edge});
    }
  }
  const auto key = [&](const ContactPair& pair) { return permanent_key(surface, pair); };
  std::ranges::sort(corners, {}, key);
  std::ranges::unique_copy(corners, std::back_inserter(pairs), {}, key);
}

/// The factor on a pair's energy, as a function of the squared sine of the angle between two edges.
/// Their distance is not smooth where they are parallel, so their energy fades out there. Their
/// ends, against the triangles, keep them apart.
inline Curve fading(const ContactPair& pair, std::span<const Vec3> x) {
  constexpr double parallel_limit = 1e-2;
  if (pair.kind != PairKind::edge_edge) return {1, 0, 0};
  const Vec3 u = x[pair.vertices[1]] - x[pair.vertices[0]],
             v = x[pair.vertices[3]] - x[pair.vertices[2]];
  const double s = squared_norm(cross(u, v)) / (squared_norm(u) * squared_norm(v) * parallel_limit);
  return s >= 1 ? Curve{1, 0, 0} : Curve{s * (2 - s), 2 * (1 - s) / parallel_limit, 0};
}

/// Adds `factor` times the gradient of that squared sine.
inline void add_sine_gradient(const ContactPair& pair, std::span<const Vec3> x, double factor,
                              std::span<Vec3> gradient) {
  const auto [a, b, c, d] = pair.vertices;
  const Vec3 u = x[b] - x[a], v = x[d] - x[c];
  const double uv = dot(u, v), uu = dot(u, u), vv = dot(v, v), scale = -2 * uv / (uu * vv) * factor;
  add_weighted(pair.vertices, {-1, 1, 0, 0}, scale * (v - uv / uu * u), gradient);
  add_weighted(pair.vertices, {0, 0, -1, 1}, scale * (u - uv / vv * v), gradient);
}

/// Whether a pair is of a triangle or an edge and a round obstacle.
inline bool is_on_round_obstacle(const Surface& surface, const ContactPair& pair) {
  if (pair.kind != PairKind::point_triangle && pair.kind != PairKind::edge_edge) return false;
  const Object& round = surface.object_of(pair.vertices[pair.kind == PairKind::edge_edge ? 3 : 0]);
  return round.is_obstacle() && round.radius > 0;
}

/// Returns a pair's place in the Newton system, with a `stiffness` along its normal. That normal
/// turns as the pair slides, by up to about a radian over half an edge, so its `force` gives it a
/// stiffness against sliding too. Without that, cloth under a heavy load slides to and fro.
inline Coupling turning_coupling(const Surface& surface, const Contact& contact, double stiffness,
                                 double force) {
  const ContactPair& pair = contact.pair;
  const double area = std::max(surface[pair.vertices[0]].area, surface[pair.vertices[3]].area),
               sideways =
                   pair.kind != PairKind::point_plane && area > 0 ? 2 * force / std::sqrt(area) : 0;
  const Vec3 normal = contact.normal();
  return {pair.vertices, contact.closest.weights,
          Mat3::identity(sideways) + (stiffness - sideways) * outer(normal, normal)};
}

/// Adds a coupling to a matrix that has blocks for all of its vertices with a weight.
inline void add_coupling(const Coupling& coupling, BlockMatrix& matrix) {
  const auto& [vertices, weights, stiffness] = coupling;
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4 && weights[i] != 0 && vertices[i] < matrix.rows(); ++j) {
      if (weights[j] != 0 && vertices[j] >= vertices[i])
        matrix[matrix.slot(vertices[i], vertices[j])] += weights[i] * weights[j] * stiffness;
    }
  }
}

/// A triangle or an edge that tilts against a round obstacle comes closer to it, to second order,
/// by the radius times half the angle squared. Unlike the distance's other curvatures, this is
/// large. It does nothing for any other pair.
inline void add_tilt_stiffness(const Surface& surface, const Contact& contact,
                               std::span<const Vec3> positions, double force, Linearization& sum) {
  const ContactPair& pair = contact.pair;
  if (!is_on_round_obstacle(surface, pair)) return;
  const PairPoints x = pair.points(positions);
  const Vec3 normal = contact.normal();
  const Mat3 stiffness = force * contact.distance * outer(normal, normal);
  // The membrane has blocks for these vertices already, so cloth needs no memory for a coupling.
  const bool has_blocks =
      sum.wanted == Wanted::hessian && surface.object_of(pair.vertices[1]).is_cloth();
  const auto add = [&](std::array<double, 4> weights) {
    const Coupling coupling{pair.vertices, weights, stiffness};
    has_blocks ? add_coupling(coupling, sum.elastic) : sum.couplings.push_back(coupling);
  };
  const auto add_edge = [&](int i, int j) {
    std::array<double, 4> weights{};
    weights[i] = 1 / norm(x[i] - x[j]);
    weights[j] = -weights[i];
    add(weights);
  };
  const std::array<double, 4>& w = contact.closest.weights;
  if (pair.kind == PairKind::edge_edge) {
    if (w[0] != 0 && w[1] != 0) add_edge(0, 1);
  } else if (w[1] != 0 && w[2] != 0 && w[3] != 0) {
    const Vec3 area = cross(x[2] - x[1], x[3] - x[1]), first = perpendicular(area) / norm(area);
    for (const Vec3& along : {first, cross(normal, first)}) {
      add({0, dot(x[3] - x[2], along), dot(x[1] - x[3], along), dot(x[2] - x[1], along)});
    }
  } else {
    for (int i = 1; i <= 3; ++i) {
      if (const int j = i % 3 + 1; w[i] != 0 && w[j] != 0) add_edge(i, j);
    }
  }
}

}  // namespace weft
