#include "solvers/integrators/body_spin.hpp"

#include <algorithm>

#include "framework/geometry/quaternion.hpp"

namespace weft {
namespace {

using FourPoints = std::array<Vec3, 4>;

/// The values at a body's mass points, less their mean.
FourPoints about_centre(const FreeBody& body, std::span<const Vec3> values) {
  FourPoints points;
  std::ranges::transform(body.points, points.begin(),
                         [&](LocalIndex v) { return values[v] - body.centre(values); });
  return points;
}

Vec3 moment_of(const FourPoints& arms, const FourPoints& values) {
  Vec3 sum;
  for (int k = 0; k < 4; ++k) sum += cross(arms[k], values[k]);
  return sum;
}

Vec3 spin_of(const FourPoints& arms, const Vec3& momentum) {
  Mat3 inertia;
  for (const Vec3& arm : arms) inertia += Mat3::identity(dot(arm, arm)) - outer(arm, arm);
  return inverse(inertia) * momentum;
}

}  // namespace

BodySpin::BodySpin(const Model& model, const Scheme& scheme, const Past& now, const Past& before,
                   std::span<Vec3> goal)
    : model_(model), h_(scheme.h) {
  for (const FreeBody& body : model.free_bodies) {
    const FourPoints arms = about_centre(body, now.x);
    Vec3 momentum = (1 + scheme.b) * moment_of(arms, about_centre(body, now.v)), last_turn;
    if (scheme.b > 0) {
      momentum -= scheme.b * moment_of(about_centre(body, before.x), about_centre(body, before.v));
      last_turn = turn_of(body.frame(now.x) * inverse(body.frame(before.x))).rotation_vector();
    }
    Prediction& prediction = predictions_.emplace_back(Prediction{momentum / scheme.slowing, arms});
    // The inertia is that of the end of the step, which depends on the turn.
    for (int pass = 0; pass < 6; ++pass) {
      const Quaternion turn =
          turn_by(scheme.b * last_turn + h_ * spin_of(prediction.goal, prediction.momentum));
      std::ranges::transform(arms, prediction.goal.begin(), turn);
    }
    const Vec3 centre = body.centre(goal);
    for (int k = 0; k < 4; ++k) goal[body.points[k]] = centre + prediction.goal[k];
  }
}

void BodySpin::finish(std::span<const Vec3> x, std::span<Vec3> v) const {
  for (auto prediction = predictions_.begin(); const FreeBody& body : model_.free_bodies) {
    const FourPoints arms = about_centre(body, x);
    const Vec3 spin = spin_of(arms, prediction->momentum - moment_of(arms, prediction->goal) / h_),
               velocity = body.centre(v), centre = body.centre(x);
    ++prediction;
    if (!model_.scene.obstacles[model_.objects[body.object].spec].freedom.turns) continue;
    for (LocalIndex i = 0; i < model_.first_obstacle_vertex(); ++i) {
      if (model_.mesh.vertices[i].object == body.object)
        v[i] = velocity + cross(spin, x[i] - centre);
    }
  }
}

}  // namespace weft
