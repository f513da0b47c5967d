#include <gtest/gtest.h>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(ClassicIntegrators, ApproachNewtonAsTheStepShrinks) {
  const std::string hanging = R"(collision.response = "none"
    [[cloth]]
    grid = { size = [0.2, 0.2], vertices = [5, 5] }
    fabric = { preset = "wool", strain_limit = 0, damping = 1e-4 }
    pin = [{ vertices = [0, 4] }])";
  const auto after_a_swing = [&](const Comm& comm, const std::string& integrator, int steps) {
    const auto simulation = simulate(
        comm, hanging, {"integrator=" + integrator, "time.step=" + std::to_string(0.08 / steps)});
    for (int k = 0; k < steps; ++k) simulation->step();
    return positions(*simulation);
  };
  const std::vector<Vec3> exact =
      after_a_swing(Comm::self(), "{scheme='bdf2',tolerance=1e-6}", 320);
  EXPECT_LT(mean(exact).z, -0.02);
  for (const std::string name : {"semi-implicit", "{type='vbd',substeps=1}", "xpbd"}) {
    const double coarse = largest_distance(after_a_swing(Comm::self(), name, 8), exact),
                 fine = largest_distance(after_a_swing(Comm::world(), name, 40), exact);
    EXPECT_LT(fine, coarse / 3) << name;
    EXPECT_LT(fine, 1.5e-3) << name;
  }
  const double usual = largest_distance(after_a_swing(Comm::world(), "explicit", 8), exact);
  EXPECT_LT(usual, 1e-3);
  EXPECT_LT(largest_distance(after_a_swing(Comm::self(), "explicit", 1600), exact), usual / 3);
}

TEST(Explicit, TakesMoreStepsForAStifferFabricAndStaysFinite) {
  std::vector<int> counts;
  for (const std::string young : {"1e4", "1e6"}) {
    const auto simulation = simulate(Comm::world(), R"(integrator = "explicit"
      collision.response = "none"
      [[cloth]]
      grid = { size = [0.1, 0.1], vertices = [6, 6] }
      membrane = "variable-modulus"
      fabric = { density = 400, thickness = 5e-4, poisson = 0.3, damping = 2e-5, young = )" +
                                                        young + R"( }
      pin = [{ vertices = [0, 5] }])");
    counts.push_back(take_steps(*simulation, 3).iterations);
    EXPECT_NEAR(positions(*simulation).back().z, -9.81 * 0.03 * 0.03 / 2, 1e-3);
  }
  EXPECT_GT(counts[1], 7 * counts[0]);
}

const char* const meeting_patches = R"(integrator = "semi-implicit"
  world.gravity = [0, 0, 0]
  collision.response = "impulse"
  [[cloth]]
  grid = { size = [0.1, 0.1], vertices = [5, 5] }
  fabric = { gsm = 100 }
  [[cloth]]
  grid = { size = [0.08, 0.08], vertices = [4, 4] }
  fabric = { gsm = 400 }
  rotate = { axis = [1, 2, 9], degrees = 20 }
  translate = [0.013, 0.004, 0.02]
  velocity = [0.3, 0, -3])";

TEST(Impulse, KeepsMomentumAndOrderWithImpulsesOrWithZonesAlone) {
  for (const std::string rounds : {"10", "0"}) {
    const std::vector<std::string> settings{"collision.response.rounds=" + rounds,
                                            "parallel.reproducible=true",
                                            "integrator.residual=1e-6"};
    const auto whole = simulate(Comm::self(), meeting_patches, settings),
               part = simulate(Comm::world(), meeting_patches, settings);
    take_steps(*whole, 2);
    const StepReport report = take_steps(*part, 2);
    EXPECT_LT(norm(report.momentum - 0.4 * 0.08 * 0.08 * Vec3{0.3, 0, -3}), 1e-6) << rounds;
    EXPECT_FALSE(part->check_start().has_value());
    const std::vector<Vec3> x = positions(*part);
    EXPECT_LT(mean(std::span(x).first(25)).z, -0.005);
    EXPECT_EQ(largest_distance(x, positions(*whole)), 0);
  }
}

TEST(ClassicResponses, ObeyCoulombOnASlope) {
  for (const std::string pair : {"integrator='explicit'\ncollision.response='impulse'",
                                 "integrator='explicit'\ncollision.response='kinematic'",
                                 "integrator='explicit'\ncollision.response='penalty'"}) {
    for (const double pull : {2.0, 5.0}) {
      const auto simulation = simulate(Comm::self(), pair + R"(
        [[cloth]]
        grid = { size = [0.1, 0.1], vertices = [3, 3] }
        fabric = { preset = "cotton", damping = 1e-4 }
        translate = [0, 0, 0.000159]  # any nearer or further, and the springs would make it bounce
        [[obstacle]]
        plane = {})",
                                       {"world.gravity=[" + std::to_string(pull) + ",0,-10]"});
      const double early = take_steps(*simulation, 10).momentum.x,
                   late = take_steps(*simulation, 20).momentum.x;
      EXPECT_NEAR((late - early) / (0.2 * 472.6 * 0.318e-3 * 0.01), std::max(0.0, pull - 0.3 * 10),
                  0.01)
          << pair;
    }
  }
}

}  // namespace
}  // namespace weft
