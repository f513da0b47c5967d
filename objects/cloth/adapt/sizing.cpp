#include "objects/cloth/adapt/sizing.hpp"

#include <algorithm>

#include "framework/geometry/mesh_search.hpp"
#include "framework/model/obstacle_meshes.hpp"
#include "framework/model/rest_frame.hpp"
#include "framework/model/rest_hinge.hpp"

namespace weft {
namespace {

// The wanted spacing grows by at most this share of the distance from a finer place, over this many
// rings of vertices.
constexpr double grading = 0.5;

constexpr int graded_rings = 4;
// Fineness that is no longer called for fades over this many seconds.
constexpr double fading_time = 0.08;
// Cloth is at least this share as fine as the cloth that it touches.
constexpr double touching_share = 0.5;
// A bend whose radius is over this many thicknesses is gentle.
constexpr double gentle_radius = 25;

/// The change of curvature from the rest shape, as a tensor in space, times the triangle's area.
Mat3 bending_of(const Model& model, const Triangle& triangle, std::span<const Vec3> x) {
  Mat3 bending;
  for (int k = 0; k < 3; ++k) {
    const std::optional<RestHinge> hinge = rest_hinge(model, triangle, k);
    if (!hinge || hinge->area == 0) continue;
    const auto [a, b, c, d] = hinge->vertices;
    const Vec3 side = x[triangle.vertices[(k + 1) % 3]] - x[triangle.vertices[k]];
    bending += (hinge_angle(x[a], x[b], x[c], x[d]) - hinge->angle) * triangle.rest_area() /
               (hinge->length * hinge->area) * outer(side, side);
  }
  return bending;
}

/// What a triangle's compression and its differences in velocity call for.
double unrest_of(const Model& model, const AdaptSpec& spec, const Triangle& triangle,
                 const State& state) {
  const auto [a, b, c] = triangle.vertices;
  const Vec2 stretch =
      stretches_of(model, triangle, state.time, {state.x[a], state.x[b], state.x[c]});
  const double compression =
      1 - stretch.y - model.fabric_of(triangle).poisson * std::max(0.0, stretch.x - 1);
  const Deformation rate(RestFrame(triangle.rest), state.v[a], state.v[b], state.v[c]);
  return std::max(compression / (spec.compression * spec.min_edge),
                  rate.stretches().x / spec.speed);
}

/// Flat triangles must stretch to bend across their edges, and on a gentle bend that locking
/// outweighs the bending stiffness long before the angle is reached. It is bounded if the height of
/// the arc over an edge is, so there the fineness goes with the root of the curvature.
double fineness_for(double curvature, double thickness, double angle) {
  return std::sqrt(curvature * std::max(curvature, 1 / (gentle_radius * thickness))) / angle;
}

/// Returns the thickness of the thinnest panel at each owned vertex.
std::vector<double> least_thicknesses(const Model& model) {
  std::vector<double> least(model.vertex_count(), HUGE_VAL);
  for (const Triangle& triangle : model.mesh.triangles) {
    if (adapt_of(model, triangle.vertices[0]) == nullptr) continue;
    for (const LocalIndex v : triangle.vertices)
      least[v] = std::min(least[v], model.fabric_of(triangle).thickness);
  }
  return least;
}

/// Goes by means over the triangles at each owned vertex. On an irregular mesh the curvature of one
/// triangle is far off, but the errors cancel in the mean of the tensors.
std::vector<double> own_demands(const Model& model, const State& state,
                                std::span<const double> thickness) {
  struct Ring {
    Mat3 bending;
    double unrest = 0, area = 0;
  };
  std::vector<Ring> rings(model.vertex_count());
  for (const Triangle& triangle : model.mesh.triangles) {
    const AdaptSpec* const spec = adapt_of(model, triangle.vertices[0]);
    if (spec == nullptr || !model.mesh.touches(triangle.vertices) || model.is_rigid(triangle))
      continue;
    const Mat3 bending = bending_of(model, triangle, state.x);
    const double area = triangle.rest_area(), unrest = unrest_of(model, *spec, triangle, state);
    for (const LocalIndex v : triangle.vertices) {
      rings[v].bending += bending;
      rings[v].unrest += area * unrest;
      rings[v].area += area;
    }
  }
  std::vector<double> demands(rings.size());
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    const auto& [bending, unrest, area] = rings[v];
    if (area == 0) continue;
    const double curvature =
        std::hypot(norm(bending[0]), norm(bending[1]), norm(bending[2])) / area;
    demands[v] =
        std::max(unrest / area, fineness_for(curvature, thickness[v], adapt_of(model, v)->angle));
  }
  return demands;
}

/// Calls `visit(a, b, rest length)` both ways along each side of the triangles that adapt.
template <class Visit>
void for_each_way(const Model& model, Visit&& visit) {
  for (const Triangle& triangle : model.mesh.triangles) {
    for (int k = 0; k < 3 && adapt_of(model, triangle.vertices[0]) != nullptr; ++k) {
      const int next = (k + 1) % 3;
      const double length = norm(triangle.rest[next] - triangle.rest[k]);
      visit(triangle.vertices[k], triangle.vertices[next], length);
      visit(triangle.vertices[next], triangle.vertices[k], length);
    }
  }
}

/// Cloth that is about to meet a curved obstacle must be fine enough to follow it. The curvature is
/// that of the direction to the obstacle's nearest point, which also shows corners and needles.
void heed_obstacles(const Model& model, const State& state, std::span<const double> thickness,
                    std::span<double> fineness) {
  if (model.scene.obstacles.empty()) return;
  const MeshSearch obstacles(obstacles_now(model, state.time, state.x, cloth_extent(model, state)));
  struct Approach {
    Vec3 direction;
    /// What will be left of the distance by the next change of the mesh.
    double room = HUGE_VAL;
  };
  std::vector<Approach> approaches(model.vertex_count());
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    const AdaptSpec* const spec = adapt_of(model, v);
    if (spec == nullptr) continue;
    const double travel = spec->every * norm(state.v[v]);
    const auto [place, distance] = obstacles.closest(state.x[v], travel + 3 * model.spacing(v));
    if (!std::isfinite(distance)) continue;
    const Vec3 direction = unit_or_zero(state.x[v] - point_at(obstacles.mesh(), place));
    approaches[v] = {direction, distance + std::min(0.0, spec->every * dot(direction, state.v[v]))};
  }
  model.mesh.halo.update(approaches);
  for_each_way(model, [&](LocalIndex a, LocalIndex b, double length) {
    const Approach &p = approaches[a], &q = approaches[b];
    if (p.direction == Vec3{} || q.direction == Vec3{}) return;
    // Ends that look away from each other lie in a hollow, which the cloth bridges.
    const double turn = dot(p.direction - q.direction, unit_or_zero(state.x[a] - state.x[b]));
    if (turn <= 0 || std::min(p.room, q.room) >= turn * length) return;
    fineness[a] =
        std::max(fineness[a], fineness_for(turn / length, thickness[a], adapt_of(model, a)->angle));
  });
}

