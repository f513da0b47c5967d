#include <fmt/format.h>
#include <gmock/gmock.h>

#include "framework/geometry/transform.hpp"
#include "solvers/catenary/fill.hpp"
#include "tests/support/random.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// A metre of cloth, whose corners are held on a square of 0.8 m, and on one of 0.7 m after a
/// second.
std::string sheet(const std::string& options, int n = 17) {
  std::string scene = fmt::format(
      "[integrator]\ntype = 'catenary'\n{}\n[[cloth]]\ngrid = {{ size = [1, 1], vertices = [{}, "
      "{}] }}\n",
      options, n, n);
  for (const auto& [vertex, x, y] :
       {std::tuple{0, 1, 1}, {n - 1, -1, 1}, {n * (n - 1), 1, -1}, {n * n - 1, -1, -1}})
    scene += fmt::format(
        "[[cloth.pin]]\nvertices = [{}]\nmotion.keys = [{{ time = 0, translate = [{}, {}, 0] }}, "
        "{{ time = 1, translate = [{}, {}, 0] }}]\n",
        vertex, 0.1 * x, 0.1 * y, 0.15 * x, 0.15 * y);
  return scene;
}

/// After one step of any length.
std::vector<Vec3> shape_at(double time, const std::string& scene,
                           const Comm& comm = Comm::world()) {
  const auto simulation = simulate(comm, scene,
                                   {fmt::format("time.step={}", time > 0 ? time : 1),
                                    fmt::format("time.frame_rate={}", time > 0 ? 1 / time : 1)});
  if (time > 0) simulation->step();
  return positions(*simulation);
}

TEST(Catenary, ThreadsHangAsInTheClosedForm) {
  const Thread level({}, {1, 0, 0}, 1.2);
  EXPECT_NEAR(level.parameter(), 0.469542, 1e-6);
  EXPECT_NEAR(level.along(0.5).point.z, -0.292344, 1e-6);
  Random random(1);
  for (int k = 0; k < 20; ++k) {
    const Vec3 from = random.vec(), to = k == 0 ? from + Vec3{0, 0, 0.3} : random.vec();
    const double length = norm(to - from) * (1 + std::pow(10, 2 * random.number() - 1));
    const Thread thread(from, to, length);
    EXPECT_LT(norm(thread.along(1).point - to) + norm(thread.along(0).point - from), 1e-9);
    // Equal shares of the parameter are equal lengths of the curve.
    EXPECT_NEAR(norm(thread.along(0.1 + 1e-6).point - thread.along(0.1 - 1e-6).point) / 2e-6,
                length, 1e-7 * length);
  }
  EXPECT_EQ(Thread({}, {2, 0, 0}, 1).along(0.25).point, (Vec3{0.5, 0, 0}));
}

TEST(Catenary, TheHigherOfTwoCrossingThreadsSurvives) {
  for (const int raised : {0, 1}) {
    std::vector<Peg> pegs{{0, 0, {0, 0, 0}, {0, 0, 0}},
                          {4, 0, {1, 0, 0}, {0.8, 0, 0}},
                          {0, 4, {0, 1, 0}, {0, 0.8, 0}},
                          {4, 4, {1, 1, 0}, {0.8, 0.8, 0}}};
    pegs[raised].point.z = 0.1;
    const Web web(pegs);
    EXPECT_EQ(web.threads.size(), 5U);
    EXPECT_THAT(web.threads, testing::Contains(std::array{raised, 3 - raised}));
  }
}

TEST(Catenary, AnyPegsGiveATriangulationOfTheirHull) {
  Random random(2);
  std::vector<Peg> pegs;
  for (int n = 0; n < 49; ++n) {
    const Vec3 flat{n % 7 / 6.0, std::floor(n / 7.0) / 6, 0};
    if ((n % 7 % 6 == 0 && n / 7 % 6 == 0) || random.number() > 0.3)
      pegs.push_back({n % 7, n / 7, flat, 0.7 * flat + 0.03 * random.vec()});
  }
  const Web web(pegs);
  double area = 0;
  for (const auto& [a, b, c] : web.triangles)
    area += cross(pegs[b].flat - pegs[a].flat, pegs[c].flat - pegs[a].flat).z / 2;
  EXPECT_NEAR(area, 1, 1e-12);
  EXPECT_EQ(pegs.size() + web.triangles.size(), web.threads.size() + 1);
}

TEST(Catenary, FillsKeepThePinsAndDifferInside) {
  std::vector<std::vector<Vec3>> shapes;
  for (const char* fill : {"at-once", "subdivision", "medians"}) {
    const std::vector<Vec3>& x =
        shapes.emplace_back(shape_at(0, sheet(fmt::format("sweeps = 0\nfill = '{}'", fill))));
    EXPECT_EQ(x[0], (Vec3{-0.4, -0.4, 0}));
    EXPECT_NEAR(x[8].z, Thread(x[0], x[16], 1).along(0.5).point.z, 1e-9) << fill;
  }
  EXPECT_GT(largest_distance(shapes[0], shapes[1]), 0.01);
  EXPECT_GT(largest_distance(shapes[1], shapes[2]), 0.001);
}

