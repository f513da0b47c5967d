#include <gtest/gtest.h>

#include "framework/geometry/shapes.hpp"
#include "framework/model/sorted_state.hpp"
#include "io/meshes/write_obj.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// Two jaws, of which the upper goes 1 cm into the lower and back, with a cloth between them.
std::string vice() {
  Mesh jaws = square_mesh({0, 0, -0.002}, {0, 0, 1}, 0.1);
  append(jaws, capsule_mesh({0, 0, 0.022}, {0, 0, 0.022}, 0.02, 2));
  const std::filesystem::path file = scratch_file("jaws.obj", "");
  write_obj(file, jaws);
  return R"(collision.distance = 1e-3
      [[cloth]]
      grid = { size = [0.06, 0.06], vertices = [5, 5] }
      [[obstacle]]
      name = "vice"
      skin = "closest-bone"
      joint = [{ name = "lower", at = [0, 0, -0.021], tip = [0, 0, -0.03] }, { name = "upper", at = [0.3, 0, 0.022], tip = [0, 0, 0.022] }]
      pose = [{ time = 0.04, turn = { joint = "upper", axis = [0, 1, 0], degrees = -2.7 } }, { time = 0.08 }]
      weights = ')" +
         scratch_file("jaws.json", R"({"weights": {"lower": [[0, 1], [1, 1], [2, 1], [3, 1]]}})")
             .string() +
         "'\nrig = '" + file.string() + "'\n";
}

TEST(Figure, YieldsWhereItPinchesClothAndRecovers) {
  const auto simulation = simulate(Comm::world(), vice(), {"parallel.reproducible=true"});
  EXPECT_NEAR(*take_steps(*simulation, 4).deviation, 0.0085, 0.0035)
      << "from half the overlap to all";
  EXPECT_FALSE(simulation->check_start());
  const auto resumed = simulate(Comm::world(), vice(), {"parallel.reproducible=true"});
  resumed->restore(sort_state(simulation->model(), simulation->state()), 4);
  EXPECT_LT(*take_steps(*simulation, 5).deviation, 1e-4);
  take_steps(*resumed, 5);
  EXPECT_EQ(positions(*resumed), positions(*simulation));
}

TEST(Figure, CarriesThePinsThatFollowIt) {
  const auto simulation =
      simulate(Comm::world(), vice(),
               {"cloth.0.translate=[0,0,0.05]", "cloth.0.pin={vertices=[12],follow='vice'}",
                "obstacle.0.yields=false"});
  EXPECT_FALSE(take_steps(*simulation, 4).deviation);
  const Vec3 pivot{0.3, 0, 0.022};
  EXPECT_LT(norm(positions(*simulation)[12] - pivot -
                 rotation({0, 1, 0}, radians(-2.7)) * (Vec3{0, 0, 0.05} - pivot)),
            1e-9);
}

}  // namespace
}  // namespace weft
