#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "framework/model/rest_hinge.hpp"
#include "objects/cloth/stitch_energy.hpp"
#include "tests/support/derivatives.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// An OBJ file of flat panels, each with its own vertices and its own group.
struct Panels {
  std::string points, faces;
  int count = 0;

  /// `place` takes a point of the panel, which is also its texture coordinate, to where it is worn.
  void add(const std::string& name, Vec2 size, int nx, int ny,
           const std::function<Vec3(Vec2)>& place) {
    faces += "g " + name + "\n";
    for (int k = 0; k < nx * ny; ++k) {
      const int i = k % nx, j = k / nx, v = count + k + 1;
      const Vec2 flat{size.x * i / (nx - 1), size.y * j / (ny - 1)};
      const Vec3 worn = place(flat);
      points += fmt::format("v {} {} {}\nvt {} {}\n", worn.x, worn.y, worn.z, flat.x, flat.y);
      if (i + 1 < nx && j + 1 < ny)
        faces += fmt::format("f {0}/{0} {1}/{1} {2}/{2} {3}/{3}\n", v, v + 1, v + nx + 1, v + nx);
    }
    count += nx * ny;
  }
  std::string file(const std::string& name) const { return scratch_file(name, points + faces); }
};

/// A hanging panel of 5 by 3 vertices. Two of 4 by 3 are sewn to its lower edge, between its
/// vertices.
std::string three_layers(const std::string& rows =
                             "15,0,0,0\n16,1,2,.333333\n17,2,3,.666667\n18,4,,\n27,0,,\n28,1,2,."
                             "333333\n29,2,3,.666667\n30,4,4,0\n",
                         double gap = 0) {
  Panels panels;
  panels.add("top", {0.12, 0.06}, 5, 3, [](Vec2 p) { return Vec3{p.x, 0, p.y}; });
  for (const double side : {-1, 1})
    panels.add(side < 0 ? "front" : "back", {0.12, 0.06}, 4, 3,
               [&](Vec2 p) { return Vec3{p.x, 0.6 * side * (p.y + gap), -0.8 * (p.y + gap)}; });
  return fmt::format(
      "world.drag = 20\n[[cloth]]\nmesh = '{}'\nrest = 'texture'\nstitches = '{}'\npin = [{{ box = "
      "{{ min = [-1, -1, 0.05], max = [1, 1, 1] }} }}]\n",
      panels.file("layers.obj"), scratch_file("layers.csv", "vertex,a,b,share\n" + rows).string());
}

double widest_stitch(Simulation& simulation) {
  const std::vector<Vec3> x = positions(simulation);
  double widest = 0;
  for (const auto [vertex, a, b, share] : simulation.model().stitching.lasting)
    widest = std::max(widest, norm(x[vertex] - (1 - share) * x[a] - share * x[b]));
  return widest;
}

TEST(Stitches, HoldThreeLayersUnderLoadOnAnyRefinement) {
  for (const int refine : {0, 1}) {
    const auto simulation = simulate(
        Comm::world(),
        three_layers() + "load = [{ group = 'Front', force = [0, 0, -0.05], ramp = 0.05 }]",
        {fmt::format("cloth.0.refine={}", refine)});
    const StepReport report = take_steps(*simulation, 25);
    EXPECT_EQ(simulation->model().stitching.lasting.size(), refine == 0 ? 8 : 14);
    EXPECT_LT(widest_stitch(*simulation), 7e-4);
    EXPECT_NEAR(report.pin_forces[0].z /
                    (0.05 * (refine == 0 ? 12 : 35) + 3 * 0.0072 * 472.6 * 0.318e-3 * 9.81),
                1, 0.02);
  }
}

TEST(Stitches, ThatStartOpenAreDrawnShut) {
  const auto simulation =
      simulate(Comm::world(), three_layers("15,0,,\n18,4,,\n27,0,,\n30,4,,\n", 0.05),
               {"world.gravity=[0,0,0]", "time.step=0.04"});
  EXPECT_NEAR(widest_stitch(*simulation), 0.05, 1e-12);
  take_steps(*simulation, 10);
  EXPECT_LT(widest_stitch(*simulation), 7e-4);
}

TEST(Stitches, DerivativesMatchDifferences) {
  const auto simulation = simulate(Comm::self(), three_layers());
  const auto energy = stitch_energy(simulation->model());
  jiggle(*simulation, 0.003, 1);
  Differentiator derivatives(simulation->model(), *energy);
  EXPECT_LT(derivatives.gradient_error(simulation->state().x, 1e-7), 1e-6);
  EXPECT_LT(derivatives.hessian_error(simulation->state().x, 1e-7), 1e-6);
}

TEST(Stitches, AReproducibleRunHasTheSameBitsOnAnyRanks) {
  const auto alone = simulate(Comm::self(), three_layers(), {"parallel.reproducible=true"}),
             together = simulate(Comm::world(), three_layers(),
                                 {"parallel.reproducible=true", "parallel.rebalance_every=3"});
  take_steps(*alone, 8);
  take_steps(*together, 8);
  EXPECT_EQ(largest_distance(positions(*alone), positions(*together)), 0);
}

TEST(Stitches, ATriangleThatIsSewnShutHasNoHinges) {
  const auto simulation = simulate(Comm::self(), three_layers("20,21,,\n", 0.002));
  const Model& model = simulation->model();
  int shut = 0;
  for (const Triangle& t : model.mesh.triangles) {
    const auto has = [&](VertexId id) {
      return std::ranges::count(t.vertices, id,
                                [&](LocalIndex v) { return model.mesh.vertices[v].id; });
    };
    const bool is_shut = has(20) + has(21) == 2;
    shut += is_shut ? 1 : 0;
    if (is_shut || has(20) + has(21) == 0) {
      EXPECT_EQ(rest_hinge(model, t, 0) || rest_hinge(model, t, 1) || rest_hinge(model, t, 2),
                !is_shut);
    }
  }
  EXPECT_EQ(shut, 2);
}

