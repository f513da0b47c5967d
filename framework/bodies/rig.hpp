#pragma once

#include <string>
#include <vector>

#include "framework/bodies/anatomy.hpp"
#include "framework/geometry/mesh.hpp"
#include "framework/geometry/quaternion.hpp"
#include "framework/geometry/transform.hpp"

namespace weft {

/// Where a joint is in its parent's frame: scaled, then turned, then shifted.
struct JointPose {
  Vec3 translation;
  Quaternion rotation;
  Vec3 scale{1, 1, 1};

  Transform transform() const;
};

/// Any shear is lost.
JointPose decompose(const Transform& transform);

enum class Limb { trunk, arm, leg };

struct Joint {
  std::string name;
  /// It comes earlier in the list, or is -1.
  int parent = -1;
  /// Where the clip does not say otherwise.
  JointPose rest = {};
  /// From its frame to the rig's, in the bind pose.
  Transform bind = {};
  /// Other joints only carry their children.
  bool is_bone = true;
  /// From it to the end of its bone in the bind pose, if it has no child. Zero leaves it to be
  /// guessed.
  Vec3 tip = {};
  Limb limb = Limb::trunk;
};

/// One animated property, as glTF defines it.
struct Channel {
  enum class Target { translation, rotation, scale, morphs };
  enum class Interpolation { step, linear, cubic };

  Target target = Target::translation;
  /// The joint, or the first of the morphs.
  int index = 0;
  Interpolation interpolation = Interpolation::linear;
  std::vector<double> times;
  /// For each time a value; or if cubic, the slope before it, the value, and the slope after.
  std::vector<double> values;

  std::size_t width() const {
    return values.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1);
  }
  /// The first and the last value hold beyond their times.
  std::vector<double> at(double time) const;
};

struct Influence {
  int joint = 0;
  double weight = 0;
};
/// Those of a vertex, the heaviest first. They add up to 1.
using Influences = std::vector<Influence>;

/// Merges those of one joint, drops those of no weight, and sorts and scales the rest.
void normalise(Influences& influences);

/// A shift of each vertex, before skinning.
struct Morph {
  std::vector<Vec3> shifts;
  /// Where the clip does not say otherwise.
  double weight = 0;
};

/// A pose as a turn at each joint, in the axes of the bind pose, and a shift of the whole.
struct Stance {
  std::vector<Quaternion> turns;
  Vec3 shift;
};

/// Where an artist wants the vertices in some pose.
struct Sculpt {
  Stance stance;
  std::vector<Vec3> points;
};

/// A skinned mesh and its animation, in metres with z up. Every rank has all of it.
struct Rig {
  std::vector<Joint> joints;
  /// In the bind pose.
  Mesh mesh;
  /// By vertex, or empty if none were supplied.
  std::vector<Influences> weights;
  std::vector<Morph> morphs;
  std::vector<Sculpt> sculpts;
  std::vector<Channel> clip;
  /// If this is above 0, the clip repeats, a `stride` further on each time.
  double period = 0;
  Vec3 stride;
  /// Where the clip begins after a lead-in, which leaves out a pose for calibration.
  double opening = 0;
  Anatomy anatomy;

  /// In any letter case, or -1.
  int find_joint(const std::string& name) const;
  /// Adds a joint with the rig's own axes, at a point of the bind pose.
  int add_joint(const std::string& name, int parent, const Vec3& at);
  /// The joint above that is a bone, or -1.
  int parent_bone(int joint) const;
};

}  // namespace weft
