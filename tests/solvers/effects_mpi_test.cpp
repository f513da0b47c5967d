#include <gtest/gtest.h>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

const std::string small_patch =
    "integrator.tolerance = 1e-5\n[[cloth]]\ngrid = { size = [0.1, 0.1], vertices = [4, 4] }\n";
constexpr double cotton_per_area = 472.6 * 0.318e-3;

TEST(Air, AFlatSheetReachesItsTerminalSpeedRelativeToTheWind) {
  const auto simulation =
      simulate(Comm::world(), small_patch, {"world.wind=[3,0,0.5]", "time.step=0.04"});
  const Vec3 velocity = take_steps(*simulation, 25).momentum / (0.01 * cotton_per_area);
  EXPECT_NEAR(velocity.z, 0.5 - std::sqrt(2 * cotton_per_area * 9.81 / (1.2 * 1.2)), 1e-3);
  EXPECT_NEAR(velocity.x, 0, 1e-3);
}

TEST(Damping, LeavesASpinningSheetAloneAndStillsAVibratingOne) {
  const auto kinetic_energy = [](const char* damping, auto&& velocity) {
    const auto simulation =
        simulate(Comm::world(), small_patch + "fabric = 'cotton'",
                 {"world.gravity=[0,0,0]", "integrator.scheme=bdf2", "time.step=1e-3",
                  "cloth.0.fabric.bending_young=1e8", damping});
    for (std::size_t v = 0; v < simulation->state().x.size(); ++v)
      simulation->state().v[v] = velocity(simulation->state().x[v]);
    const StepReport report = take_steps(*simulation, 30);
    return report.energies.at("kinetic") + report.energies.at("bending");
  };
  const auto spin = [](const Vec3& x) { return cross({3, 0, 0}, x) + Vec3{0.1, 0, 0}; };
  const auto flap = [](const Vec3& x) { return Vec3{0, 0, 10 * x.x * x.y}; };
  EXPECT_NEAR(kinetic_energy("cloth.0.fabric.damping=0.02", spin) /
                  kinetic_energy("cloth.0.fabric.damping=0", spin),
              1, 1e-4);
  EXPECT_LT(kinetic_energy("cloth.0.fabric.damping=0.02", flap),
            0.2 * kinetic_energy("cloth.0.fabric.damping=0", flap));
}

TEST(Pressure, WidensATubeByItsHoopStrain) {
  const auto simulation = simulate(Comm::world(), R"(world.gravity = [0, 0, 0]
integrator = { scheme = "static", tolerance = 1e-6 }
[[cloth]]
revolve = { from = [0.1, 0], to = [0.1, 0.3], vertices = [32, 15] }
fabric = { density = 500, thickness = 1e-3, young = 1e6, poisson = 0 }
pin = [{ ball.radius = 0.1001 }, { ball = { center = [0, 0, 0.3], radius = 0.1001 } }]
load = [{ pressure = 1000 }])");
  take_steps(*simulation, 1);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_NEAR((norm(x[224] - x[240]) + norm(x[225] - x[241])) / 0.4 - 1, 0.1 / (1 - 0.1),
              0.003);  // p r = E t strain, at the new r
}

TEST(Pressure, DrivesAFreeSheetWithoutStretchingIt) {
  const auto simulation = simulate(Comm::world(), small_patch + "load = [{ pressure = 20 }]",
                                   {"world.gravity=[0,0,0]", "time.step=0.01"});
  const StepReport report = take_steps(*simulation, 4);
  EXPECT_NEAR(report.momentum.z, 20 * 0.01 * 0.04, 1e-6);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_NEAR(norm(x[3] - x[0]), 0.1, 1e-6);
}

TEST(Creases, StayAfterABendPastYieldAndOnlyThen) {
  const std::string strip = R"(world.gravity = [0, 0, 0]
integrator = { scheme = "static", tolerance = 1e-5 }
[[cloth]]
grid = { size = [0.11, 0.01], vertices = [12, 2] }
fabric = { density = 500, thickness = 1e-3, young = 1.2e7, poisson = 0 }
pin = [{ vertices = [0, 1, 12, 13] }]
load = [{ vertices = [11, 23], force = [0, 0, 2e-4] }, { vertices = [11, 23], force = [0, 0, -2e-4], ramp = 0.05 }])";
  // The first step's load bends the root by about 3 /m, and the fifth has none.
  for (const std::string bending : {"averaged", "hinge", "midedge", "relaxed"}) {
    for (const bool yields : {false, true}) {
      const auto simulation =
          simulate(Comm::world(), strip,
                   {"cloth.0.bending=" + bending, yields ? "cloth.0.fabric.yield_curvature=1"
                                                         : "cloth.0.fabric.yield_curvature=10"});
      take_steps(*simulation, 6);
      const double set = positions(*simulation)[11].z;
      EXPECT_TRUE(yields ? set > 2e-3 : std::abs(set) < 1e-6) << bending << " " << set;
    }
  }
}

TEST(StrainLimit, StopsPinsThatWouldTearTheCloth) {
  const auto simulation =
      simulate(Comm::world(),
               small_patch +
                   "pin = [{ vertices = [0] }, { vertices = [3], motion.velocity = [0.2, 0, 0] }]");
  take_steps(*simulation, 2);
  EXPECT_THROW(take_steps(*simulation, 2), CollectiveError);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_LT(norm(x[3] - x[0]), 0.1 * 1.0608);
}

TEST(Friction, OfTwoObjectsIsTheirGeometricMean) {
  const auto simulation =
      simulate(Comm::world(), small_patch +
                                  "friction = 0.1\nvelocity = [1, 0, 0]\n[[obstacle]]\nplane.point "
                                  "= [0, 0, -0.00095]\nfriction = 0.4");
  const Vec3 force = take_steps(*simulation, 8).obstacle_force;
  EXPECT_NEAR(-force.x / force.z, 0.2, 1e-3);
}

}  // namespace
}  // namespace weft
