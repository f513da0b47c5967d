#include <gtest/gtest.h>

#include <numbers>

#include "analysis/compare/summary.hpp"
#include "analysis/wrinkle/convergence.hpp"
#include "framework/geometry/shapes.hpp"
#include "framework/geometry/transform.hpp"
#include "tests/support/guides.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

constexpr double pi = std::numbers::pi;

SeriesFrame frame_of(int count, const Deform& deform, bool with_rest = true) {
  const Mesh rest = sheet_mesh(1, 1, count, count);
  return {0, deformed(rest, deform), {}, {}, {}, {}, with_rest ? rest.points : std::vector<Vec3>{}};
}

Measures measure(const SeriesFrame& frame, const SeriesFrame& reference) {
  const Specimen specimen(frame, 0.4);
  Measures measures = measure_alone(specimen);
  measure_against(specimen, Specimen(reference, 0.4), measures);
  return measures;
}

Vec3 flat(const Vec3& p) { return p; }

Deform wave(double length, double amplitude, double degrees) {
  return [=](const Vec3& p) {
    return p + Vec3{0, 0,
                    amplitude *
                        std::sin(2 * pi / length * (rotation({0, 0, 1}, radians(degrees)) * p).x)};
  };
}

Deform rolled(double radius) {
  return [=](const Vec3& p) {
    return Vec3{radius * std::sin(p.x / radius), p.y, radius * std::cos(p.x / radius)};
  };
}

TEST(Compare, TheLeadingErrorsRankWavesAsTheEyeDoesAndTheOthersDoNot) {
  const Deform right = wave(0.2, 0.01, 0);
  const auto against_right = [&](const Deform& deform) {
    return measure(frame_of(81, deform), frame_of(81, right));
  };
  Random random(5);
  const Measures same = against_right(right), none = against_right(flat),
                 shifted = against_right(
                     [&](const Vec3& p) { return Vec3{p.x, p.y, right(p + Vec3{0.1, 0, 0}).z}; }),
                 halved = against_right(wave(0.2, 0.005, 0)),
                 doubled = against_right(wave(0.1, 0.01, 0)),
                 noisy = against_right(
                     [&](const Vec3& p) { return p + Vec3{0, 0, 0.01 * random.number()}; });
  for (const auto error : {&Measures::spectrum_error, &Measures::curvature_distance}) {
    EXPECT_LT(shifted.*error, 0.05 * none.*error);
    EXPECT_NEAR(halved.*error / none.*error, 0.5, 0.05);
    EXPECT_GT(doubled.*error, halved.*error);
    EXPECT_GT(noisy.*error, halved.*error);
  }
  for (const auto error :
       {&Measures::vertex_rms, &Measures::chamfer, &Measures::normal_map_degrees}) {
    EXPECT_LT(same.*error, 1e-6);
    EXPECT_GT(shifted.*error, 1.5 * none.*error);
  }
  // Edges keep their lengths in a wave that is upside down, so this shift is lucky for STED.
  EXPECT_LT(shifted.sted, 1e-9);
  EXPECT_GT(against_right([&](const Vec3& p) {
              return Vec3{p.x, p.y, right(p + Vec3{0.05, 0, 0}).z};
            }).sted,
            halved.sted);
}

TEST(Compare, CountsTheVerticesInsideClosedPartsOfABodyEvenWhereThoseOverlap) {
  const Mesh cloth = sheet_mesh(1, 1, 101, 101), floor = square_mesh({0, 0, 0.5}, {0, 0, 1}, 2);
  EXPECT_TRUE(std::isnan(share_inside(cloth, floor)));
  Mesh body = floor;
  for (const double radius : {0.3, 0.1}) append(body, capsule_mesh({}, {}, radius, 16));
  EXPECT_NEAR(share_inside(cloth, body), pi * 0.09, 0.01);
}

