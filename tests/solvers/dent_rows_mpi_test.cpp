#include <gtest/gtest.h>

#include "solvers/integrators/dent_rows.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(DentRows, OnlyTheRingsRoundAResidualAreSolvedFor) {
  const auto simulation = simulate(
      Comm::world(),
      R"(cloth = [{ grid = { size = [0.1, 0.1], vertices = [3, 3] }, translate = [2, 0, 0] }]
obstacle = [{ rig = "mannequin" }])");
  const Model& model = simulation->model();
  Linearization system(HessianPattern(model.owned_count(), 0.01));
  system.clear();
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    system.elastic.diagonal(v) = Mat3::identity();
  SystemRows rows(model);
  DentRows dents(model);
  const auto rows_with = [&](double force) {
    VertexField residual(model.owned_count());
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      residual[v].x = model.mesh.vertices[v].id == 2000 ? force : 0;
    rows.index(system);
    dents.hold_far_rows(rows, residual);
    return model.comm.sum(std::int64_t{std::ssize(rows.free_rows())});
  };
  dents.begin_step(1e-6);
  EXPECT_EQ(rows_with(5e-7), 9);
  const std::int64_t dented = rows_with(2e-6);
  EXPECT_GT(dented, 9 + 12);
  EXPECT_LT(dented, 9 + 30);
  EXPECT_EQ(rows_with(0), dented);
  dents.begin_step(1e-6);
  EXPECT_EQ(rows_with(0), 9);
}

}  // namespace
}  // namespace weft
