#include <fmt/format.h>
#include <gtest/gtest.h>

#include "framework/interfaces/coloured_form.hpp"
#include "framework/interfaces/projection.hpp"
#include "framework/model/rest_hinge.hpp"
#include "tests/support/derivatives.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// A curved, irregular cap with a three-valent vertex, mixed winding and a pinned triangle.
std::string cap_scene() {
  const auto file = scratch_file("cap.obj",
                                 "v 0 0 .5\nv 1 0 .2\nv -.5 .9 .1\nv -.4 -.8 .2\nv .9 1.2 -.3\nv "
                                 "-1.4 0 -.4\nv .8 -1.1 0\nv 1.9 .7 -.5\n"
                                 "f 1 2 3\nf 1 4 3\nf 1 4 2\nf 2 5 3\nf 3 6 4\nf 4 2 7\nf 2 8 5\n");
  return fmt::format(
      "[[cloth]]\nmesh = '{}'\npin = [{{ vertices = [1, 4, 7] }}]\ngrain = 25\n"
      "fabric = {{ preset = 'cotton', young_weft = 3e5, shear = 4e4, damping = 0.02 }}",
      file.string());
}

std::unique_ptr<Energy> energy_of(const std::string& name, const Model& model) {
  if (plugins().at("membrane").contains(name)) return make_plugin<Membrane>(name)->energy(model, 0);
  return make_plugin<Bending>(name)->energy(model, 0);
}

class Materials : public testing::TestWithParam<std::string> {
 protected:
  std::unique_ptr<Simulation> simulation =
      simulate(Comm::self(), cap_scene(),
               {GetParam() == "midedge" ? "cloth.0.bending=midedge" : "cloth.0.bending=hinge"});
  VertexField& x = simulation->state().x;
  std::unique_ptr<Energy> energy = energy_of(GetParam(), simulation->model());
  Differentiator derivatives{simulation->model(), *energy};
};

TEST_P(Materials, GradientMatchesDifferences) {
  jiggle(*simulation, 0.2, 1);
  EXPECT_LT(derivatives.gradient_error(x, 1e-6), 1e-7);
}

TEST_P(Materials, HessianIsExactAtRest) {
  if (GetParam() == "tension-field") GTEST_SKIP() << "its stiffness jumps at rest";
  EXPECT_LT(derivatives.hessian_error(x, 1e-6), 1e-7);
}

TEST_P(Materials, ACurvedRestShapeHasNoEnergyInAnyPose) {
  const Transform pose{rotation(normalized({1, 2, 3}), 2.5), {3, -1, 2}};
  const auto place = [&](const VertexField& from) {
    for (std::size_t v = 0; v < x.size(); ++v)
      x[v] = simulation->model().mesh.vertices[v].is_extra() ? from[v] : pose(from[v]);
  };
  const VertexField rest = x;
  jiggle(*simulation, 0.2, 2);
  const double strained = energy->value(x);
  place(x);
  EXPECT_NEAR(energy->value(x) / strained, 1, 1e-11);
  place(rest);
  EXPECT_LT(energy->value(x), 1e-24 * strained);
}

TEST_P(Materials, ProjectedHessianHasNoNegativeCurvatureWhenCrushed) {
  jiggle(*simulation, 0.3, 3);
  for (Vec3& p : x) p = {0.1 * p.x, 0.2 * p.y, 0.05 * p.z};
  derivatives.linearize(x, 0);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const VertexField d = derivatives.direction(seed);
    ASSERT_GE(inner(d, derivatives.product(d)), 0);
  }
}

TEST_P(Materials, ConstraintsGiveTheSameForces) {
  jiggle(*simulation, 0.1, 6);
  VertexField left = Differentiator(simulation->model(), *energy).linearize(x).gradient;
  const double size = std::sqrt(inner(left, left));
  // Vertices that cannot move relieve none of the stress.
  const std::vector<double> mobilities(x.size());
  Projection projection(1, mobilities, left);
  if (auto* const batched = dynamic_cast<BatchedConstraints*>(energy.get())) {
    batched->project(x, projection);
  } else {
    std::vector<Constraint> constraints;
    dynamic_cast<ConstraintForm&>(*energy).list_constraints(x, constraints);
    for (const Constraint& constraint : constraints) projection.project(constraint);
  }
  for (int v = 0; v < 8; ++v) EXPECT_LT(norm(left[v]), 1e-12 * size) << v;
}

