#include <gtest/gtest.h>

#include "framework/core/error.hpp"
#include "framework/core/registry.hpp"
#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/interfaces/skin.hpp"
#include "objects/bodies/rigs/bones.hpp"
#include "objects/bodies/rigs/mannequin.hpp"
#include "objects/bodies/rigs/pose.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

constexpr double radius = 0.045;
constexpr VertexId elbow_ring = 6 * 16;

Stance elbow(const Vec3& turn) { return {{{}, turn_by(turn), {}}, {}}; }

std::vector<Vec3> skinned(const std::string& name, const Rig& rig, const Stance& stance) {
  const std::unique_ptr<Skin> skin = make_plugin<Skin>(name);
  skin->bind(rig);
  return skin->deform(pose_in(rig, stance));
}

TEST(Skin, ATwistShrinksTheMiddleRingAsEachMethodShould) {
  Rig rig = arm_rig();
  for (const Vec3& point : rig.mesh.points) {
    const double share = std::clamp(0.5 + 5 * (point.x - 0.3), 0.0, 1.0);
    normalise(rig.weights.emplace_back(Influences{{0, 1 - share}, {1, share}}));
  }
  for (const double twist : {1.0, 3.14159}) {
    const auto shrinkage = [&](const std::string& name) {
      return norm(skinned(name, rig, elbow({twist, 0, 0}))[elbow_ring + 3] - Vec3{0.3, 0, 0}) /
             radius;
    };
    EXPECT_NEAR(shrinkage("linear"), std::cos(twist / 2), 1e-9);
    EXPECT_NEAR(shrinkage("twist-joints"), std::cos(twist / 6), 1e-9);
    EXPECT_NEAR(shrinkage("dual-quaternion"), 1, 1e-9);
  }
}

TEST(Skin, APointwiseOneGivesSomeVerticesAsItGivesAll) {
  Rig rig = arm_rig();
  set_clip(rig, {0, 1}, std::array{elbow({}), elbow({0.8, 0, 1})});
  rig.morphs.push_back({rig.mesh.points, 0.1});
  rig.correctives.push_back({1, std::vector(9, rig.mesh.points)});
  rig.sculpts.push_back({elbow({0, 0, 1}), rig.mesh.points});
  const std::vector<VertexId> some{elbow_ring + 3, 0, elbow_ring + 20};
  for (const std::string name :
       {"linear", "dual-quaternion", "twist-joints", "pose-space", "closest-bone", "bisector"}) {
    const std::unique_ptr<Skin> skin = make_plugin<Skin>(name);
    skin->bind(rig);
    EXPECT_TRUE(skin->is_pointwise()) << name;
    const std::vector<Vec3> all = skin->deform(pose_at(rig, 0.6, 0));
    EXPECT_EQ(skin->deform(pose_at(rig, 0.6, 0, some)),
              (std::vector{all[some[0]], all[some[1]], all[some[2]]}))
        << name;
  }
}

TEST(Skin, ClosestBoneIsRigidOnEachSideOfAJoint) {
  const Rig rig = arm_rig();
  const Stance bend = elbow({0, 0, 1});
  const std::vector<Vec3> points = skinned("closest-bone", rig, bend);
  EXPECT_EQ(points[elbow_ring - 1], rig.mesh.points[elbow_ring - 1]);
  EXPECT_LT(
      norm(points[elbow_ring + 16] - pose_in(rig, bend).moves[1](rig.mesh.points[elbow_ring + 16])),
      1e-12);
}

TEST(Skin, BisectorKeepsDistanceAndShareAndMeetsOnTheJointsPlane) {
  Rig rig = arm_rig();
  rig.mesh.points = {{0.1, 0.04, 0.02}, {0.3 - 1e-9, 0.04, 0.02}, {0.3 + 1e-9, 0.04, 0.02}};
  rig.mesh.triangles = {{0, 1, 2}};
  const std::vector<Vec3> points = skinned("bisector", rig, elbow({0, 0, 1}));
  EXPECT_LT(norm(points[0] - Vec3{(0.3 - 0.04 * std::tan(0.5)) / 3, 0.04, 0.02}), 1e-12);
  EXPECT_LT(norm(points[1] - points[2]), 1e-8);
  EXPECT_NEAR(dot(points[1] - Vec3{0.3, 0, 0}, Vec3{std::cos(0.5), std::sin(0.5), 0}), 0, 1e-8);
}

TEST(Skin, PartsHaveABallOfTheLimbsRadiusInTheJoint) {
  const Rig rig = arm_rig();
  const std::vector<Vec3> points = skinned("parts", rig, elbow({0, 0, 1.5}));
  const Vec3 outside = Vec3{0.3, 0, 0} + radius * Vec3{std::sin(0.75), -std::cos(0.75), 0};
  EXPECT_LT(norm(std::ranges::min(points, {}, [&](const Vec3& p) { return norm(p - outside); }) -
                 outside),
            0.01);
}

TEST(Skin, PoseSpaceReturnsEachSculptAndFadesFarFromThem) {
  Rig rig = arm_rig();
  for (const Vec3& turn : {Vec3{0, 0, 0.8}, {0, 0.5, 0.5}}) {
    std::vector<Vec3> points = skinned("linear", rig, elbow(turn));
    points[elbow_ring] += 0.01 * turn;
    rig.sculpts.push_back({elbow(turn), points});
  }
  for (const Sculpt& sculpt : rig.sculpts)
    EXPECT_LT(largest_distance(skinned("pose-space", rig, sculpt.stance), sculpt.points), 1e-8);
  const Stance far = elbow({0, -1, -2.5});
  EXPECT_LT(largest_distance(skinned("pose-space", rig, far), skinned("linear", rig, far)), 1e-5);
  rig.sculpts.push_back(rig.sculpts[0]);
  EXPECT_THROW(skinned("pose-space", rig, far), InputError);
}

TEST(Skin, AutomaticWeightsFallWithTheFourthPower) {
  Rig rig = arm_rig();
  rig.mesh.points[0] = {0.26, 0.03, 0};
  const Influences weights = automatic_weights(rig)[0];
  EXPECT_EQ(weights[0].joint, 0);
  EXPECT_NEAR(weights[1].weight / weights[0].weight, std::pow(0.031 / 0.051, 4), 1e-12);
}

TEST(Mannequin, IsOneClosedSurfaceWhoseWalkRepeatsAfterALeadIn) {
  Rig rig = mannequin();
  const Adjacency adjacency = orient(rig.mesh);
  EXPECT_EQ(std::ranges::count(adjacency.twins, -1), 0);
  EXPECT_EQ(std::ranges::max(adjacency.parts), 0);
  EXPECT_EQ(2 * rig.mesh.points.size(), rig.mesh.triangles.size() + 4);
  add_walk(rig);
  const int hand = rig.find_joint("lefthand");
  const auto at = [&](double time) {
    return pose_at(rig, time, 0.5).moves[hand](rig.joints[hand].bind.shift);
  };
  EXPECT_LT(norm(at(0) - rig.joints[hand].bind.shift), 1e-12);
  EXPECT_LT(norm(at(0.9 + rig.period) - at(0.9) - rig.stride), 1e-9);
  for (int k = 0; k < 200; ++k) EXPECT_LT(norm(at(0.01 * (k + 1)) - at(0.01 * k)), 0.03) << k;
}

}  // namespace
}  // namespace weft
