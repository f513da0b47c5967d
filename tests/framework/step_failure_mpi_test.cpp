#include <gmock/gmock.h>

#include "io/scenes/read_scene.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string patch =
    "[[cloth]]\nname = 'patch'\ngrid = { size = [0.1, 0.1], vertices = [2, 2] }\n";

/// Collective. The message with which the first step fails, having left the state as it was.
std::string failure_of(const std::string& scene, const Words& overrides = {}) {
  const auto simulation = simulate(Comm::world(), scene, overrides);
  const std::vector<Vec3> start = positions(*simulation);
  try {
    simulation->step();
  } catch (const StepFailure& failure) {
    EXPECT_EQ(positions(*simulation), start);
    return failure.what();
  }
  return "the step succeeded";
}

TEST(StepFailure, NamesAStrainLimitUnderEachIntegratorThatKeepsIt) {
  const std::string pulled =
      "collision.response = 'none'\n" + patch +
      "pin = [{ vertices = [0, 3] }, { vertices = [2, 5], motion.velocity = [9, 0, 0] }]";
  for (const std::string integrator : {"newton", "vbd"})
    EXPECT_THAT(failure_of(pulled, {"integrator=" + integrator, "cloth.0.grid.vertices=[3, 2]"}),
                AllOf(HasSubstr("'patch' is stretched"),
                      HasSubstr("raise the fabric's strain_limit"), Not(HasSubstr("shorter"))));
}

TEST(StepFailure, NamesAnEnergyThatIsNotFiniteWithoutHalvingTheStep) {
  Scene scene =
      parse_scene("time.duration = 1\n" + patch + "load = [{ force = [0, 0, 1] }]", "test.toml");
  scene.cloths[0].loads[0].force.z = HUGE_VAL;
  Simulation simulation(Comm::world(), scene);
  EXPECT_THAT([&] { simulation.step(); },
              testing::ThrowsMessage<StepFailure>(
                  AllOf(HasSubstr("the 'load' energy is not finite"), Not(HasSubstr("step")))));
}

TEST(StepFailure, BlamesOnlyWhatTheSceneHas) {
  const std::string pressed = patch + R"(translate = [0, 0, 0.001]
      [[obstacle]]
      plane = { point = [0, 0, 0], normal = [0, 0, 1] }
      [[obstacle]]
      plane = { point = [0, 0, 0.002], normal = [0, 0, -1] }
      motion.velocity = [0, 0, -20])";
  EXPECT_THAT(failure_of(pressed),
              AllOf(HasSubstr("check that no obstacle drives"), Not(HasSubstr("pin"))));
}

TEST(StepFailure, DoesNotBlameAContactThatIsWideOpen) {
  const std::string resting = "integrator = { max_iterations = 1, tolerance = 1e-12 }\n" + patch +
                              R"(translate = [0, 0, 0.0009]
      [[obstacle]]
      plane = { point = [0, 0, 0], normal = [0, 0, 1] })";
  EXPECT_THAT(failure_of(resting),
              AllOf(HasSubstr("integrator.tolerance"), Not(HasSubstr("contact"))));
}

}  // namespace
}  // namespace weft
