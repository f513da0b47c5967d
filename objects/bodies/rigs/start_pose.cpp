#include "objects/bodies/rigs/start_pose.hpp"

#include <Eigen/Geometry>

#include "objects/bodies/rigs/bones.hpp"
#include "objects/bodies/rigs/pose.hpp"

namespace weft {
namespace {

/// The rigid move that best takes the vertices which a joint has to itself to their new points, or
/// nothing if it has too few.
std::optional<Transform> fitted_move(const Rig& rig, std::span<const Influences> weights, int joint,
                                     std::span<const Vec3> points) {
  std::vector<Vec3> from, to;
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (weights[v].empty() || weights[v][0].joint != joint) continue;
    from.push_back(rig.mesh.points[v]);
    to.push_back(points[v]);
  }
  if (from.size() < 8) return std::nullopt;
  const auto columns = [](const std::vector<Vec3>& list) {
    return Eigen::Map<const Eigen::Matrix3Xd>(&list[0].x, 3, std::ssize(list));
  };
  const Eigen::Matrix4d fit = Eigen::umeyama(columns(from), columns(to), false);
  Transform move;
  for (int i = 0; i < 3; ++i) {
    move.linear[i] = {fit(i, 0), fit(i, 1), fit(i, 2)};
    move.shift[i] = fit(i, 3);
  }
  return move;
}

}  // namespace

void start_from(Rig& rig, std::span<const Vec3> points) {
  const std::vector<Influences> weights = weights_of(rig);
  Stance stance;
  std::vector<Quaternion> in_world;
  for (int j = 0; j < std::ssize(rig.joints); ++j) {
    const Quaternion above =
        rig.joints[j].parent < 0 ? Quaternion{} : in_world[rig.joints[j].parent];
    const std::optional<Transform> move = fitted_move(rig, weights, j, points);
    in_world.push_back(move ? turn_of(move->linear) : above);
    stance.turns.push_back(above.conjugate() * in_world.back());
  }
  const Pose unshifted = pose_in(rig, stance);
  for (std::size_t v = 0; v < points.size(); ++v)
    stance.shift += (points[v] - blended_move(unshifted, weights[v])(unshifted.points[v])) /
                    static_cast<double>(points.size());

  // The shifts are found against the pose that a lead-in really begins with, morphs included.
  rig.start = {stance, std::vector<Vec3>(points.size())};
  const Pose pose = pose_at(rig, 0, 1);
  for (std::size_t v = 0; v < points.size(); ++v)
    rig.start.points[v] = inverse(blended_move(pose, weights[v]))(points[v]) - pose.points[v];
}

}  // namespace weft
