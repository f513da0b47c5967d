#include <gmock/gmock.h>

#include <numbers>

#include "framework/core/error.hpp"
#include "framework/garments/editor.hpp"
#include "framework/garments/mesher.hpp"
#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/place.hpp"
#include "io/scenes/toml_value.hpp"
#include "objects/cloth/read_pattern.hpp"
#include "tests/support/random.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

SewingPattern pattern_of(const std::string& text, double edge_length = 0.02) {
  Value value = parse_toml(text, "pattern.toml");
  SewingPattern pattern = read_pattern(Setting(value), WEFT_SOURCE_DIR);
  pattern.edge_length = edge_length;
  return pattern;
}

double area_of(const MeshShare& mesh) {
  double area = 0;
  for (const TriangleRecord& t : mesh.triangles) area += norm(area_vector(t.rest));
  return area;
}

double degrees_at(const TriangleRecord& t, int k) {
  return std::acos(dot(normalized(t.rest[(k + 1) % 3] - t.rest[k]),
                       normalized(t.rest[(k + 2) % 3] - t.rest[k]))) /
         radians(1);
}

/// Of the welded garment: vertices less edges plus faces, which is 2 less its openings.
std::int64_t euler_number(const MeshShare& mesh) {
  const Joins joins(mesh.stitching.stitches);
  std::set<VertexId> vertices;
  std::map<std::pair<VertexId, VertexId>, int> sides;
  for (const TriangleRecord& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      vertices.insert(joins.group(t.vertices[k]));
      EXPECT_EQ(
          ++sides[std::pair(joins.group(t.vertices[k]), joins.group(t.vertices[(k + 1) % 3]))], 1);
    }
  }
  const auto edges = std::ranges::count_if(sides, [&](const auto& side) {
    return side.first.first < side.first.second ||
           !sides.contains({side.first.second, side.first.first});
  });
  return std::ssize(vertices) - edges + std::ssize(mesh.triangles);
}

const std::string square =
    "[[panel]]\nname = 'front'\noutline = [[0, 0], [0.2, 0], [0.2, 0.2], [0, 0.2]]\n";

TEST(Pattern, RandomOutlinesWithAHoleGetTheirAreaAndGoodAngles) {
  Random random(5);
  for (int trial = 0; trial < 30; ++trial) {
    SewingPattern pattern = pattern_of(square, 0.01 + 0.002 * trial);
    Polygon corners;
    for (int k = 0; k < 7; ++k)
      corners.push_back((0.2 + 0.05 * random.number()) *
                        Vec3{std::cos(0.9 * k), std::sin(0.9 * k), 0});
    pattern.panels[0].loops = {{}, {}};
    for (int k = 0; k < 14; ++k)
      pattern.panels[0].loops[k / 7].push_back(
          {std::to_string(k),
           {(k < 7 ? 1 : 0.2) * corners[k % 7], (k < 7 ? 1 : 0.2) * corners[(k + 1) % 7]}});
    const MeshShare mesh = mesh_pattern(pattern);
    EXPECT_NEAR(area_of(mesh), 0.96 * signed_area(corners), 1e-12);
    EXPECT_EQ(euler_number(mesh), 0);
    for (const TriangleRecord& t : mesh.triangles) {
      ASSERT_GE(std::min({degrees_at(t, 0), degrees_at(t, 1), degrees_at(t, 2)}), 25) << trial;
      ASSERT_LT(norm(t.rest[1] - t.rest[0]), 1.6 * pattern.edge_length) << trial;
    }
  }
}

// The dart leaves a sliver, where the seam puts points exactly on the edges between others.
TEST(Pattern, CloseCornersInALineAreMeshed) {
  const SewingPattern pattern = pattern_of(R"(units = "cm"
      seam = [{ join = ["front.left", "back.right"], ends = "same" }]
      [[panel]]
      name = "front"
      outline = [{ from = [-40, 56], degrees = 40 }, { from = [40, 0], name = "left" },
                 { from = [20, 505], name = "waist", controls = [[0, 101]] },
                 { from = [-20, 105], name = "right" }]
      dart = { edge = "waist", at = 0, width = 4, length = 10 }
      [[panel]]
      name = "back"
      mirror = "front")");
  EXPECT_EQ(euler_number(mesh_pattern(pattern)), 1);
}

TEST(Pattern, ADartAlongASliverIsRefused) {
  const SewingPattern pattern = pattern_of(R"(units = "cm"
      [[panel]]
      name = "front"
      outline = [{ from = [360, 56] }, { from = [0, 105], name = "waist", controls = [[5, 101]] }]
      dart = { edge = "waist", at = 1, width = 7, length = 10 })",
                                           0.6);
  EXPECT_THAT([&] { mesh_pattern(pattern); },
              testing::ThrowsMessage<InputError>(HasSubstr("too narrow")));
}

TEST(Pattern, CurvesHolesAndDartsHaveTheirAreas) {
  const MeshShare mesh = mesh_pattern(pattern_of(R"(units = "CM"
      [[panel]]
      name = "a"
      outline = [{ from = [0, 0], controls = [[10, -6]] }, [20, 0], { from = [20, 20], name = "Top" }, [0, 20]]
      holes = [[{ from = [7, 6], degrees = 180 }, { from = [13, 6], degrees = 180 }]]
      dart = { edge = "top", width = 2, length = 6 })",
                                                 0.005));
  EXPECT_NEAR(area_of(mesh), 1e-4 * (400 + 40 - 9 * std::numbers::pi - 6), 3e-5);
  EXPECT_EQ(euler_number(mesh), 0);
}

