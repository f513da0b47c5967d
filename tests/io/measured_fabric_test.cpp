#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "io/typed_table.hpp"
#include "tests/support/derivatives.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(TypedTable, ReadsFilesAsPeopleSaveThem) {
  for (const char* text :
       {"a,b\n1.5,2\n3,4\n", "\uFEFFA,B\r\n1.5,2\r\n\r\n3,4\r\n,\r\n",
        "Test 7, by the lab\n\n\"a (m)\";\"b\"\n1,5;2\n3;4",
        "b\tnote\ta\n2\tfirst one\t1.5\n4\t\t3\n", "# a b\n1.5e0  2\n  +3 4 # last\n",
        "1.5, 2\r3, 4\r", "a,b\n[m],N/m\n1.5,2\n3,4", "sep=;\na;b\n1.5;2\n3;4\n"}) {
    const TypedTable table(scratch_file("typed.csv", text), {"a", "b"});
    EXPECT_THAT(table.find("a")->values, testing::ElementsAre(1.5, 3)) << text;
    EXPECT_THAT(table.find("b")->values, testing::ElementsAre(2, 4)) << text;
  }
}

TEST(TypedTable, NamesWhatIsAmbiguous) {
  for (const auto& [text, message] : std::vector<std::array<std::string, 2>>{
           {"a,b\n1,5,2\n", "typed.csv:2: this has 3 cells"},
           {"a,b,a\n1,2,3", "two columns 'a'"},
           {"1,2,3", "no names"},
           {"a,b\n", "no rows"},
           {"a,b\n1,2\n#DIV/0!,3", "typed.csv:3: found '#div/0!'"},
           {"a,b\n1,nan", "found 'nan'"}})
    EXPECT_THAT([&] { TypedTable(scratch_file("typed.csv", text), {"a", "b"}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
}

std::unique_ptr<Simulation> patch_of(const std::string& fabric) {
  return simulate(Comm::self(),
                  "[[cloth]]\nrevolve = { from = [0.3, 0], to = [0.2, 0.3], vertices = [7, 4] "
                  "}\ngrain = 25\nfabric = " +
                      fabric);
}

std::string with_curves(const std::string& text) {
  return fmt::format("{{ gsm = 150, tension = '{}' }}", scratch_file("curves.csv", text).string());
}

TEST(MeasuredFabrics, CurvesTakeTheirUnitsFromTheHeader) {
  const auto simulation = patch_of(with_curves(
      "Strain (%);Warp [N/cm];Weft (N/m);Bias\n0;0;0;0\n1;1;50;2\n5;9;400;15\n20;;;100\n"));
  const TensionCurves& curves = *simulation->model().scene.cloths[0].fabric.tension;
  EXPECT_NEAR(curves.warp.at(0.03).slope, 500, 1e-9);
  EXPECT_NEAR(curves.weft.strain_under(225), 0.03, 1e-12);
  EXPECT_NEAR(curves.warp.at(0.05).value, 0.5 + 20, 1e-9);

  const auto energy = make_plugin<Membrane>("orthotropic")->energy(simulation->model(), 0);
  jiggle(*simulation, 0.005, 1);
  EXPECT_LT(
      Differentiator(simulation->model(), *energy).gradient_error(simulation->state().x, 1e-8),
      1e-6);
}

TEST(MeasuredFabrics, BadCurvesAreNamed) {
  for (const auto& [text, message] : std::vector<std::array<std::string, 2>>{
           {"strain,warp\n0.01,10\n0.02,9", "curves.csv:3: under 'warp'"},
           {"strain,warp\n5,10", "strain (%)"},
           {"strain,warp (lbf)\n0.1,10", "is in 'lbf'"},
           {"strain,warp,weft\n0.1,10,5", "add a curve for the bias"},
           {"strain,warp,weft,bias\n0.1,10,10,100", "less than its threads"}})
    EXPECT_THAT([&] { patch_of(with_curves(text)); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
}

TEST(MeasuredFabrics, FastValuesGiveTheirOwnExtensionsAndBendingLength) {
  const auto simulation = patch_of(
      "{ fast = { w = 200, t2 = 0.6, e5 = [0.2, 0.4], e100 = [2, 4], eb5 = 3, c = [18, 15] } }");
  const Fabric& fabric = simulation->model().scene.cloths[0].fabric;
  EXPECT_NEAR(fabric.tension->weft.strain_under(98.0665), 0.04, 1e-12);
  EXPECT_NEAR(fabric.tension->shear.at(0.01).curvature, 41, 1e-9);
  EXPECT_NEAR(std::cbrt(fabric.bending_stiffness() / (0.2 * Fabric::standard_gravity)), 0.018,
              1e-9);
}

TEST(MeasuredFabrics, FrictionInBendingHasTheGradientOfItsEnergyAndKeepsAFold) {
  for (const auto& [name, entry] : plugins().at("bending")) {
    const auto simulation = simulate(Comm::self(), R"([[cloth]]
revolve = { from = [0.3, 0], to = [0.2, 0.3], vertices = [7, 4] }
fabric = { gsm = 150, bending_length = 0.02, bending_friction = 2e-5, friction_curvature = 0.5 })",
                                     {"cloth.0.bending=" + name});
    State& state = simulation->state();
    const auto energy = make_plugin<Bending>(name)->energy(simulation->model(), 0);
    const VertexField rest = state.x;
    energy->begin_step({state, 0.01, 100, {{1, rest}}});
    jiggle(*simulation, 0.02, 1);
    energy->end_step(state);
    energy->begin_step({state, 0.02, 100, {{1, rest}}});
    Differentiator derivatives(simulation->model(), *energy);
    const VertexField held = derivatives.linearize(rest).gradient;
    EXPECT_GT(inner(held, held), 1e-12) << name;
    jiggle(*simulation, 0.01, 2);
    EXPECT_LT(derivatives.gradient_error(state.x, 1e-7), 1e-6) << name;
  }
}

}  // namespace
}  // namespace weft
