#include <gmock/gmock.h>

#include "solvers/integrators/descent.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

using testing::ElementsAre;

/// Lets the cloth go a distance along x, and notes the length of each move that it is asked about.
class Wall final : public Response {
 public:
  explicit Wall(double room) : room_(room) {}

  void attach(const CollisionContext& /*context*/) override {}
  MoveBound bound(std::span<const Vec3> /*x*/, std::span<const Vec3> move) override {
    asked.push_back(Comm::world().max(move.empty() ? 0 : move[0].x));
    return {std::min(1.0, room_ / asked.back())};
  }
  VertexField forces(const State& state) override { return VertexField(state.x.size()); }
  std::vector<double> pressing(const State& state) override {
    return std::vector<double>(state.x.size());
  }

  std::vector<double> asked;

 private:
  double room_;
};

/// Moves a pinned sheet with a spacing of 0.05 to 0.1 m along x. Returns the share that was taken.
double shift(Wall& wall, double distance) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [0.5, 0.5], vertices = [6, 6] }
pin = [{ box = { min = [-1, -1, -1], max = [1, 1, 1] } }])");
  const Dynamics usual = simulation->dynamics();
  IncrementalPotential potential(
      {usual.model, {}, wall, usual.linearization, usual.profile, usual.interrupt, usual.pairs});
  State& state = simulation->state();
  VertexField x = state.x, goal = x;
  for (Vec3& each : goal) each.x += distance;
  potential.begin({state, 0.01, 100, {{1, state.x}}}, 1e4, x);
  Descent descent(potential, x, goal);
  descent.aim_at_all();
  const VertexField move = descent.move();
  const double share = descent.line_search(true);
  EXPECT_EQ(descent.move(), move);
  for (std::size_t v = 0; v < x.size(); ++v)
    EXPECT_NEAR(x[v].x - state.x[v].x, share * distance, 1e-12);
  return share;
}

auto near(double length) { return testing::DoubleNear(length, 1e-12); }

TEST(Descent, AShortMoveIsCheckedWhole) {
  Wall wall(0.1);
  EXPECT_NEAR(shift(wall, 0.4), 0.25, 1e-12);
  EXPECT_THAT(wall.asked, ElementsAre(near(0.4)));
}

TEST(Descent, ALongMoveIsCheckedNoFurtherThanTheOpeningThatIsBlocked) {
  Wall wall(1);
  EXPECT_NEAR(shift(wall, 16), 1.0 / 16, 1e-12);
  EXPECT_THAT(wall.asked, ElementsAre(near(0.25), near(2)));
}

TEST(Descent, ALongMoveThatIsFreeIsTakenWhole) {
  Wall wall(100);
  EXPECT_EQ(shift(wall, 16), 1);
  EXPECT_THAT(wall.asked, ElementsAre(near(0.25), near(2), near(16)));
}

}  // namespace
}  // namespace weft
