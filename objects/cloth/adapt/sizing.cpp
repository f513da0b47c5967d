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

/// The size of the change of curvature from the rest shape, in 1/m.
double curvature_of(const Model& model, const Triangle& triangle, std::span<const Vec3> x) {
  Mat3 shape;
  for (int k = 0; k < 3; ++k) {
    const std::optional<RestHinge> hinge = rest_hinge(model, triangle, k);
    if (!hinge || hinge->area == 0) continue;
    const auto [a, b, c, d] = hinge->vertices;
    const Vec3 side = triangle.rest[(k + 1) % 3] - triangle.rest[k];
    shape += (hinge_angle(x[a], x[b], x[c], x[d]) - hinge->angle) / (hinge->length * hinge->area) *
             outer(side, side);
  }
  return std::sqrt(squared_norm(shape[0]) + squared_norm(shape[1]) + squared_norm(shape[2]));
}

/// What one triangle calls for on its own.
double fineness_of(const Model& model, const AdaptSpec& spec, const Triangle& triangle,
                   const State& state) {
  const auto [a, b, c] = triangle.vertices;
  const Vec2 stretch =
      stretches_of(model, triangle, state.time, {state.x[a], state.x[b], state.x[c]});
  const double compression =
      1 - stretch.y - model.fabric_of(triangle).poisson * std::max(0.0, stretch.x - 1);
  const Deformation rate(RestFrame(triangle.rest), state.v[a], state.v[b], state.v[c]);
  return std::max({curvature_of(model, triangle, state.x) / spec.angle,
                   compression / (spec.compression * spec.min_edge),
                   rate.stretches().x / spec.speed});
}

/// The mean over the triangles at each owned vertex, which evens out the noise of single ones.
std::vector<double> own_demands(const Model& model, const State& state) {
  std::vector<double> sums(model.vertex_count()), areas(sums.size());
  for (const Triangle& triangle : model.mesh.triangles) {
    const AdaptSpec* const spec = adapt_of(model, triangle.vertices[0]);
    if (spec == nullptr || !model.mesh.touches(triangle.vertices)) continue;
    const double fineness =
        model.is_rigid(triangle) ? 0 : fineness_of(model, *spec, triangle, state);
    for (const LocalIndex v : triangle.vertices) {
      sums[v] += triangle.rest_area() * fineness;
      areas[v] += triangle.rest_area();
    }
  }
  for (std::size_t v = 0; v < sums.size(); ++v) sums[v] = areas[v] > 0 ? sums[v] / areas[v] : 0;
  return sums;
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
void heed_obstacles(const Model& model, const State& state, std::span<double> fineness) {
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
    if (std::min(p.room, q.room) < turn * length)
      fineness[a] = std::max(fineness[a], turn / (length * adapt_of(model, a)->angle));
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
  std::vector<double> fineness = own_demands(model, state);
  heed_obstacles(model, state, fineness);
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
