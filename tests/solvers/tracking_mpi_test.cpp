#include <gtest/gtest.h>

#include "solvers/wrinkles/detail_springs.hpp"
#include "tests/support/guides.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

TEST(Tracking, TheSolversProductIsThatOfTheEnergyOnAnyActiveSet) {
  constexpr double stiffness = 2500;
  const Comm comm = Comm::world();
  const Mesh coarse = sheet_mesh(1, 1, 6, 6);
  Random random(1 + comm.rank());
  std::vector<LocalAverages::Tie> ties;
  std::vector<std::uint8_t> flags;
  for (std::int32_t v = 0; v < 400; ++v) {
    const double u = std::abs(random.number()) / 2, w = std::abs(random.number()) / 2;
    // Some vertices belong to another cloth, and so have no mass here.
    ties.push_back({{v % 50, {1 - u - w, u, w}}, v % 7 == 0 ? 0 : 1e-3 * (2 + random.number())});
    flags.push_back(comm.rank() != 1 && random.number() > 0 ? 1 : 0);
  }
  const LocalAverages averages(comm, coarse, ties);
  const PatchAverages patches(coarse, averages.masses(), 0.4);
  DetailSprings springs(comm, averages, patches, stiffness);
  for (const ActiveSet& active : {ActiveSet{}, ActiveSet{false, flags}}) {
    std::vector<Vec3> move(ties.size()), result(ties.size());
    active.for_each(400, [&](LocalIndex v) { move[v] = Vec3{1, 0, 0} + random.vec(); });
    springs.narrow(active);
    springs.subtract_springs(move, result);
    const std::vector<Vec3> means = patches.spread(patches.of(averages.of(move)));
    for (LocalIndex v = 0; v < 400; ++v) {
      const Vec3 wanted = stiffness * ties[v].mass * (averages.interpolated(means, v) - move[v]);
      EXPECT_LT(norm(result[v] - (active.has(v) ? wanted : Vec3{})), 1e-5);
    }
  }
}

}  // namespace
}  // namespace weft
