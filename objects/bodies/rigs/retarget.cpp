#include "objects/bodies/rigs/retarget.hpp"

#include <algorithm>
#include <cmath>

#include "objects/bodies/rigs/pose.hpp"

namespace weft {
namespace {

/// Position channels that move a joint by less than this, in metres, hold only rounding errors.
constexpr double least_slide = 1e-5;

/// The pose in weft's axes. Rotations keep the file's axes as their domain.
CapturedPose in_scene(CapturedPose pose, const Quaternion& axes) {
  for (Quaternion& turn : pose.turns) turn = axes * turn;
  for (Vec3& point : pose.points) point = axes(point);
  for (Vec3& slide : pose.slides) slide = axes(slide);
  return pose;
}

/// The rotation from the coordinate axes to a body's left, back and up, if it has enough joints.
std::optional<Quaternion> facing_of(const Humanoid& body, const std::vector<Vec3>& points) {
  const Vec3 up = upward_of(body, points);
  for (const auto& [left, right] : {body.legs, body.arms}) {
    if (left[0] < 0 || right[0] < 0) continue;
    const Vec3 back = cross(up, points[left[0]] - points[right[0]]);
    if (norm(back) > 0)
      return turn_of(transpose(Mat3{{cross(normalized(back), up), normalized(back), up}}));
  }
  return std::nullopt;
}

/// The nearest rotation that takes coordinate axes to coordinate axes.
Quaternion snapped(const Quaternion& turn) {
  Mat3 rows = turn.matrix();
  for (int k = 0, taken = -1; k < 2; ++k) {
    int axis = taken == 0 ? 1 : 0;
    for (int other = 0; other < 3; ++other) {
      if (other != taken && std::abs(rows[k][other]) > std::abs(rows[k][axis])) axis = other;
    }
    rows[k] = std::copysign(1.0, rows[k][axis]) * Mat3::identity()[axis];
    taken = axis;
  }
  rows[2] = cross(rows[0], rows[1]);
  return turn_of(rows);
}

/// The rig's body parts, as they are numbered in the captured skeleton. This lets parts that the
/// user has paired by hand count too.
Humanoid matched_body(Humanoid body, const std::vector<int>& sources) {
  const auto renumber = [&](int& joint) { joint = joint < 0 ? -1 : sources[joint]; };
  for (int* joint : {&body.hips, &body.neck, &body.head}) renumber(*joint);
  std::ranges::for_each(body.spine, renumber);
  for (const int side : {0, 1}) {
    std::ranges::for_each(body.arms[side], renumber);
    std::ranges::for_each(body.legs[side], renumber);
  }
  return body;
}

/// The constant part of retargeting. It comes from bending the rig into one reference pose of the
/// captured skeleton: its rest pose if that stands, and otherwise its straightest frame.
class Fit {
 public:
  Fit(const Capture& capture, const JointMatching& matching, const Rig& rig, const Quaternion& axes)
      : matching_(matching), rig_(rig), bones_(rig.joints.size()) {
    const Humanoid ours = find_humanoid(JointTree(rig.joints));
    const Humanoid theirs = matched_body(ours, matching.sources);
    is_at_rest_ = rests_standing(capture, theirs);
    reference_ = in_scene(
        captured_pose(capture, is_at_rest_ ? std::nullopt
                                           : std::optional(straightest_frame(capture, theirs))),
        axes);
    measure_bones();
    align(whole_turn(ours, theirs));
  }

  /// For each of the rig's joints, the rotation from its bind pose to its source's own axes.
  std::vector<Quaternion> alignments;
  /// The rig's length for a unit of the clip's.
  double scale = 1;

 private:
  struct BonePair {
    Vec3 ours, theirs;
  };

  void measure_bones() {
    // The rig's and the captured lengths, of other bones and of limbs.
    std::array<Vec2, 2> lengths{};
    std::vector<int> depths(rig_.joints.size());
    for (int j = 0; j < std::ssize(rig_.joints); ++j) {
      const int above = matching_.matched_parent(rig_, j);
      if (matching_.sources[j] < 0 || above < 0) continue;
      const bool is_limb = rig_.joints[above].limb != Limb::trunk;
      const BonePair bone{
          rig_.joints[j].bind.shift - rig_.joints[above].bind.shift,
          reference_.points[matching_.sources[j]] - reference_.points[matching_.sources[above]]};
      depths[j] = is_limb ? depths[above] + 1 : 0;
      // Hands and feet have their bones wherever each author liked.
      if (depths[j] > 2) continue;
      lengths[is_limb ? 1 : 0].x += norm(bone.ours);
      lengths[is_limb ? 1 : 0].y += norm(bone.theirs);
      // A twist joint may lie on the way to the elbow or the knee, which gives the better
      // direction.
      if (is_limb && norm(bone.ours) > norm(bones_[above].ours)) bones_[above] = bone;
    }
    for (const Vec2& length : lengths) scale = length.y > 0 ? length.x / length.y : scale;
  }

  /// What turns the rig to face as the reference pose does.
  Quaternion whole_turn(const Humanoid& ours, const Humanoid& theirs) const {
    std::vector<Vec3> points(rig_.joints.size());
    std::ranges::transform(rig_.joints, points.begin(),
                           [](auto& joint) { return joint.bind.shift; });
    const auto from = facing_of(ours, points), to = facing_of(theirs, reference_.points);
    if (!from || !to) return {};
    // Rest poses mostly stand along the axes, and a slight slant between two of them is one of
    // anatomy.
    const Quaternion exact = *to * from->conjugate();
    const bool is_slant =
        norm((snapped(exact).conjugate() * exact).rotation_vector()) < radians(25);
    return is_at_rest_ && is_slant ? snapped(exact) : exact;
  }

