#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "framework/geometry/mesh.hpp"
#include "framework/geometry/quaternion.hpp"
#include "framework/geometry/transform.hpp"

namespace weft {

struct Anatomy;

/// Where a joint is in its parent's frame: scaled, then turned, then shifted.
struct JointPose {
  Vec3 translation;
  Quaternion rotation;
  Vec3 scale{1, 1, 1};

  Transform transform() const;
};

/// Splits a transform into a scale, a rotation and a translation. Any shear is lost.
JointPose decompose(const Transform& transform);

enum class Limb { trunk, arm, leg };

struct Joint {
  std::string name;
  /// The index of its parent, which comes earlier in the list, or -1 for a root.
  int parent = -1;
  /// Its pose in every channel that the clip does not animate.
  JointPose rest = {};
  /// The transform from the joint's frame to the rig's, in the bind pose.
  Transform bind = {};
  /// Whether it stands for a bone. Other joints only pass their motion on to their children.
  bool is_bone = true;
  /// For a joint with no child, the vector to the end of its bone in the bind pose. If it is zero,
  /// weft estimates it.
  Vec3 tip = {};
  Limb limb = Limb::trunk;
};

/// One animated property, as glTF defines it.
struct Channel {
  enum class Target { translation, rotation, scale, morphs };
  enum class Interpolation { step, linear, cubic };

  Target target = Target::translation;
  /// The index of the joint, or of the first of the morphs.
  int index = 0;
  Interpolation interpolation = Interpolation::linear;
  std::vector<double> times;
  /// One value for each time. A cubic channel has three: the slope in, the value and the slope out.
  std::vector<double> values;

  std::size_t width() const {
    return values.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1);
  }
  /// Returns the value at a time. It is constant before the first key and after the last.
  std::vector<double> at(double time) const;
};

struct Influence {
  int joint = 0;
  double weight = 0;
};
/// The skinning weights of one vertex, the heaviest first. They add up to 1.
using Influences = std::vector<Influence>;

/// Merges the entries of each joint, drops zero weights, sorts the rest, and scales their sum to 1.
void normalise(Influences& influences);

/// A blend shape: a shift of each vertex, which is applied before skinning.
struct Morph {
  std::vector<Vec3> shifts;
  /// Its weight when the clip does not animate it.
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

/// A shape that one joint's turn adds before skinning, as in SMPL (Loper et al. 2015).
struct Corrective {
  int joint = 0;
  /// For each entry of the turn's matrix less the identity, by rows, a shift of each vertex.
  std::vector<std::vector<Vec3>> shifts;
};

/// A skinned mesh and its animation, in metres with z up. Every rank has all of it.
struct Rig {
  std::vector<Joint> joints;
  /// The surface in the bind pose.
  Mesh mesh;
  /// The skinning weights of each vertex, or an empty list if none were supplied.
  std::vector<Influences> weights;
  std::vector<Morph> morphs;
  std::vector<Sculpt> sculpts;
  std::vector<Channel> clip;
  /// If `period` is positive, the clip repeats after it, and each repeat is shifted by `stride`.
  double period = 0;
  Vec3 stride;
  /// The time in the clip at which playing begins after a lead-in. It skips a calibration pose.
  double opening = 0;
  /// What lies under the skin, for the skinning methods that model it. It may be null.
  std::shared_ptr<const Anatomy> anatomy;

  std::vector<Corrective> correctives;
  /// If it has points, a lead-in begins in this stance in place of the bind pose, and with these
  /// shifts added to the vertices of the bind pose.
  Sculpt start;

  /// Returns the index of a joint by its name in any letter case, or -1.
  int find_joint(const std::string& name) const;
  /// Adds a joint at a point of the bind pose, with the rig's own axes, and returns its index.
  int add_joint(const std::string& name, int parent, const Vec3& at);
  /// Returns the nearest ancestor that is a bone, or -1.
  int parent_bone(int joint) const;
};

/// A rig at one moment.
struct Pose {
  /// For each joint, the transform that takes its part of the bind pose to this pose.
  std::vector<Transform> moves;
  /// The vertices of the bind pose, with the morphs and the correctives added.
  std::vector<Vec3> points;
  /// From 0 to 1, for each part of the anatomy that can tense. It is empty if all are slack.
  std::vector<double> tensions = {};
  /// The vertices that `points` is for. It is empty if that has all, as it always does unless the
  /// skin `is_pointwise`.
  std::span<const VertexId> vertices = {};

  /// Returns the number of the vertex at a place in `points`.
  std::size_t vertex(std::size_t place) const { return vertices.empty() ? place : vertices[place]; }
};

}  // namespace weft
