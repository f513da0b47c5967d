#include <gtest/gtest.h>

#include <map>
#include <numbers>
#include <numeric>

#include "framework/geometry/body.hpp"
#include "framework/geometry/shapes.hpp"
#include "framework/geometry/transform.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/height_patterns.hpp"
#include "solvers/wrinkles/two_mesh/prolongation.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/guides.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

Vec3 squeezed(const Vec3& p) { return {0.8 * p.x, p.y, 0}; }

double area_of(const DensePart& part) {
  double area = 0;
  for (std::int64_t t = 0; t < std::ssize(part.triangles); ++t)
    area += norm(area_vector(corners_of(part.triangles, part.points, t)));
  return area;
}

TEST(TwoMesh, ACompressedStripBucklesKeepsItsLengthAndFollowsTheCoarseOne) {
  // Relaxing takes many reductions, which is slow on more ranks than cores.
  const Comm comm = Comm::world().size() <= 2 ? Comm::world() : Comm::self();
  if (comm.size() < Comm::world().size() && !Comm::world().is_root()) return;
  Wrinkler wrinkler(comm, guide_of(sheet_mesh(0.1, 0.05, 3, 2)), "two-mesh", "steps = 3000");
  const DensePart part = wrinkler.next(squeezed);
  const Mesh& coarse = wrinkler.guide.mesh;
  std::vector<Vec3> moments(coarse.points.size());
  double length = 0;
  for (const auto& corners : part.triangles) {
    for (int k = 0; k < 3; ++k) {
      const VertexId a = corners[k], b = corners[(k + 1) % 3];
      const Place& place = part.places[a];
      const Vec3 rest = point_at(coarse, place), next = point_at(coarse, part.places[b]);
      for (int j = 0; j < 3; ++j)
        moments[coarse.triangles[place.triangle][j]] +=
            place.weights[j] * (part.points[a] - squeezed(rest));
      if (std::abs(rest.y) + std::abs(next.y) < 1e-12)
        length += norm(part.points[a] - part.points[b]) / 2;
    }
  }
  EXPECT_GT(std::ranges::max(part.points, {}, &Vec3::z).z, 2e-3);
  EXPECT_NEAR(length, 0.1, 1e-3);
  for (const Vec3& moment : moments) EXPECT_LT(norm(moment), 1e-10);
}

TEST(TwoMesh, AFieldKeepsItsValuesOnTheWayToTheNextLevel) {
  const Guide guide = guide_of(tube_mesh(0.1, 0.2, 4, 7));
  const DenseMesh coarser(Comm::world(), guide, 1), finer(Comm::world(), guide, 2);
  const auto positions = [&](const DenseMesh& dense) {
    VertexField x;
    for (LocalIndex v = 0; v < dense.model().owned_count(); ++v)
      x.push_back(point_at(guide.mesh, dense.places()[v]));
    return x;
  };
  const VertexField found = Prolongation(coarser.model(), finer.model())(positions(coarser)),
                    expected = positions(finer);
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t v = 0; v < found.size(); ++v) EXPECT_LT(norm(found[v] - expected[v]), 1e-15);
}

TEST(WrinkleMesh, StaysWithinItsReachAndOffANearBody) {
  for (const bool has_body : {false, true}) {
    Wrinkler wrinkler(Comm::world(), guide_of(sheet_mesh(0.1, 0.05, 3, 2)), "wrinkle-mesh",
                      "reach = 0.002");
    DensePart part;
    for (int k = 0; k < 5; ++k)
      part = wrinkler.next(squeezed, has_body ? square_mesh({0, 0, -0.001}, {0, 0, 1}, 1) : Mesh{});
    for (std::size_t v = 0; v < part.points.size(); ++v)
      EXPECT_LE(norm(part.points[v] - squeezed(point_at(wrinkler.guide.mesh, part.places[v]))),
                0.002 + 1e-15);
    EXPECT_GT(area_of(part), 1.05 * 0.8 * 0.005);
    EXPECT_EQ(std::ranges::min(part.points, {}, &Vec3::z).z < 0, !has_body);
  }
}

TEST(Texture, RestoresATrianglesAreaAndIgnoresShearThatKeepsIt) {
  Random random(1);
  std::vector<Planar> gradients(20);
  for (Planar& gradient : gradients) gradient = {random.number(), random.number()};
  const RestFrame rest({Vec3{}, {1, 0, 0}, {0, 1, 0}});
  const Deformation shrunk(rest, {}, {0.8, 0.1, 0}, {0, 0.9, 0.2});
  const double factor = area_keeping_factor(shrunk, gradients, 0);
  const Vec3 normal = normalized(cross(shrunk.u, shrunk.v));
  double area = 0;
  for (const Planar& g : gradients)
    area +=
        norm(cross(shrunk.u + factor * g.real() * normal, shrunk.v + factor * g.imag() * normal)) /
        20;
  EXPECT_NEAR(area, 1, 1e-6);

  const Guide guide = guide_of(sheet_mesh(0.2, 0.1, 4, 3));
  const Deform sheared = [](const Vec3& p) { return Vec3{0.8 * p.x, 1.25 * p.y, 0}; };
  EXPECT_NEAR(area_of(Wrinkler(Comm::world(), guide, "texture", "refine = 4").next(squeezed)), 0.02,
              4e-4);
  EXPECT_NEAR(area_of(Wrinkler(Comm::world(), guide, "texture").next(sheared)), 0.02, 1e-9);
  EXPECT_GT(area_of(Wrinkler(Comm::world(), guide, "curves").next(sheared)), 0.023);
}

