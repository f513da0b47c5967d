#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "framework/geometry/transform.hpp"
#include "solvers/wrinkles/curves/curve_set.hpp"
#include "solvers/wrinkles/curves/skeleton.hpp"
#include "tests/support/guides.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

Deform squeezed(double share, double degrees = 0) {
  const Vec3 along{std::cos(radians(degrees)), std::sin(radians(degrees)), 0};
  return [=](const Vec3& p) { return p - share * dot(p, along) * along; };
}

Mesh jittered_sheet(double size, int count) {
  Random random(3);
  const double most = 0.25 * size / count;
  return deformed(sheet_mesh(size, size, count, count), [&](const Vec3& p) {
    return std::max(std::abs(p.x), std::abs(p.y)) < 0.499 * size
               ? p + Vec3{most * random.number(), most * random.number(), 0}
               : p;
  });
}

double highest(const DensePart& part) { return std::ranges::max(part.points, {}, &Vec3::z).z; }

/// The curves alone.
struct Traced {
  Guide guide;
  Charts charts{guide};
  StretchField field{charts};
  FoldLaw law = {};
  Tracer tracer{charts, field, std::vector(guide.rest.size(), law)};
  CurveSet set{charts, tracer, 0.05, 0.15};

  const std::vector<WrinkleCurve>& next(const Deform& deform, double dt = 1.0 / 60) {
    field.update(deformed(guide.mesh, deform).points);
    set.advance(dt);
    return set.curves();
  }
};

TEST(Curves, RigidMotionAndEvenStretchChangeNothingAndAPullNeedsTension) {
  const Mesh sheet = jittered_sheet(0.2, 5);
  const Deform pull = [](const Vec3& p) { return Vec3{1.1 * p.x, p.y, 0}; };
  for (const Deform& deform : {Deform([](const Vec3& p) { return rotation({0.6, 0, 0.8}, 2) * p; }),
                               Deform([](const Vec3& p) { return 1.2 * p; }), pull}) {
    const DensePart part = Wrinkler(Comm::self(), guide_of(sheet), "curves").next(deform);
    EXPECT_EQ(part.triangles, sheet.triangles);
    for (std::size_t v = 0; v < sheet.points.size(); ++v)
      EXPECT_LT(norm(part.points[v] - deform(sheet.points[v])), 1e-15);
  }
  const HeightField height(
      Wrinkler(Comm::self(), guide_of(sheet), "curves", "min_radius = 0.005, tension = true")
          .next(pull));
  int crests = 0;
  for (int k = -99; k < 99; ++k) {
    crests += height(0, 1e-3 * k) < 5e-4 && height(0, 1e-3 * (k + 1)) >= 5e-4 ? 1 : 0;
    EXPECT_NEAR(height(-0.03, 1e-3 * k), height(0.03, 1e-3 * k), 4e-4);
  }
  EXPECT_NEAR(crests,
              0.2 / (std::sqrt(2 * std::numbers::pi * 0.2 * 5e-4) / std::pow(3 * 0.91 * 0.1, 0.25)),
              1);
}