TEST(Compare, AnIntervalHoldsTheTrueMeanAndWidensWithTheReruns) {
  const Metric& metric = metrics().front();
  Random random(7);
  int held = 0;
  Contestant contestant;
  for (int trial = 0; trial < 200; ++trial) {
    contestant.measures.assign(30, {});
    double value = 0, sum = 0;
    for (Measures& frame : contestant.measures)
      sum += frame.*metric.member = value = 0.5 * value + random.number();
    held += std::abs(sum / 30) < interval_of(contestant, metric) ? 1 : 0;
  }
  EXPECT_NEAR(held, 188, 10);
  const double alone = interval_of(contestant, metric);
  contestant.against_reruns = {contestant.measures};
  EXPECT_EQ(interval_of(contestant, metric), alone);
  for (Measures& frame : contestant.against_reruns[0]) frame.*metric.member += 1;
  EXPECT_GT(interval_of(contestant, metric), alone + 1);
}

TEST(Converge, ALevelHasSettledIfItsChangeIsWithinTheNoiseOrTheTolerance) {
  const ConvergenceLevel coarser{1, 0, {0.05, 0.003, 40}, {0, 0, 0}};
  const auto unsettled_in = [&](const ConvergenceLevel& finer) {
    return unsettled(std::array{coarser, finer}, 2, 0.05);
  };
  EXPECT_TRUE(unsettled_in({2, 0, {0.049, 0.0031, 41}, {0, 0, 0}}).empty());
  EXPECT_TRUE(unsettled_in({2, 0, {0.04, 0.003, 40}, {0.01, 0, 0}}).empty());
  EXPECT_EQ(unsettled_in({2, 0, {0.04, 0.003, 50}, {0.001, 0, 1}}),
            (std::vector<std::string>{"wavelength", "curvature"}));
}

TEST(Converge, TwoLevelsOnEitherSideOfAPeakHaveNotSettled) {
  const auto unsettled_with = [](std::initializer_list<double> curvatures) {
    std::vector<ConvergenceLevel> levels;
    for (const double curvature : curvatures) levels.push_back({0, 0, {0.05, 0.003, curvature}});
    return unsettled(levels, 1, 0.05);
  };
  EXPECT_EQ(unsettled_with({30, 56, 56}), std::vector<std::string>{"curvature"});
  EXPECT_TRUE(unsettled_with({30, 56, 56, 55}).empty());
  EXPECT_TRUE(unsettled_with({50, 54, 55}).empty());
}

TEST(Compare, TheClosestPointIsThatOfAllTriangles) {
  Random random(2);
  const Mesh mesh =
      deformed(sheet_mesh(1, 1, 9, 9), [&](const Vec3& p) { return p + 0.2 * random.vec(); });
  const MeshSearch search(mesh);
  for (int k = 0; k < 50; ++k) {
    const Vec3 point = random.vec();
    double least = HUGE_VAL;
    for (const auto& corners : mesh.triangles)
      least = std::min(least, MeshSearch({mesh.points, {corners}, {}}).closest(point).distance);
    EXPECT_EQ(search.closest(point).distance, least);
    EXPECT_NEAR(norm(point_at(mesh, search.closest(point).place) - point), least, 1e-14);
  }
}

TEST(Compare, ParallelSheetsOfAnyResolutionAreTheirDistanceApart) {
  const Deform lifted = [](const Vec3& p) { return p + Vec3{0, 0, 0.01}; };
  const Measures measures = measure(frame_of(3, lifted), frame_of(14, flat));
  for (const double distance : {measures.vertex_rms, measures.chamfer, measures.hausdorff})
    EXPECT_NEAR(distance, 0.01, 1e-14);
  for (const double error : {measures.normal_degrees, measures.area_error, measures.strain_error,
                             measures.curvature_distance, measures.amplitude})
    EXPECT_NEAR(error, 0, 1e-12);
  EXPECT_TRUE(std::isnan(measures.wavelength));
  EXPECT_TRUE(std::isnan(measure(frame_of(3, lifted, false), frame_of(14, flat)).vertex_rms));
  EXPECT_NEAR(measure(frame_of(3, lifted, false), frame_of(3, flat, false)).vertex_rms, 0.01,
              1e-14);
}