/// Returns the number of times that the surface crosses z = 0, on the x axis between two points.
int crossings_of(const DensePart& part, double from, double to) {
  const HeightField height(part);
  int count = 0;
  for (int k = 0; k < 400; ++k)
    count +=
        height(from + (to - from) * k / 400, 0) * height(from + (to - from) * (k + 1) / 400, 0) < 0
            ? 1
            : 0;
  return count;
}

TEST(TensionField, TakesUpTheLostLengthWithWavesThatFollowEachFabric) {
  Guide guide = guide_of(sheet_mesh(2, 0.2, 41, 5));
  guide.fabrics = {guide.fabric, guide.fabric};
  guide.fabrics[1].density *= 8;
  for (std::int32_t t = 0; t < guide.triangle_count(); ++t)
    guide.materials.push_back(point_at(guide.mesh, weft::centre_of(t)).x > 0 ? 1 : 0);
  const DensePart part =
      Wrinkler(Comm::world(), guide, "tension-field", "refine = 4").next(squeezed);
  EXPECT_NEAR(area_of(part), 0.4, 0.01);
  for (const int side : {0, 1}) {
    const double wavelength = 2 * std::numbers::pi * guide.fabrics[side].bending_length();
    EXPECT_NEAR(crossings_of(part, side - 0.8, side - 0.2), 2 * 0.6 / wavelength, 1.5);
  }
}

TEST(TensionField, AWaveHasFiveDenseEdgesWhereTheFabricWouldMakeItShorter) {
  Guide guide = guide_of(sheet_mesh(2, 0.2, 41, 5));
  guide.fabric.density *= 1000;
  const DensePart part =
      Wrinkler(Comm::world(), guide, "tension-field", "refine = 2").next([](const Vec3& p) {
        return Vec3{0.7 * p.x, p.y, 0};
      });
  // An equilateral triangle with the area of these has edges of 53.7 mm.
  EXPECT_NEAR(crossings_of(part, -0.3, 0.3), 2 * 0.6 / (0.7 * 5 * 0.0537 / 4), 1.5);
}

TEST(TensionField, ItsWrinklesStayPutAndEndAtHeldVertices) {
  Guide guide = guide_of(sheet_mesh(0.4, 0.2, 17, 9));
  for (VertexId v = 0; v < std::ssize(guide.mesh.points); ++v) {
    if (guide.mesh.points[v].y > 0.0999) guide.held.push_back(v);
  }
  Wrinkler wrinkler(Comm::world(), guide, "tension-field");
  for (int frame = 0; frame < 3; ++frame) wrinkler.next(squeezed);
  const DensePart before = wrinkler.next(squeezed);
  const Mat3 turn = rotation(normalized(Vec3{1, 2, 3}), 2.5);
  const DensePart after = wrinkler.next([&](const Vec3& p) { return turn * squeezed(p); });
  const double height = std::ranges::max(before.points, {}, &Vec3::z).z;
  EXPECT_GT(height, 0.005);
  for (std::size_t v = 0; v < before.points.size(); ++v) {
    EXPECT_LT(norm(turn * before.points[v] - after.points[v]), 0.1 * height);
    EXPECT_TRUE(before.points[v].y < 0.0999 || before.points[v].z == 0);
  }
}

TEST(TensionField, CrestsCrossABorderButDoNotRunAlongOne) {
  Wrinkler wrinkler(Comm::world(), guide_of(sheet_mesh(0.4, 0.2, 17, 9)), "tension-field");
  const DensePart part = wrinkler.next(squeezed);
  double along = 0, crossing = 0;
  for (std::size_t v = 0; v < part.points.size(); ++v) {
    const Vec3 rest = point_at(wrinkler.guide.mesh, part.places[v]);
    const double height = std::abs(part.points[v].z);
    if (std::abs(rest.x) > 0.1999 && std::abs(rest.y) < 0.07) along = std::max(along, height);
    if (std::abs(rest.y) > 0.0999) crossing = std::max(crossing, height);
  }
  EXPECT_GT(crossing, 0.005);
  EXPECT_LT(along, 1e-9);
}