INSTANTIATE_TEST_SUITE_P(All, Materials,
                         testing::Values("isotropic", "orthotropic", "variable-modulus",
                                         "tension-field", "averaged", "hinge", "midedge"));

TEST(Membranes, UnprojectedHessiansAreExactUnderStrain) {
  const auto simulation = simulate(Comm::self(), cap_scene());
  jiggle(*simulation, 0.3, 4);
  for (const char* name : {"isotropic", "orthotropic", "variable-modulus", "tension-field"}) {
    const auto energy = energy_of(name, simulation->model());
    EXPECT_LT(
        Differentiator(simulation->model(), *energy).hessian_error(simulation->state().x, 1e-6),
        1e-7)
        << name;
  }
}

TEST(Membranes, GiveTheSameDerivativesColourByColour) {
  const auto plain = simulate(Comm::self(), cap_scene()),
             coloured = simulate(Comm::self(), cap_scene(),
                                 {"integrator=vbd", "cloth.0.bending=averaged"});
  const Model& model = coloured->model();
  ASSERT_GE(model.colouring.count, 3);
  jiggle(*plain, 0.3, 4);
  VertexField x = plain->state().x;
  x.resize(model.vertex_count());
  for (const char* name : {"isotropic", "orthotropic", "tension-field"}) {
    const auto prepared = [&](const Model& of) {
      std::pair made{energy_of(name, of), Linearization({of.owned_count(), 0, true})};
      made.first->locate(made.second);
      made.second.clear({}, Wanted::diagonal);
      return made;
    };
    auto [energy, whole] = prepared(plain->model());
    energy->linearize(plain->state().x, whole);
    auto [by_colour, part] = prepared(model);
    for (int colour = 0; colour < model.colouring.count; ++colour) {
      part.clear({}, Wanted::diagonal);
      dynamic_cast<ColouredForm&>(*by_colour).linearize_colour(colour, x, part);
      for (LocalIndex v = 0, row = 0; v < model.owned_count(); ++v) {
        if (model.colouring.colours[v] != colour) continue;
        const Mat3& block = whole.elastic.diagonal(v);
        const double size = block[0].x + block[1].y + block[2].z;
        EXPECT_LE(norm(part.gradient[row] - whole.gradient[v]), 1e-11 * size) << name;
        for (int k = 0; k < 3; ++k)
          EXPECT_LE(norm(part.elastic.diagonal(row)[k] - block[k]), 1e-11 * size) << name;
        ++row;
      }
    }
  }
}

TEST(TensionField, IsSlackOrWrinkledOrTautUntilItsFoldsArePacked) {
  const auto simulation =
      simulate(Comm::self(),
               "[[cloth]]\ngrid = { size = [1, 1], vertices = [4, 5] }\n"
               "fabric = { density = 400, thickness = 5e-4, young = 1e6, poisson = 0.3 }");
  const auto density = [&](const char* name, double along, double across) {
    VertexField x = simulation->state().x;
    for (Vec3& p : x) p = {(1 + along) * p.x, (1 + across) * p.y, 0};
    return energy_of(name, simulation->model())->value(x);
  };
  EXPECT_EQ(density("tension-field", -0.1, -0.4), 0);
  EXPECT_NEAR(density("tension-field", 0.02, -0.4), 500 * 0.02 * 0.02 / 2, 1e-12);
  EXPECT_NEAR(density("tension-field", 0.02, -0.005), density("isotropic", 0.02, -0.005), 1e-12);
  EXPECT_GT(density("tension-field", 0, -0.7), 0.1);
}

TEST(Averaged, BendsByTheWarpsStiffnessOrTheWeftsAsTheGrainTurns) {
  for (const auto& [grain, length] : {std::pair{0, 0.03}, {90, 0.02}}) {
    const auto simulation = simulate(
        Comm::self(),
        "[[cloth]]\ngrid = { size = [1, 0.1], vertices = [201, 21] }\n"
        "fabric = { gsm = 100, poisson = 0, bending_length = 0.03, bending_length_weft = 0.02 }",
        {fmt::format("cloth.0.grain={}", grain)});
    VertexField x = simulation->state().x;
    for (Vec3& p : x) p = {std::sin(p.x), p.y, std::cos(p.x)};
    EXPECT_NEAR(energy_of("averaged", simulation->model())->value(x) /
                    (0.1 * 0.1 * 9.81 * std::pow(length, 3) / 2),
                1, 0.01);
  }
}