void heed_other_cloth(const Model& model, NearPairs& pairs, const State& state,
                      std::vector<double>& fineness) {
  const std::vector<Contact>& contacts = pairs.contacts(state.x);
  std::vector<double> before = fineness;
  pairs.surface().extend(before);
  for (const Contact& contact : contacts) {
    double finest = 0;
    for (const LocalIndex v : contact.pair.vertices) finest = std::max(finest, before[v]);
    for (const LocalIndex v : contact.pair.vertices) {
      if (model.mesh.owns(v) && adapt_of(model, v) != nullptr)
        fineness[v] = std::max(fineness[v], touching_share * finest);
    }
  }
}

void grade(const Model& model, std::vector<double>& fineness) {
  for (int ring = 0; ring < graded_rings; ++ring) {
    model.mesh.halo.update(fineness);
    const std::vector<double> before = fineness;
    for_each_way(model, [&](LocalIndex a, LocalIndex b, double length) {
      fineness[a] = std::max(fineness[a], before[b] / (1 + grading * length * before[b]));
    });
  }
  model.mesh.halo.update(fineness);
}

}  // namespace

std::vector<double> wanted_fineness(const Model& model, NearPairs& pairs, State& state,
                                    double elapsed) {
  const std::vector<double> thickness = least_thicknesses(model);
  std::vector<double> fineness = own_demands(model, state, thickness);
  heed_obstacles(model, state, thickness, fineness);
  const std::span<double> kept = state.field(model, "adapt.fineness", State::Domain::vertex, 1);
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    if (const AdaptSpec* const spec = adapt_of(model, v))
      kept[v] = fineness[v] = std::max(std::min(fineness[v], 1 / spec->min_edge),
                                       kept[v] * std::exp(-elapsed / fading_time));
  }
  model.mesh.halo.update(fineness);
  heed_other_cloth(model, pairs, state, fineness);
  grade(model, fineness);
  return fineness;
}

}  // namespace weft