TEST(Pattern, ShippedGarmentsHaveTheirOpeningsAtAnyEdgeLength) {
  for (const auto& [name, openings] : {std::pair{"shirt", 4}, {"skirt", 2}, {"coat", 3}}) {
    for (const double edge_length : {0.012, 0.03, 0.5})
      EXPECT_EQ(
          euler_number(mesh_pattern(pattern_of(
              read_toml_text(WEFT_SOURCE_DIR "/configs/clothes/" + std::string(name) + ".toml"),
              edge_length))),
          2 - openings)
          << name;
  }
}

TEST(Pattern, SplitAndFlipKeepAreaAndTextureAndUndoIsExact) {
  const MeshShare start = mesh_pattern(pattern_of(
      square + "grain = 90\nwrap = 0.04\n[[seam]]\njoin = ['front.1', 'front.3']", 0.05));
  PatternEditor editor(start);
  editor.split(0, {0.2, 0.07, 0});
  EXPECT_EQ(editor.mesh().triangles.size(), start.triangles.size() + 2);
  EXPECT_EQ(editor.mesh().stitching.stitches.size(), start.stitching.stitches.size() + 1);
  editor.flip(0, {0.1, 0.11, 0});
  EXPECT_THROW(editor.flip(0, {0.2, 0.17, 0}), InputError);
  EXPECT_NEAR(area_of(editor.mesh()), 0.04, 1e-14);
  EXPECT_EQ(euler_number(editor.mesh()), 0);
  for (const TriangleRecord& t : editor.mesh().triangles)
    EXPECT_LT(std::hypot(t.uv[1].x - t.rest[1].y, t.uv[1].y + t.rest[1].x), 1e-14);
  editor.remove(editor.select(0, {{0.1, 0.1, 0}}));
  EXPECT_LT(area_of(editor.mesh()), 0.0399);
  for (int k = 0; k < 3; ++k) editor.undo();
  EXPECT_TRUE(std::ranges::equal(editor.mesh().triangles, start.triangles,
                                 [](const TriangleRecord& a, const TriangleRecord& b) {
                                   return a.vertices == b.vertices && a.rest == b.rest &&
                                          a.uv == b.uv;
                                 }));
  EXPECT_THROW(editor.undo(), InputError);
}

TEST(Pattern, AnEdgeIsSewnToALineOrToSeveralEdges) {
  const std::string panels =
      square + R"(line = { name = 'middle', points = [[0.1, 0.02], [0.1, 0.1], [0.13, 0.18]] }
[[panel]]
name = 'flap'
outline = [[0, 0], [0.1, 0], [0.1, 0.17], [0, 0.17]]
translate = [0, -0.02, 0]
[[panel]]
name = 'lining'
like = 'flap'
translate = [0, -0.04, 0]
[[seam]]
join = )";
  for (const auto& [join, layers] : {std::pair{"['front.middle', 'flap.1']", 3},
                                     {"['front.1', 'flap.1', 'lining.1']", 3},
                                     {"['flap.1', 'front.middle', 'lining.1']", 4}}) {
    const MeshShare mesh = mesh_pattern(pattern_of(panels + join));
    const Joins joins(mesh.stitching.stitches);
    std::map<std::pair<VertexId, VertexId>, int> uses;
    double sewn = 0;
    for (const TriangleRecord& t : mesh.triangles) {
      for (int k = 0; k < 3; ++k)
        ++uses[std::minmax({joins.group(t.vertices[k]), joins.group(t.vertices[(k + 1) % 3])})];
    }
    for (const TriangleRecord& t : mesh.triangles) {
      for (int k = 0; k < 3 && t.panel == 1; ++k) {
        if (uses[std::minmax({joins.group(t.vertices[k]), joins.group(t.vertices[(k + 1) % 3])})] ==
            layers)
          sewn += norm(t.rest[k] - t.rest[(k + 1) % 3]);
      }
    }
    EXPECT_NEAR(sewn, 0.17, 1e-12) << join;
    EXPECT_NEAR(area_of(mesh), 0.04 + 2 * 0.017, 1e-12) << join;
  }
}

TEST(Pattern, FaultsAreNamed) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"[[panel]]\nname = 'bow'\noutline = [[0, 0], [1, 1], [1, 0], [0, 1]]", "panel 'bow'"},
           {square + "holes = [[[1, 1], [2, 1], [2, 2]]]", "panel 'front'"},
           {square + "[[seam]]\njoin = ['frnt.1', 'front.3']",
            "pattern.toml:5: seam.0.join.0: there is no panel 'frnt'; did you mean 'front'"},
           {square + "[[seam]]\nname = 'side'\nends = 'same'\njoin = ['front.1', 'front.3']",
            "'side'"},
           {square + "[[seam]]\njoin = ['front.1', 'front.3']\n[[seam]]\njoin = "
                     "[['front.0', 'front.1'], 'front.2']",
            "sewn twice"},
           {square + "line = { name = 'long', points = [[0.1, 0.1], [0.3, 0.1]] }",
            "the line 'long' of panel 'front' leaves the fabric"},
           {square + "[[cut]]\nname = 'miss'\npanel = 'front'\npoints = [[1, 1], [2, 1], [2, 2]]",
            "'miss'"}})
    EXPECT_THAT([&given = text] { mesh_pattern(pattern_of(given)); },
                testing::ThrowsMessage<InputError>(HasSubstr(message)))
        << text;
  EXPECT_THAT(gathers_of(pattern_of("[[panel]]\nname = 'a'\noutline = [[0, 0], [1, 0], [1, 2], [0, "
                                    "1]]\n[[seam]]\nname = 'side'\njoin = ['a.1', 'a.3']")),
              testing::ElementsAre(HasSubstr("'side'")));
}

}  // namespace
}  // namespace weft