TEST(Averaged, ALimpSheetsRoughHessianIsOverHalfTheTrueOneAndLeavesItsForces) {
  const auto simulation =
      simulate(Comm::self(), "[[cloth]]\ngrid = { size = [0.1, 0.13], vertices = [8, 7] }");
  const Model& model = simulation->model();
  const auto exact = energy_of("averaged", model), rough = energy_of("averaged", model);
  Differentiator of_exact(model, *exact), of_rough(model, *rough, 0.01);
  EXPECT_GT(of_rough.linearize(simulation->state().x).scalars.columns().size(), 0U);
  of_exact.linearize(simulation->state().x);
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    VertexField lift = of_exact.direction(seed);
    for (std::size_t v = 0; v < lift.size(); ++v) {
      const Vec3& p = simulation->state().x[v];
      lift[v] = {0, 0,
                 seed < 3 ? p.x * p.x + (static_cast<double>(seed) - 1) * p.y * p.y : lift[v].z};
    }
    const double ratio = inner(lift, of_rough.product(lift)) / inner(lift, of_exact.product(lift));
    EXPECT_TRUE(ratio > 0.5 && ratio < 4) << seed << ": " << ratio;
  }
  jiggle(*simulation, 0.003, 1);
  EXPECT_EQ(of_rough.linearize(simulation->state().x).gradient,
            of_exact.linearize(simulation->state().x).gradient);
}

/// A square of 25 by 25 vertices. In a step of 0.01 s, its bending outweighs inertia over 6 mm.
std::unique_ptr<Simulation> limp_square(double spacing) {
  return simulate(Comm::self(),
                  fmt::format("[[cloth]]\ngrid = {{ size = [{0}, {0}], vertices = [25, 25] }}\n"
                              "fabric = {{ density = 472.6, thickness = 0.318e-3, young = 0.8e6, "
                              "poisson = 0.243 }}",
                              24 * spacing));
}

TEST(Averaged, SplitHingesCoupleOnlyNeighboursAndStayNearTheTrueStiffnessOfEveryWave) {
  const double step = 0.01;
  for (const auto& [spacing, most] : {std::pair{0.015, 1.5}, {0.008, 2.0}, {0.004, 5.5}}) {
    const auto simulation = limp_square(spacing);
    const Model& model = simulation->model();
    const VertexField& x = simulation->state().x;
    const auto exact = energy_of("averaged", model), split = energy_of("averaged", model);
    Differentiator of_exact(model, *exact), of_split(model, *split, step, true);
    const Linearization& system = of_split.linearize(x);
    for (const Triangle& triangle : model.mesh.triangles) {
      const LocalIndex tip = triangle.vertices[2], across = vertex_across(model.mesh, triangle, 0);
      if (across == no_index) continue;
      EXPECT_EQ(system.scalars.slot(std::min(tip, across), std::max(tip, across)),
                system.scalars.spare_slot());
    }
    of_exact.linearize(x);
    for (int waves = 0; waves < 13 * 13; ++waves) {
      const double unit = std::numbers::pi / (12 * spacing);
      const std::div_t counts = std::div(waves, 13);
      VertexField lift(x.size());
      double inertia = 0;
      for (std::size_t v = 0; v < x.size(); ++v) {
        lift[v].z = std::cos(unit * (counts.quot * x[v].x + counts.rem * x[v].y));
        inertia += model.mass[v] * lift[v].z * lift[v].z / (step * step);
      }
      const double ratio = (inertia + inner(lift, of_split.product(lift))) /
                           (inertia + inner(lift, of_exact.product(lift)));
      EXPECT_TRUE(ratio > 0.5 && ratio < most) << spacing << ", " << waves << ": " << ratio;
    }
    jiggle(*simulation, spacing / 5, 1);
    EXPECT_EQ(of_split.linearize(x).gradient, of_exact.linearize(x).gradient);
  }
}

TEST(Averaged, HingesStayWholeOnAMeshThatIsFineAgainstItsBending) {
  const auto simulation = limp_square(0.002);
  const Model& model = simulation->model();
  const auto whole = energy_of("averaged", model), soft = energy_of("averaged", model);
  Differentiator of_whole(model, *whole, 0.01), of_soft(model, *soft, 0.01, true);
  of_whole.linearize(simulation->state().x);
  of_soft.linearize(simulation->state().x);
  EXPECT_EQ(of_soft.product(of_soft.direction(1)), of_whole.product(of_soft.direction(1)));
}

