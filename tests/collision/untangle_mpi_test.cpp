#include <gtest/gtest.h>

#include "framework/geometry/shapes.hpp"
#include "io/meshes/write_obj.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(Untangle, PutsTheLaterLayerOutsideAndBothOutsideTheBody) {
  Mesh body = capsule_mesh({0, 0, -0.2}, {0, 0, 0.2}, 0.05, 4);
  for (auto& corners : body.triangles) std::swap(corners[0], corners[1]);
  const std::filesystem::path file = scratch_file("inside out.obj", "");
  write_obj(file, body);
  const std::string tube =
      "[[cloth]]\nrevolve = { from = [0.053, 0], to = [0.053, 0.06], vertices = [16, 4] }\n";
  const auto simulation =
      simulate(Comm::world(),
               tube + "translate = [0.006, 0, 0]\n" + tube +
                   "translate = [0, 0.002, 0.005]\n[[obstacle]]\nmesh = '" + file.string() + "'",
               {"collision.untangle=true"});
  EXPECT_FALSE(simulation->check_start());
  EXPECT_GT(simulation->repair()->vertices, 10);
  EXPECT_LT(simulation->repair()->furthest, 0.012);
  const std::vector<Vec3> x = positions(*simulation);
  for (int v = 16; v < 48; ++v)
    EXPECT_GT(std::hypot(x[64 + v].x, x[64 + v].y), std::hypot(x[v].x, x[v].y) - 1e-3);
}

TEST(Untangle, PartsAClothThatCrossesItselfAndKeepsItsPinsWhereTheyWent) {
  Mesh ramp = square_mesh({}, {0, 0, 1}, 0.1);
  append(ramp, square_mesh({0.003, 0.001, 0.002}, normalized(Vec3{0.1, 0.05, 1}), 0.08));
  const std::filesystem::path file = scratch_file("crossed.obj", "");
  write_obj(file, ramp);
  const std::string scene =
      "[[cloth]]\nrefine = 2\npin.vertices = [0, 1, 2, 3, 4, 5, 6, 7]\nmesh = '" + file.string() +
      "'";
  EXPECT_TRUE(simulate(Comm::world(), scene)->check_start());
  const auto simulation = simulate(Comm::world(), scene, {"collision.untangle=true"});
  EXPECT_FALSE(simulation->check_start());
  EXPECT_LT(simulation->repair()->furthest, 0.01);
  const std::vector<Vec3> start = positions(*simulation);
  simulation->rebalance();
  simulation->step();
  EXPECT_LT(largest_distance(std::span<const Vec3>(positions(*simulation)).first(8),
                             std::span(start).first(8)),
            1e-12);
}

}  // namespace
}  // namespace weft