TEST(Curves, TensorsAreAveragedByTheirLogarithms) {
  // Two triangles that halve their lengths along x and along y, and agree on the side between them.
  const Guide guide =
      guide_of({{{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 2, 1}, {0, 1, 3}}, {}});
  const Charts charts(guide);
  StretchField field(charts);
  field.update(std::vector<Vec3>{{0, 0, 0}, {0.5, 1, 0}, {0.5, 0, 0}, {-0.3, 0.4, 0}});
  const StretchField::Stretch middle = field.at({0, {0.5, 0, 0.5}}),
                              corner = field.at({0, {0, 1, 0}});
  EXPECT_NEAR(middle.larger, std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(middle.smaller, std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(corner.smaller, 0.5, 1e-12);
}

TEST(Curves, AFoldHasItsReferenceSize) {
  const FoldLaw law;
  const Demand demand = law.demand({1, 0.9, 1});
  const FoldProfile profile = law.profile(demand, law.spacing(demand, 0), 1);
  EXPECT_NEAR(law.spacing(demand, 0), 22.5e-3, 5e-5);
  EXPECT_NEAR(profile.radius, 9.53e-3, 5e-6);
  EXPECT_NEAR(profile.height(), 3.63e-3, 5e-6);
  for (const double stretch : {0.97, 0.8, 0.7})
    EXPECT_NEAR(law.spacing(law.demand({1, stretch, 1}), 0), 22.5e-3, 1e-3) << stretch;
}

TEST(Curves, RunAcrossTheCompressionAndGiveBackItsLength) {
  for (const auto& [share, degrees] :
       {std::pair{0.05, 0.0}, {0.1, 31.0}, {0.2, 90.0}, {0.3, 143.0}}) {
    const Mesh sheet = jittered_sheet(0.04 / share, 6);
    const Vec3 across{std::cos(radians(degrees)), std::sin(radians(degrees)), 0};
    Traced traced{guide_of(sheet)};
    std::vector<double> crossings;
    for (const WrinkleCurve& curve : traced.next(squeezed(share, degrees), HUGE_VAL)) {
      EXPECT_LT(
          std::abs(dot(normalized(curve.samples.back().at - curve.samples.front().at), across)),
          std::sin(radians(2)));
      crossings.push_back(dot(curve.samples.front().at, across));
    }
    // From one crest to the next, near the middle.
    std::ranges::sort(crossings, {}, [](double x) { return std::abs(x); });
    const double from = (1 - share) * crossings.at(0), to = (1 - share) * crossings.at(1);
    const Guide& guide = traced.guide;
    const HeightField height(
        Wrinkler(Comm::self(), guide, "curves",
                 "min_radius = 0.005, edge = " + std::to_string(1.2e-4 / share))
            .next(squeezed(share, degrees)));
    double length = 0;
    const auto point = [&](int k) {
      const Vec3 p = std::lerp(from, to, k / 400.0) * across;
      return p + Vec3{0, 0, height(p.x, p.y)};
    };
    for (int k = 0; k < 400; ++k) length += norm(point(k + 1) - point(k));
    const double regained = (length / std::abs(to - from) - 1) * (1 - share) / share;
    EXPECT_GT(regained, 0.9) << share;
    EXPECT_LT(regained, 1.02) << share;
  }
}

TEST(Curves, TwiceTheBendingLengthGivesTwiceTheSpacingAndHeight) {
  const auto folds = [](double size, double bending_length) {
    Guide guide = guide_of(sheet_mesh(2 * size, size, 5, 3));
    guide.fabric.density *= std::pow(guide.fabric.bending_length() / bending_length, 3);
    return Wrinkler(Comm::self(), guide, "curves").next(squeezed(0.1));
  };
  const DensePart small = folds(0.1, 0.005), large = folds(0.2, 0.01);
  EXPECT_NEAR(highest(small), 4.05e-3, 1e-4);
  const HeightField low(small), high(large);
  for (int k = -80; k < 80; ++k) EXPECT_NEAR(high(2e-3 * k, 0), 2 * low(1e-3 * k, 0), 1e-5);
}

TEST(Curves, FoldsMergeWithoutABulgeAndMayBeCutInPieces) {
  const Guide guide = guide_of({{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}, {}});
  const Charts charts(guide);
  const FoldProfile fold = FoldLaw{}.profile(FoldLaw{}.demand({1, 0.9, 1}), 0.0429, 1);
  const auto segment = [&](double x, double from, double to) {
    return CurveSegment{{{{x, from, 0}, {x, to, 0}}}, {fold, fold}, centre_of(0)};
  };
  const auto skeleton = [&](const std::vector<CurveSegment>& segments) {
    return Skeleton(charts, guide.mesh.points, segments, 5e-4, 0);
  };
  const Skeleton whole = skeleton({segment(0, -0.1, 0.1)}),
                 cut = skeleton(
                     {segment(0, -0.1, -0.001), segment(0, -0.001, 0.002), segment(0, 0.002, 0.1)});
  EXPECT_NEAR(whole.height(0, {}), fold.height(), 1e-8);
  for (int k = 0; k < 30; ++k) {
    EXPECT_NEAR(cut.height(0, {1e-3 * k, 1e-4 * k, 0}), whole.height(0, {1e-3 * k, 1e-4 * k, 0}),
                1e-8);
    const Skeleton two = skeleton({segment(0, -0.1, 0.1), segment(1e-3 * k, -0.1, 0.1)});
    for (int j = 0; j < 30; ++j)
      EXPECT_LE(two.height(0, {5e-4 * j, 0, 0}), fold.height() + 5e-4 / 4);
  }
}

/// A patch of compression that bends the curves, and fades out well inside a sheet of 0.3 m.
Deform dented(double share, double shift = 0) {
  return [=](const Vec3& p) {
    return Vec3{p.x - share * 0.06 * std::tanh((p.x - shift) / 0.06) * std::exp(-p.y * p.y / 0.008),
                p.y, 0};
  };
}

TEST(Curves, ComeToRestOnAHeldPoseAndKeepTheirIdentities) {
  Traced traced{guide_of(jittered_sheet(0.3, 15))};
  for (int k = 0; k < 200; ++k) traced.next(dented(0.25 * std::min(1.0, k / 20.0)));
  const std::vector<WrinkleCurve> before = traced.set.curves();
  for (int k = 0; k < 30; ++k) traced.next(dented(0.25));
  const std::vector<WrinkleCurve>& after = traced.set.curves();
  ASSERT_EQ(after.size(), before.size());
  EXPECT_GT(after.size(), 2U);
  for (std::size_t c = 0; c < after.size(); ++c) {
    EXPECT_EQ(after[c].id, before[c].id);
    ASSERT_EQ(after[c].samples.size(), before[c].samples.size());
    for (std::size_t k = 0; k < after[c].samples.size(); ++k)
      EXPECT_LT(norm(after[c].samples[k].at - before[c].samples[k].at), 1e-9);
  }
  for (int k = 0; k < 10; ++k) traced.next(dented(0));
  EXPECT_TRUE(traced.set.curves().empty());
}

TEST(Curves, NoHeightJumpsInSlowMotion) {
  Wrinkler wrinkler(Comm::self(), guide_of(jittered_sheet(0.3, 15)), "curves",
                    "min_radius = 0.00953, edge = 0.004");
  std::vector<double> heights(std::size_t{60} * 20);
  double top = 0, jump = 0;
  for (int frame = 0; frame < 50; ++frame) {
    const HeightField height(
        wrinkler.next(dented(0.15 * std::min(1.0, frame / 25.0), 4e-4 * frame)));
    for (std::size_t k = 0; k < heights.size(); ++k) {
      const std::size_t row = k / 60;
      const double now = height(4e-3 * static_cast<double>(k % 60) - 0.12,
                                0.012 * static_cast<double>(row) - 0.12);
      jump = std::max(jump, std::abs(now - std::exchange(heights[k], now)));
      top = std::max(top, now);
    }
  }
  EXPECT_GT(top, 5e-3);
  EXPECT_LT(jump, 6.92e-3 / 2);
}

TEST(Curves, KeepUpWithACompressionThatTurnsQuickly) {
  const Guide guide = guide_of(jittered_sheet(0.3, 6));
  Wrinkler wrinkler(Comm::self(), guide, "curves");
  DensePart turning;
  for (const double degrees : {0, 60, 120}) turning = wrinkler.next(squeezed(0.1, degrees));
  const double grown = highest(Wrinkler(Comm::self(), guide, "curves").next(squeezed(0.1, 120)));
  EXPECT_NEAR(highest(turning), grown, 0.1 * grown);
}

TEST(Curves, TheMeshIsFineOnFoldsAloneHasNoCracksAndMatchesTheMaps) {
  const Mesh sheet = jittered_sheet(0.4, 19);
  Wrinkler wrinkler(Comm::self(), guide_of(sheet), "curves",
                    "min_radius = 0.005, edge = 0.0016, maps = 160");
  const DensePart part = wrinkler.next(dented(0.15));
  Mesh rest{{}, part.triangles, {}};
  for (const Place& place : part.places)
    rest.points.push_back(point_at(wrinkler.guide.mesh, place));
  const Adjacency adjacency = orient(rest);
  EXPECT_EQ(rest.triangles, part.triangles);
  double border = 0;
  for (std::size_t side = 0; side < adjacency.twins.size(); ++side) {
    const VertexId a = rest.triangles[side / 3][side % 3],
                   b = rest.triangles[side / 3][(side + 1) % 3];
    border += adjacency.twins[side] < 0 ? norm(rest.points[a] - rest.points[b]) : 0;
    EXPECT_TRUE(part.points[a].z == 0 || norm(rest.points[a] - rest.points[b]) <= 0.0016);
  }
  EXPECT_NEAR(border, 1.6, 1e-12);
  EXPECT_EQ(part.triangles.front(), sheet.triangles.front());

  const MeshSearch search(rest);
  const Image &heights = part.maps.at("height"), &normals = part.maps.at("normal");
  double error = 0, agreement = 0;
  for (int row = 0; row < 160; ++row) {
    for (int column = 1; column < 159; ++column) {
      const Place place =
          search.closest({(column + 0.5) / 400 - 0.2, 0.2 - (row + 0.5) / 400, 0}).place;
      error = std::max(error, std::abs(0.1 * *heights.at(column, row) -
                                       blend(part.triangles, part.points, place).z));
      agreement += (normals.at(column, row)[0] - 0.5) *
                   (*heights.at(column - 1, row) - *heights.at(column + 1, row));
    }
  }
  EXPECT_LT(error, 0.05 * highest(part));
  EXPECT_GT(agreement, 0);
}

TEST(Curves, CrossASeamBetweenPanelsAsIfThereWereNone) {
  const Mesh sheet = sheet_mesh(0.2, 0.2, 5, 5);
  Mesh panels;
  for (std::int64_t t = 0; t < std::ssize(sheet.triangles); ++t) {
    for (const Vec3& p : corners_of(sheet.triangles, sheet.points, t))
      panels.points.push_back(rotation({0, 0, 1}, static_cast<double>(t)) * p + Vec3{0, 0, 1});
    panels.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
  }
  Traced traced{make_guide(sheet, panels, {}, MeshSearch({}), "test")};
  EXPECT_GT(traced.next(squeezed(0.1), HUGE_VAL).size(), 3U);
  for (const WrinkleCurve& curve : traced.set.curves()) {
    const Vec3 span = curve.samples.back().at - curve.samples.front().at;
    EXPECT_NEAR(std::abs(span.y), 0.2, 1e-4);
    EXPECT_NEAR(span.x, 0, 1e-9);
  }
}

}  // namespace
}  // namespace weft