TEST(Isotropic, StoresHookesEnergyInUniaxialStressAndKeepsResistingCompression) {
  const auto simulation =
      simulate(Comm::self(), "[[cloth]]\ngrid = { size = [2, 3], vertices = [4, 5] }");
  const auto energy = energy_of("isotropic", simulation->model());
  for (const double strain : {0.05, -0.9}) {
    VertexField x = simulation->state().x;
    for (Vec3& p : x) p = {(1 + strain) * p.x, (1 - 0.243 * strain) * p.y, 0};
    EXPECT_NEAR(energy->value(x) / (6 * 0.821e6 * 0.318e-3 * strain * strain / 2), 1, 1e-10);
  }
}

TEST(VariableModulus, AStripCarriesTheStressOfBothModuliAndContractsByPoisson) {
  const auto simulation =
      simulate(Comm::self(),
               "[[cloth]]\ngrid = { size = [1, 1], vertices = [4, 5] }\n"
               "fabric = { density = 400, thickness = 5e-4, young = 1e6, poisson = 0.3 }");
  const auto energy = energy_of("variable-modulus", simulation->model());
  const auto density = [&](double along, double across) {
    VertexField x = simulation->state().x;
    for (Vec3& p : x) p = {(1 + along) * p.x, (1 + across) * p.y, 0};
    return energy->value(x) / 5e-4;
  };
  constexpr double h = 1e-6;
  for (const auto& [strain, stress] : {std::pair{0.005, 250}, {0.05, 40500}, {-0.02, -1000}}) {
    EXPECT_NEAR((density(strain + h, -0.3 * strain) - density(strain - h, -0.3 * strain)) / (2 * h),
                stress, 0.01);
    EXPECT_NEAR((density(strain, h - 0.3 * strain) - density(strain, -h - 0.3 * strain)) / (2 * h),
                0, 0.01);
  }
}

TEST(Hinge, AnEquilateralMeshStoresAPlatesEnergyOnACylinderInAnyDirection) {
  constexpr int n = 121;
  const double edge = 0.01, height = edge * std::sqrt(0.75), radius = 0.25;
  std::string text;
  for (int v = 0; v < n * n; ++v) {
    const int row = v / n;
    text += fmt::format("v {} {} 0\n", edge * (v % n + row / 2.0), height * row);
    if (v % n > 0 && row > 0)
      text += fmt::format("f {0} {1} {2}\nf {1} {3} {2}\n", v - n, v - n + 1, v, v + 1);
  }
  const auto simulation =
      simulate(Comm::self(),
               fmt::format("[[cloth]]\nmesh = '{}'", scratch_file("lattice.obj", text).string()));
  const auto energy = energy_of("hinge", simulation->model());
  const double area = edge * height * (n - 1) * (n - 1),
               rigidity = simulation->model().fabric_of(0).bending_stiffness();
  for (const double angle : {0.0, 0.3, 0.9}) {
    VertexField x = simulation->state().x;
    for (Vec3& p : x) {
      p = rotation({0, 0, 1}, angle) * p;
      p = {radius * std::sin(p.x / radius), p.y, radius * std::cos(p.x / radius)};
    }
    EXPECT_NEAR(energy->value(x) / (area * rigidity / (2 * radius * radius)), 1, 0.02) << angle;
  }
}

TEST(Averaged, StoresAPlatesEnergyOnACylinder) {
  const auto simulation = simulate(Comm::self(),
                                   "[[cloth]]\ngrid = { size = [1, 0.1], vertices = [201, 21] "
                                   "}\nfabric = { preset = 'cotton', poisson = 0 }");
  const double radius = 0.5, rigidity = simulation->model().fabric_of(0).bending_stiffness();
  VertexField x = simulation->state().x;
  for (Vec3& p : x) p = {radius * std::sin(p.x / radius), p.y, radius * std::cos(p.x / radius)};
  EXPECT_NEAR(energy_of("averaged", simulation->model())->value(x) /
                  (0.1 * rigidity / (2 * radius * radius)),
              1, 0.01);
}

}  // namespace
}  // namespace weft