TEST(TensionField, ABandThatIsTightAroundABodyStaysSmooth) {
  constexpr double radius = 0.1;
  // The band is shortened along its axis. The body lies 0.1 mm under it.
  const auto relief = [&](double hoop_stretch, bool has_body) {
    const double worn = hoop_stretch * radius;
    const DensePart part =
        Wrinkler(Comm::world(), guide_of(tube_mesh(radius, 0.2, 9, 24)), "tension-field")
            .next(
                [&](const Vec3& p) {
                  return Vec3{0.8 * p.x, hoop_stretch * p.y, hoop_stretch * p.z};
                },
                has_body ? tube_mesh(worn - 1e-4, 0.2, 9, 24) : Mesh{});
    const auto from_axis = [](const Vec3& p) { return std::hypot(p.y, p.z); };
    const auto [lowest, highest] = std::ranges::minmax(part.points, {}, from_axis);
    return from_axis(highest) - from_axis(lowest);
  };
  const double slack = relief(1, false);
  EXPECT_GT(slack, 0.003);
  EXPECT_GT(relief(1, true), 0.8 * slack);
  EXPECT_GT(relief(1.05, false), 0.8 * slack);
  EXPECT_LT(relief(1.05, true), 0.15 * slack);
}

TEST(TensionField, ASlackTubeGetsStaggeredRidgesAndATautOneRings) {
  constexpr double radius = 0.1;
  struct Folds {
    /// The variance of the height around the tube's middle, over its whole mean square.
    double staggering;
    /// It is positive where crests are narrower than troughs.
    double skewness;
    double area;
  };
  const auto crush = [&](double length_share, double width_share) {
    Wrinkler wrinkler(Comm::world(), guide_of(tube_mesh(radius, 0.4, 17, 24)), "tension-field",
                      "refine = 4");
    const DensePart part = wrinkler.next([&](const Vec3& p) {
      return Vec3{length_share * p.x, width_share * p.y, width_share * p.z};
    });
    std::map<long, std::vector<double>> rings;
    for (std::size_t v = 0; v < part.points.size(); ++v) {
      const double along = point_at(wrinkler.guide.mesh, part.places[v]).x;
      if (std::abs(along) < 0.1)
        rings[std::lround(1e5 * along)].push_back(std::hypot(part.points[v].y, part.points[v].z) -
                                                  width_share * radius);
    }
    double count = 0, squares = 0, cubes = 0, ring_squares = 0;
    for (const auto& [along, heights] : rings) {
      for (const double height : heights) {
        ++count;
        squares += height * height;
        cubes += height * height * height;
      }
      ring_squares += std::pow(std::reduce(heights.begin(), heights.end()), 2) /
                      static_cast<double>(heights.size());
    }
    return Folds{1 - ring_squares / squares, cubes / count / std::pow(squares / count, 1.5),
                 area_of(part)};
  };
  EXPECT_LT(crush(0.93, 1.1).staggering, 0.1);
  EXPECT_GT(crush(0.98, 1).staggering, 0.5);
  const Folds crushed = crush(0.75, 1);
  EXPECT_GT(crushed.staggering, 0.5);
  EXPECT_GT(crushed.skewness, 0.3);
  EXPECT_NEAR(crushed.area / (2 * std::numbers::pi * radius * 0.4), 1, 0.06);
}

TEST(Subdivide, ComesCloserToASphereThanItsCoarseMesh) {
  const Mesh ball{
      {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
      {{0, 4, 1}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {1, 0, 5}, {2, 1, 5}, {3, 2, 5}, {0, 5, 3}},
      {}};
  const DensePart part =
      Wrinkler(Comm::world(), guide_of(ball), "subdivide", "refine = 2").next([](const Vec3& p) {
        return p;
      });
  EXPECT_EQ(part.triangles.size(), 128U);
  for (std::int64_t t = 0; t < std::ssize(part.triangles); ++t) {
    const auto corners = corners_of(part.triangles, part.points, t);
    EXPECT_GT(dot(area_vector(corners), corners[0]), 0);
    EXPECT_NEAR(norm(corners[0]), 0.88, 0.1201);
  }
}

TEST(Body, StopsAPointBeforeAnyOfItsTriangles) {
  const MeshSearch floor(square_mesh({}, {0, 0, -1}, 1));
  EXPECT_NEAR(stop_short_of(floor, {0.1, 0, 0.005}, {0.1, 0, -0.02}, 1e-3).z, 1e-3, 1e-15);
  EXPECT_EQ(stop_short_of(floor, {0.1, 0, 5e-4}, {0.1, 0, 1e-4}, 1e-3).z, 5e-4);
  EXPECT_EQ(stop_short_of(floor, {0.1, 0, 5e-4}, {0.1, 0, 0.01}, 1e-3).z, 0.01);
  EXPECT_EQ(stop_short_of(floor, {2, 0, 0.01}, {2, 0, -0.01}, 1e-3).z, -0.01);
}

}  // namespace
}  // namespace weft