TEST(Catenary, RelaxationRestoresLengthsAndOnlyLifts) {
  const std::string scene = sheet("elasticity = 0\nstiffness = 0.8");
  const std::vector<Vec3> x = shape_at(0, scene), filled = shape_at(0, sheet("sweeps = 0"));
  EXPECT_EQ(x, shape_at(0, scene, Comm::self()));
  for (int v = 0; v < 17 * 17; ++v) {
    EXPECT_GE(x[v].z, filled[v].z);
    for (const auto& [index, stride] : {std::pair{v % 17, 1}, {v / 17, 17}}) {
      if (index == 16) continue;
      const Vec3 edge = x[v + stride] - x[v];
      EXPECT_NEAR(16 * norm(edge), 1, 1.01e-3);
      EXPECT_TRUE(index == 0 ||
                  dot(normalized(edge), normalized(x[v] - x[v - stride])) > std::cos(radians(37)));
    }
  }
}

TEST(Catenary, ABandHangsAsItsCatenaryWithoutKinks) {
  const auto band = [](const std::string& options) {
    return shape_at(0, "[integrator]\ntype = 'catenary'\n" + options + R"(
[[cloth]]
grid = { size = [1, 0.025], vertices = [41, 2] }
pin = [{ vertices = [0, 41] }, { vertices = [40, 81], motion.keys = [{ time = 0, translate = [-0.23, 0, 0] }] }])");
  };
  for (const char* fill : {"at-once", "subdivision", "medians"}) {
    const std::vector<Vec3> x = band(fmt::format("fill = '{}'", fill));
    const Thread thread(x[0], x[40], 1);
    for (int v = 0; v <= 40; ++v)
      EXPECT_LT(norm(x[v] - thread.along(v / 40.0).point), 0.02 * 0.283) << fill;
  }
  const std::vector<Vec3> x = band("elasticity = 0.02");
  EXPECT_LT(x[20].z, band("")[20].z - 0.005);
  for (int v = 1; v < 40; ++v)
    EXPECT_GT(dot(normalized(x[v + 1] - x[v]), normalized(x[v] - x[v - 1])), std::cos(radians(12)));
}

TEST(Catenary, ClothBeyondItsPinsHangsStraightDown) {
  const std::vector<Vec3> x =
      shape_at(0,
               "integrator = { type = 'catenary', elasticity = 0 }\n[[cloth]]\ngrid = { size = [1, "
               "1], vertices = [3, 3] }\npin = [{ vertices = [0, 1, 2] }]");
  EXPECT_LT(norm(x[7] - Vec3{0, -0.5, -1}), 1e-6);
}

TEST(Catenary, KeysAreMetAndFramesComeInAnyOrder) {
  std::string last = sheet("", 5);
  for (std::size_t at = 0; (at = last.find("{ time = 0, ")) != std::string::npos;)
    last.erase(at, last.find("{ time = 1", at) - at);
  const std::vector<Vec3> first = shape_at(0, sheet("", 5)), second = shape_at(1, last);
  for (const auto& [between, share] :
       {std::pair<std::string, double>{"linear", 0.25}, {"eased", 0.15625}}) {
    const std::string scene = sheet("between = '" + between + "'", 5);
    EXPECT_EQ(shape_at(1, scene), second);
    EXPECT_LT(norm(shape_at(0.25, scene)[12] - first[12] - share * (second[12] - first[12])),
              1e-12);
  }
  const std::string moving = sheet("wave = [{ speed = [[0, 0], [1, 2]] }]", 5);
  const auto simulation = simulate(Comm::world(), moving, {"time.step=0.125", "time.frame_rate=8"});
  take_steps(*simulation, 4);
  EXPECT_EQ(positions(*simulation), shape_at(0.5, moving));
}

TEST(Catenary, LayersAddUpAndWavesTravel) {
  // Flat and taut, so that a wave is a height.
  const auto with = [](const std::string& layers, double time) {
    return shape_at(time, "[integrator]\ntype = 'catenary'\nelasticity = 0\n" + layers +
                              "\n[[cloth]]\ngrid = { size = [1, 1], vertices = [9, 9] }\npin = [{ "
                              "vertices = [0, 8, 72, 80] }]");
  };
  const std::string sway = "sway = [{ direction = [0, 1, 0] }]\n",
                    wave = "wave = [{ frequency = 1.3 }]",
                    even = "wave = [{ frequency = 1.3, attenuation = 0 }]";
  const std::vector<Vec3> still = with("", 0.5), swayed = with(sway, 0.5), waved = with(wave, 0.5),
                          both = with(sway + wave, 0.5), now = with(even, 0.5),
                          later = with(even, 0.75);
  EXPECT_NEAR(swayed[40].y, 0.1, 1e-12);
  EXPECT_EQ(now[0], still[0]);
  for (int v = 0; v < 81; ++v) EXPECT_LT(norm(both[v] + still[v] - swayed[v] - waved[v]), 1e-12);
  // At 0.5 m/s it goes one cell in a quarter of a second.
  for (int v = 36; v < 44; ++v) EXPECT_NEAR(later[v + 1].z, now[v].z, 1e-9);
  EXPECT_NEAR(waved[40].z / now[40].z, 1, 1e-6);
  EXPECT_NEAR(waved[10].z / now[10].z, 0.25, 1e-6);
  EXPECT_EQ(with("sway = [{ start = 0.6 }, { stop = 0.4 }]", 0.5), still);
}

TEST(Catenary, ARopeIsOneThread) {
  const auto simulation = simulate(Comm::world(), R"(integrator = "catenary"
    [[hair]]
    style = { curves = [[[0, 0, 0], [1.2, 0, 0]]], segments = 10 }
    rooted = false
    pin = [{ vertices = [0] }, { vertices = [10], motion.keys = [{ time = 0, translate = [-0.2, 0, 0] }] }])");
  EXPECT_LT(norm(positions(*simulation)[5] - Vec3{0.5, 0, -0.292344}), 1e-6);
}

}  // namespace
}  // namespace weft
