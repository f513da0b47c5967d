#include <gtest/gtest.h>

#include <numbers>

#include "analysis/compare/measures.hpp"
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
