#include "objects/bodies/rigs/pose.hpp"

#include <algorithm>

#include "framework/core/smoothstep.hpp"

namespace weft {
namespace {

JointPose bound_pose(const Rig& rig, const Joint& joint) {
  return decompose(joint.parent < 0 ? joint.bind
                                    : inverse(rig.joints[joint.parent].bind) * joint.bind);
}

/// A joint in a stance, whose turns are in the rig's axes, as its parent's frame sees it.
JointPose pose_in_stance(const Rig& rig, int j, const Stance& stance) {
  const Joint& joint = rig.joints[j];
  const Mat3 axes = joint.parent < 0 ? Mat3::identity() : rig.joints[joint.parent].bind.linear;
  JointPose pose = bound_pose(rig, joint);
  pose.rotation = turn_of(inverse(axes) * stance.turns[j].matrix() * axes) * pose.rotation;
  if (joint.parent < 0) pose.translation += stance.shift;
  return pose;
}

Pose corrected(const Rig& rig, Pose pose) {
  for (const auto& [joint, shifts] : rig.correctives) {
    const Mat3 change = turn_at(rig, pose, joint).matrix() - Mat3::identity();
    for (int k = 0; k < 9; ++k) {
      const double weight = change[k / 3][k % 3];
      for (std::size_t v = 0; v < pose.points.size() && std::abs(weight) > 1e-14; ++v)
        pose.points[v] += weight * shifts[k][pose.vertex(v)];
    }
  }
  return pose;
}

void apply(const Channel& channel, double time, std::vector<JointPose>& poses,
           std::vector<double>& morphs) {
  const std::vector<double> value = channel.at(time);
  if (channel.target == Channel::Target::morphs) {
    std::ranges::copy(value, morphs.begin() + channel.index);
    return;
  }
  JointPose& pose = poses[channel.index];
  const Vec3 vector{value[0], value[1], value[2]};
  if (channel.target == Channel::Target::translation) pose.translation = vector;
  if (channel.target == Channel::Target::rotation)
    pose.rotation = Quaternion{vector, value[3]}.unit();
  if (channel.target == Channel::Target::scale) pose.scale = vector;
}

std::vector<Transform> moves_in(const Rig& rig, const Stance& stance) {
  std::vector<Transform> moves;
  moves.reserve(rig.joints.size());
  for (std::size_t j = 0; j < rig.joints.size(); ++j) {
    const Joint& joint = rig.joints[j];
    const Mat3 turn = stance.turns[j].matrix();
    moves.push_back(
        (joint.parent < 0 ? Transform{Mat3::identity(), stance.shift} : moves[joint.parent]) *
        Transform{turn, joint.bind.shift - turn * joint.bind.shift});
  }
  return moves;
}

}  // namespace

Pose pose_at(const Rig& rig, double time, double lead_in, std::span<const VertexId> vertices) {
  double clip_time = std::max(0.0, time - lead_in) + (lead_in > 0 ? rig.opening : 0);
  const double laps = rig.period > 0 ? std::floor(clip_time / rig.period) : 0;
  clip_time -= laps * rig.period;
  std::vector<JointPose> poses(rig.joints.size());
  std::vector<double> morphs(rig.morphs.size());
  std::ranges::transform(rig.joints, poses.begin(), &Joint::rest);
  std::ranges::transform(rig.morphs, morphs.begin(), &Morph::weight);
  for (const Channel& channel : rig.clip) apply(channel, clip_time, poses, morphs);

  const double s = time < lead_in ? time / lead_in : 1, share = smoothstep(s);
  Pose pose{{},
            std::vector<Vec3>(vertices.empty() ? rig.mesh.points.size() : vertices.size()),
            {},
            vertices};
  for (std::size_t v = 0; v < pose.points.size(); ++v)
    pose.points[v] = rig.mesh.points[pose.vertex(v)];
  for (const Muscle& muscle : anatomy_of(rig).muscles)
    pose.tensions.push_back(share * muscle.tension.at(clip_time));
  std::vector<Transform> frames;
  for (std::size_t j = 0; j < poses.size(); ++j) {
    const Joint& joint = rig.joints[j];
    JointPose local = poses[j];
    if (share < 1) {
      const JointPose bound = rig.start.points.empty()
                                  ? bound_pose(rig, joint)
                                  : pose_in_stance(rig, static_cast<int>(j), rig.start.stance);
      local = {bound.translation + share * (local.translation - bound.translation),
               slerp(bound.rotation, local.rotation, share),
               bound.scale + share * (local.scale - bound.scale)};
    }
    frames.push_back(
        (joint.parent < 0 ? Transform{Mat3::identity(), laps * rig.stride} : frames[joint.parent]) *
        local.transform());
    pose.moves.push_back(frames.back() * inverse(joint.bind));
  }
  for (std::size_t m = 0; m < morphs.size(); ++m) {
    const double weight = rig.morphs[m].weight + share * (morphs[m] - rig.morphs[m].weight);
    for (std::size_t v = 0; v < pose.points.size() && weight != 0; ++v)
      pose.points[v] += weight * rig.morphs[m].shifts[pose.vertex(v)];
  }
  for (std::size_t v = 0; v < pose.points.size() && !rig.start.points.empty() && share < 1; ++v)
    pose.points[v] += (1 - share) * rig.start.points[pose.vertex(v)];
  return corrected(rig, std::move(pose));
}

Pose pose_in(const Rig& rig, const Stance& stance) {
  return corrected(rig, {moves_in(rig, stance), rig.mesh.points});
}

Quaternion turn_at(const Rig& rig, const Pose& pose, int joint) {
  const auto turn = [&](int j) { return j < 0 ? Quaternion{} : decompose(pose.moves[j]).rotation; };
  return turn(rig.joints[joint].parent).conjugate() * turn(joint);
}

void set_clip(Rig& rig, const std::vector<double>& times, std::span<const Stance> stances) {
  rig.clip.clear();
  for (int j = 0; j < std::ssize(rig.joints); ++j) {
    Joint& joint = rig.joints[j];
    joint.rest = bound_pose(rig, joint);

    Channel turns{Channel::Target::rotation, j, Channel::Interpolation::linear, times, {}},
        shifts{Channel::Target::translation, j, Channel::Interpolation::linear, times, {}};
    bool is_still = true;
    for (const Stance& stance : stances) {
      const JointPose pose = pose_in_stance(rig, j, stance);
      const auto [v, w] = pose.rotation;
      const Vec3& at = pose.translation;
      turns.values.insert(turns.values.end(), {v.x, v.y, v.z, w});
      shifts.values.insert(shifts.values.end(), {at.x, at.y, at.z});
      is_still &= stance.turns[j].v == Vec3{};
    }
    if (!is_still) rig.clip.push_back(std::move(turns));
    if (joint.parent < 0) rig.clip.push_back(std::move(shifts));
  }
}

}  // namespace weft
