#include "objects/bodies/rigs/auto_rig.hpp"

#include <algorithm>
#include <cmath>

#include "framework/core/error.hpp"
#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/geometry/shapes.hpp"
#include "objects/bodies/rigs/body_landmarks.hpp"
#include "objects/bodies/rigs/bones.hpp"

namespace weft {
namespace {

void add_joints(const JointTree& skeleton, const Humanoid& parts, const BodyLandmarks& marks,
                Rig& rig) {
  // A part that the skeleton lacks is passed over, and what hangs from it goes to its parent.
  const auto add = [&](int part, int parent, const Vec3& at, const Vec3& tip) {
    if (part < 0) return parent;
    const int joint = rig.add_joint(skeleton.names[part], parent, at);
    rig.joints[joint].tip = tip - at;
    return joint;
  };
  const int hips = add(parts.hips, -1, marks.hips, marks.neck);
  int chest = hips;
  for (std::size_t k = 0; k < parts.spine.size(); ++k)
    chest = add(parts.spine[k], chest, marks.spine[k], marks.neck);
  add(parts.head, add(parts.neck, chest, marks.neck, marks.crown), marks.head, marks.crown);
  for (const int side : {0, 1}) {
    const auto& [shoulder, elbow, wrist, fingers] = marks.arms[side];
    const Vec3 collar = 0.75 * (0.5 * (marks.arms[0][0] + marks.arms[1][0])) + 0.25 * shoulder;
    int joint = add(parts.collars[side], chest, collar, shoulder);
    for (int k = 0; k < 3; ++k)
      joint = add(parts.arms[side][k], joint, marks.arms[side][k], fingers);
    joint = hips;
    for (int k = 0; k < 4; ++k)
      joint = add(k < 3 ? parts.legs[side][k] : parts.toes[side], joint, marks.legs[side][k],
                  marks.legs[side][4]);
  }
}

/// A vertex goes by the bones that lie under it. One that it faces, such as the other thigh's or an
/// arm's beside the ribs, may be nearer, but is across a gap.
std::vector<Influences> weights_from_inside(const Rig& rig) {
  Mesh wound = rig.mesh;
  const std::vector<std::int32_t> parts = orient(wound).parts;
  const std::vector<Vec3> normals = vertex_normals(wound.triangles, wound.points);
  const std::vector<Bone> bones = bones_of(rig);
  const auto facing = [&](const Bone& bone, VertexId v) {
    return dot(normals[v],
               unit_or_zero(point_edge(wound.points[v], bone.from, bone.to).separation));
  };
  std::vector<double> outwardness(std::ranges::max(parts) + 1);
  std::vector<std::int32_t> part_of(wound.points.size());
  for (std::size_t t = 0; t < parts.size(); ++t) {
    for (const VertexId v : wound.triangles[t]) part_of[v] = parts[t];
  }
  for (VertexId v = 0; v < std::ssize(part_of); ++v)
    outwardness[part_of[v]] += facing(bones[closest_bone(bones, wound.points[v])], v);

  std::vector<Influences> weights(wound.points.size());
  for (VertexId v = 0; v < std::ssize(weights); ++v) {
    for (const Bone& bone : bones) {
      const double distance = (bone.distance(wound.points[v]) + 1e-3) *
                              (facing(bone, v) * outwardness[part_of[v]] < 0 ? 2 : 1);
      weights[v].push_back({bone.joint, std::pow(distance, -8)});
    }
    normalise(weights[v]);
  }
  return weights;
}

}  // namespace

Rig rig_for_skeleton(const Mesh& body, const JointTree& skeleton) {
  const Humanoid parts = find_humanoid(skeleton);
  if (parts.hips < 0 ||
      std::ranges::any_of(
          parts.limbs(), [](const Humanoid::Chain& limb) { return limb[0] < 0 || limb[1] < 0; }))
    throw InputError(
        "the clip's joints are not named as the hips, arms and legs of a person; give another "
        "clip, or give [[obstacle.joint]] tables and 'names'");
  Rig rig;
  rig.mesh = merge_coincident(body);
  add_joints(skeleton, parts, find_landmarks(rig.mesh, static_cast<int>(parts.spine.size())), rig);
  rig.weights = weights_from_inside(rig);
  blur_weights(rig, 4);
  return rig;
}

}  // namespace weft