TEST(Compare, ATiltedSheetHasItsAngleAndAStretchedOneItsStrain) {
  const Measures tilted =
      measure(frame_of(2, [](const Vec3& p) { return rotation({0, 1, 0}, radians(10)) * p; }),
              frame_of(5, flat));
  EXPECT_NEAR(tilted.normal_degrees, 10, 1e-9);
  EXPECT_NEAR(tilted.chamfer, std::sin(radians(10)) / 4, 2e-5);
  EXPECT_NEAR(tilted.hausdorff, std::sin(radians(10)) / 2, 1e-12);
  const Measures stretched = measure(
      frame_of(4, [](const Vec3& p) { return Vec3{1.2 * p.x, p.y, 0}; }), frame_of(3, flat));
  EXPECT_NEAR(stretched.area_error, 0.2, 1e-12);
  EXPECT_NEAR(stretched.strain_error, 0.2 / std::sqrt(2), 1e-8);
  EXPECT_NEAR(stretched.vertex_rms, 0.1 * std::sqrt(2.0 / 3), 1e-12);
  EXPECT_NEAR(stretched.hausdorff, 0.1, 1e-12);
  EXPECT_NEAR(stretched.chamfer, 0.05 * 0.2 / 1.2 / 2, 1e-4);
}

TEST(Compare, CylindersHaveTheirCurvaturesAndNoWrinkles) {
  const Measures measures = measure(frame_of(60, rolled(0.25)), frame_of(45, rolled(0.5)));
  EXPECT_NEAR(measures.curvature, 4, 0.1);
  EXPECT_NEAR(measures.curvature_distance, 2, 0.05);
  EXPECT_LT(measures.amplitude, 0.005);
}

TEST(Compare, CurvatureDoesNotDependOnTheShapeOfTheTriangles) {
  Random random(3);
  const auto irregular = [&](const Vec3& p) {
    return Vec3{4 * (p.x + 0.005 * random.number()), p.y + 0.005 * random.number(), 0};
  };
  // This is the median, since the triangles along a border are flatter.
  const auto curvature = [&](const Deform& deform) {
    std::vector<double> all =
        curvatures_of(Shape(frame_of(50, [&](const Vec3& p) { return deform(irregular(p)); })));
    std::ranges::sort(all);
    return all[all.size() / 2];
  };
  EXPECT_NEAR(curvature([](const Vec3& p) { return rolled(1)({p.y, p.x, 0}); }), 1, 0.01);
  EXPECT_NEAR(curvature([](const Vec3& p) { return unit_or_zero(p + Vec3{0, 0, 10}); }), 1, 0.01);
}

TEST(Compare, AWaveOfSixEdgesKeepsItsCurvature) {
  const double length = 0.1, amplitude = 2e-4,
               mean = 2 / pi * amplitude * std::pow(2 * pi / length, 2);
  for (const double degrees : {0, 20, 45}) {
    const Specimen specimen(frame_of(61, wave(length, amplitude, degrees)), 0.4, false);
    EXPECT_NEAR(measure_alone(specimen).curvature / mean, 1, 0.15);
  }
}

TEST(Compare, ASineWaveHasItsWavelengthAmplitudeAndDirection) {
  const Measures measures =
      measure(frame_of(121, wave(0.1, 0.004, 10)), frame_of(81, wave(0.15, 0.002, 40)));
  EXPECT_NEAR(measures.wavelength, 0.1, 0.003);
  EXPECT_NEAR(measures.amplitude, 0.004, 1.5e-4);
  EXPECT_NEAR(measures.direction_degrees, 30, 1);
  const Deform on_cylinder = [](const Vec3& p) {
    return rolled(0.5)(p) +
           0.004 * std::sin(20 * pi * p.y) * Vec3{std::sin(2 * p.x), 0, std::cos(2 * p.x)};
  };
  const Relief relief = relief_of(Shape(frame_of(121, on_cylinder)), 0.4);
  EXPECT_NEAR(relief.wavelength, 0.1, 0.005);
  EXPECT_NEAR(relief.amplitude, 0.004, 3e-4);
}

TEST(Compare, FlickerIsATurnThatIsTakenBack) {
  const auto turned = [](int count, double degrees) {
    return Shape(
        frame_of(count, [=](const Vec3& p) { return rotation({1, 0, 0}, radians(degrees)) * p; }));
  };
  EXPECT_NEAR(flicker_degrees(turned(3, 0), turned(4, 5), turned(5, 10)), 0, 1e-9);
  EXPECT_NEAR(flicker_degrees(turned(3, 0), turned(4, 5), turned(5, 0)), 5, 1e-9);
}

}  // namespace
}  // namespace weft