  void align(const Quaternion& whole) {
    std::vector<Quaternion> turns;
    for (std::size_t j = 0; j < rig_.joints.size(); ++j) {
      const Quaternion above = rig_.joints[j].parent < 0 ? whole : turns[rig_.joints[j].parent];
      // In a rest pose no bone is twisted. In a frame, a bone is taken to twist as its parent does.
      const Quaternion start = is_at_rest_ && bones_[j].ours != Vec3{} ? whole : above;
      turns.push_back(turn_between(start(bones_[j].ours), bones_[j].theirs) * start);
      const int source = matching_.sources[j];
      alignments.push_back(source < 0 ? Quaternion{}
                                      : reference_.turns[source].conjugate() * turns.back());
    }
  }

  const JointMatching& matching_;
  const Rig& rig_;
  bool is_at_rest_ = true;
  CapturedPose reference_;
  /// For each joint of an upper or a lower limb, its bone in both skeletons; otherwise zeros.
  std::vector<BonePair> bones_;
};

/// Where a captured joint is when the rig is in its own place.
Vec3 origin_of(const Capture& capture, int source, const CapturePlacement& placement,
               const Quaternion& axes) {
  const auto at = [&](int frame) {
    return axes(captured_pose(capture, std::min(frame, capture.frame_count - 1)).points[source]);
  };
  const double frames = std::min<double>(placement.start / capture.frame_time, capture.frame_count);
  const int before = static_cast<int>(frames);
  const Vec3 start = at(before) + (frames - before) * (at(before + 1) - at(before));
  return {start.x, start.y, at(placement.standing_frame).z};
}

/// Adds a channel for each joint that slides. `slides` has, for each joint and then for each time,
/// its displacement in the axes of the bind pose.
void add_slides(Rig& rig, const std::vector<double>& times,
                const std::map<int, std::vector<Vec3>>& slides) {
  for (const auto& [index, shifts] : slides) {
    if (std::ranges::none_of(shifts, [](const Vec3& s) { return norm(s) > least_slide; })) continue;
    const Joint& joint = rig.joints[index];
    const Mat3 to_parent = inverse(rig.joints[joint.parent].bind.linear);
    Channel channel{Channel::Target::translation, index, Channel::Interpolation::linear, times, {}};
    for (const Vec3& shift : shifts) {
      const Vec3 at = joint.rest.translation + to_parent * shift;
      channel.values.insert(channel.values.end(), {at.x, at.y, at.z});
    }
    rig.clip.push_back(std::move(channel));
  }
}

/// The rig's joints below its root whose sources may slide against those of their parents.
std::map<int, std::vector<Vec3>> sliding_joints(const Capture& capture,
                                                const JointMatching& matching, const Rig& rig) {
  std::map<int, std::vector<Vec3>> slides;
  for (int j = 0; j < std::ssize(rig.joints); ++j) {
    const int above = matching.matched_parent(rig, j);
    if (above < 0 || j == matching.root) continue;
    for (int source = matching.sources[j]; source > matching.sources[above];
         source = capture.joints[source].parent) {
      if (!capture.joints[source].shifts.empty()) slides.try_emplace(j);
    }
  }
  return slides;
}

}  // namespace

void retarget(const Capture& capture, const JointMatching& matching,
              const CapturePlacement& placement, Rig& rig) {
  const std::vector<int>& sources = matching.sources;
  const Quaternion axes = placement.up == UpAxis::y ? turn_of(from_y_up) : Quaternion{};
  const Fit fit(capture, matching, rig, axes);
  const int leader = matching.root < 0 ? -1 : sources[matching.root];
  const Vec3 origin = leader < 0 ? Vec3{} : origin_of(capture, leader, placement, axes);
  std::map<int, std::vector<Vec3>> slides = sliding_joints(capture, matching, rig);
  std::vector<double> times;
  std::vector<Stance> stances;
  for (int frame = 0; frame < capture.frame_count; ++frame) {
    const CapturedPose theirs = in_scene(captured_pose(capture, frame), axes);
    times.push_back(frame * capture.frame_time);
    Stance& stance = stances.emplace_back();
    if (leader >= 0) stance.shift = fit.scale * (theirs.points[leader] - origin);
    std::vector<Quaternion> ours;
    for (std::size_t j = 0; j < rig.joints.size(); ++j) {
      const Quaternion above = rig.joints[j].parent < 0 ? Quaternion{} : ours[rig.joints[j].parent];
      ours.push_back(sources[j] < 0 ? above : theirs.turns[sources[j]] * fit.alignments[j]);
      stance.turns.push_back(sources[j] < 0 ? Quaternion{} : above.conjugate() * ours.back());
    }
    for (auto& [j, shifts] : slides) {
      const Vec3 slide =
          theirs.slides[sources[j]] - theirs.slides[sources[matching.matched_parent(rig, j)]];
      shifts.push_back(fit.scale * ours[rig.joints[j].parent].conjugate()(slide));
    }
  }
  set_clip(rig, times, stances);
  add_slides(rig, times, slides);
  rig.period = 0;
  rig.stride = {};
}

}  // namespace weft