TEST(Stitches, ABadRowIsNamed) {
  for (const auto& [rows, message] : std::vector<std::array<std::string, 2>>{
           {"15,0,,\n\n16,39,,", "layers.csv:4: there is no vertex 39"},
           {"15,0,1,1.5", "layers.csv:2: give a share from 0 to 1"},
           {"15,15,,", "sewn to itself"},
           {"15.5,0,,", "whole numbers"},
           {"15,x,,", "layers.csv:2: found 'x' under 'a'"}})
    EXPECT_THAT([&] { simulate(Comm::world(), three_layers(rows)); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
}

/// A sheet of 0.1 m that is worn bent, and stretched along its length by a factor.
std::string worn_sheet(double stretch, const std::string& name) {
  Panels panels;
  panels.add("sheet", {0.1, 0.05}, 9, 4, [&](Vec2 p) {
    return Vec3{0.2 * std::sin(5 * stretch * p.x), p.y, 0.2 * std::cos(5 * stretch * p.x)};
  });
  return panels.file(name);
}

TEST(RestShapes, AGarmentPastItsStrainLimitRelaxesToItsPanel) {
  Panels flat;
  flat.add("sheet", {0.1, 0.05}, 9, 4, [](Vec2 p) { return Vec3{p.x, p.y, 0}; });
  for (const std::string& rest : {std::string("texture"), flat.file("flat.obj")}) {
    const auto simulation = simulate(
        Comm::world(), fmt::format("world = {{ gravity = [0, 0, 0], drag = 30 }}\n[[cloth]]\nmesh "
                                   "= '{}'\nrest = '{}'\nfabric = 'denim'",
                                   worn_sheet(1.3, "worn.obj"), rest));
    take_steps(*simulation, 30);
    const std::vector<Vec3> x = positions(*simulation);
    EXPECT_NEAR(norm(x[8] - x[0]), 0.1, 2e-4);
  }
}

TEST(RestShapes, TheGrainGoesByThePanel) {
  const auto length_under_load = [](const char* grain) {
    Panels panels;
    panels.add("sheet", {0.1, 0.05}, 3, 2, [](Vec2 p) { return Vec3{p.y, 0, -p.x}; });
    const auto simulation = simulate(Comm::world(),
                                     fmt::format(R"(world.gravity = [0, 0, 0]
integrator = {{ scheme = "static", tolerance = 1e-6 }}
[[cloth]]
mesh = '{}'
rest = "texture"
fabric = {{ gsm = 100, thickness = 1e-3, young = 1e6, young_weft = 2e5, poisson = 0 }}
pin = [{{ vertices = [0, 3] }}]
load = [{{ vertices = [2, 5], line_force = [0, 0, -10] }}])",
                                                 panels.file("grain.obj")),
                                     {grain});
    take_steps(*simulation, 1);
    return -positions(*simulation)[2].z;
  };
  EXPECT_NEAR(length_under_load("cloth.0.grain=0"), 0.101, 1e-6);
  EXPECT_NEAR(length_under_load("cloth.0.grain=90"), 0.105, 1e-6);
}

TEST(RestShapes, OneThatDoesNotFitIsNamed) {
  const std::string square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
  const std::string good = scratch_file("good.obj", square + "f 1 2 3\nf 1 3 4\n");
  for (const auto& [mesh, rest, message] : std::vector<std::array<std::string, 3>>{
           {square + "f 1 2 3\nf 1 3 4\n", "texture", "no texture coordinates"},
           {square + "vt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3\nf 1/1 3/3 4/3\n", "texture",
            "triangle 1, of the vertices 0, 2 and 3"},
           {square + "vt 0 0\nvt .1 0\nvt .1 .1\nf 1/1 2/2 3/3\n", "texture", "rest_scale"},
           {square + "f 1 2 3\n", good, "good.obj: this has 2 triangles, and the cloth has 1"},
           {square + "f 1 2 4\nf 2 3 4\n", good, "good.obj: triangles 0 and 1"}}) {
    const std::string scene = fmt::format("[[cloth]]\nmesh = '{}'\nrest = '{}'",
                                          scratch_file("bad.obj", mesh).string(), rest);
    EXPECT_THAT([&] { simulate(Comm::world(), scene); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }
}

TEST(EdgesOfManyTriangles, TheFlattestPairBendsAndTheOthersHinge) {
  // A clamped strip, with a fin that stands on its third row of vertices.
  std::string text;
  for (int i = 0; i < 5; ++i) text += fmt::format("v {0} 0 0\nv {0} .02 0\n", 0.01 * i);
  text += "v .03 0 -.01\nv .03 .02 -.01\nf 5 11 12 6\n";
  for (int v = 1; v < 9; v += 2) text += fmt::format("f {} {} {} {}\n", v, v + 2, v + 3, v + 1);
  for (const std::string bending : {"relaxed", "averaged", "midedge", "hinge"}) {
    const auto simulation = simulate(
        Comm::world(),
        fmt::format("world.drag = 30\n[[cloth]]\nmesh = '{}'\nbending = '{}'\nfabric = {{ gsm = "
                    "100, bending_length = 0.2 }}\npin = [{{ vertices = [0, 1, 2, 3] }}]",
                    scratch_file("fin.obj", text).string(), bending));
    take_steps(*simulation, 30);
    const std::vector<Vec3> x = positions(*simulation);
    EXPECT_NEAR(x[8].z, 0, 1e-4) << bending;
    EXPECT_NEAR(x[10].x, 0.02, 5e-4) << bending;
  }
}

}  // namespace
}  // namespace weft
