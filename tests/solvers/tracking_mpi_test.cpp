#include <gtest/gtest.h>

#include <numeric>

#include "solvers/wrinkles/detail_springs.hpp"
#include "tests/support/guides.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

constexpr double stiffness = 2500;

/// Dense vertices at random places on a coarse sheet, of which about half are active.
struct Tied {
  explicit Tied(std::int32_t count, double bending_length = 1) {
    std::vector<LocalAverages::Tie> ties;
    for (std::int32_t v = 0; v < count; ++v) {
      const double u = std::abs(random.number()) / 2, w = std::abs(random.number()) / 2;
      // Some vertices belong to another cloth, and so have no mass here.
      ties.push_back({{v % 50, {1 - u - w, u, w}}, v % 7 == 0 ? 0 : 1e-3 * (2 + random.number())});
      flags.push_back(comm.rank() != 1 && random.number() > 0 ? 1 : 0);
      dense.push_back({VertexId{count} * comm.rank() + v, 1, bending_length});
    }
    averages.emplace(comm, coarse, ties);
    patches.emplace(coarse, averages->masses(), 0.4);
  }

  /// The product of the energy's Hessian with a move.
  std::vector<Vec3> exact_product(std::span<const Vec3> move) const {
    const std::vector<Vec3> means = patches->spread(patches->of(averages->of(move)));
    std::vector<Vec3> product(move.size());
    for (std::size_t v = 0; v < move.size(); ++v)
      product[v] = stiffness * averages->ties()[v].mass * averages->interpolated(means, v);
    return product;
  }

  /// The same as a linear solver finds it, and the number of vertices that it passes over.
  std::pair<std::vector<Vec3>, std::size_t> solvers_product(std::span<const Vec3> move,
                                                            const ActiveSet& active) const {
    Linearization system(HessianPattern(static_cast<LocalIndex>(dense.size()), 1, true));
    system.clear(active);
    DetailSprings springs(comm, *averages, *patches, stiffness, dense);
    springs.add_to(system);
    std::vector<Vec3> product(move.size());
    const WideTerm& term = system.wide_terms.at(0);
    term.add_product(move, product);
    const std::span<const LocalIndex> vertices =
        term.vertices.value_or(std::span<const LocalIndex>());
    for (const LocalIndex v : vertices) product[v] += system.elastic.diagonal(v) * move[v];
    return {product, vertices.size()};
  }

  Comm comm = Comm::world();
  Mesh coarse = sheet_mesh(1, 1, 6, 6);
  Random random{1U + comm.rank()};
  std::vector<DetailSprings::DenseVertex> dense;
  std::vector<std::uint8_t> flags;
  std::optional<LocalAverages> averages;
  std::optional<PatchAverages> patches;
};

TEST(Tracking, TheSolversProductIsThatOfTheEnergyOnAnyActiveSet) {
  const std::int32_t count = 400 / Comm::world().size();
  Tied cloth(count);
  for (const ActiveSet& active : {ActiveSet{}, ActiveSet{false, cloth.flags}}) {
    std::vector<Vec3> move(count);
    active.for_each(count, [&](LocalIndex v) { move[v] = Vec3{1, 0, 0} + cloth.random.vec(); });
    const std::vector<Vec3> found = cloth.solvers_product(move, active).first,
                            wanted = cloth.exact_product(move);
    for (LocalIndex v = 0; v < count; ++v)
      EXPECT_LT(norm(found[v] - (active.has(v) ? wanted[v] : Vec3{})), 1e-5);
  }
}

TEST(Tracking, ASampleOfAFineMeshResistsItsAveragesAndNotItsDetail) {
  const std::int32_t count = 40000 / Comm::world().size();
  Tied cloth(count);
  const auto curvature = [&](std::span<const Vec3> move, std::span<const Vec3> product) {
    return cloth.comm.sum(
        std::transform_reduce(move.begin(), move.end(), product.begin(), 0.0, std::plus(),
                              [](const Vec3& a, const Vec3& b) { return dot(a, b); }));
  };
  std::vector<Vec3> smooth(count), rough(count);
  for (LocalIndex v = 0; v < count; ++v) {
    smooth[v] = cloth.averages->interpolated(cloth.coarse.points, v);
    rough[v] = cloth.random.vec();
  }
  const auto [product, visited] = cloth.solvers_product(smooth, {});
  EXPECT_LT(visited, count / 10);
  const double wanted = curvature(smooth, cloth.exact_product(smooth));
  EXPECT_NEAR(curvature(smooth, product), wanted, 0.1 * wanted);
  const double of_detail = curvature(rough, cloth.solvers_product(rough, {}).first);
  EXPECT_GE(of_detail, 0);
  EXPECT_LT(of_detail, 0.05 * wanted);
}

TEST(Tracking, ClothThatWouldSagBetweenSamplesHasASpringOnEveryVertex) {
  constexpr std::int32_t count = 7000;
  const Tied limp(count, 1e-3);
  EXPECT_EQ(limp.solvers_product(std::vector<Vec3>(count), {}).second, count * 6 / 7);
}

TEST(Tracking, RunningAveragesHaveTheBitsOfFreshOnes) {
  constexpr std::int32_t count = 400;
  Tied cloth(count);
  RunningAverages running(*cloth.averages);
  std::vector<Vec3> field(count);
  for (int round = 0; round < 6; ++round) {
    if (round == 3) {
      running.clear();
      std::ranges::fill(field, Vec3{});
    }
    for (LocalIndex v = 0; v < count; ++v) {
      if (cloth.random.number() > 0) running.set(v, field[v] = cloth.random.vec());
    }
    EXPECT_EQ(running.averages(), cloth.averages->of(field));
  }
}

}  // namespace
}  // namespace weft
