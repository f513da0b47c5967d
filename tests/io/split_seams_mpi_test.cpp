#include <gmock/gmock.h>

#include <numbers>

#include "framework/parallel/exchange.hpp"
#include "io/meshes/face_blocks.hpp"
#include "io/meshes/split_seams.hpp"

namespace weft {
namespace {

using Pairs = std::vector<std::pair<VertexId, VertexId>>;

/// Each quadrilateral has four vertices of its own.
Mesh loose_quads(const std::vector<std::array<Vec3, 4>>& quads) {
  Mesh mesh;
  for (const auto& corners : quads) {
    const VertexId v = std::ssize(mesh.points);
    mesh.points.insert(mesh.points.end(), corners.begin(), corners.end());
    mesh.triangles.insert(mesh.triangles.end(), {{v, v + 1, v + 2}, {v, v + 2, v + 3}});
  }
  return mesh;
}

std::array<Vec3, 4> square(const Vec3& corner, double side) {
  return {corner, corner + Vec3{side, 0, 0}, corner + Vec3{side, side, 0},
          corner + Vec3{0, side, 0}};
}

struct Joined {
  /// Each alias and its original.
  Pairs aliases;
  std::optional<VertexId> left_out;
};

/// Collective. It also checks that the result is a sound cloth.
Joined join(const Mesh& mesh) {
  const Comm comm = Comm::world();
  MeshShare share = share_replica(comm, mesh);
  Joined joined{{}, join_split_seams(comm, share)};
  EXPECT_NO_THROW(check_triangles(comm, "joined", share));
  for (const auto [vertex, original] : all_gather(comm, share.aliases))
    joined.aliases.emplace_back(vertex, original);
  return joined;
}

TEST(SplitSeams, AGapIsJoinedOnlyIfItIsSmallBothInMetresAndForItsTriangles) {
  const auto across = [](double side, double gap) {
    return join(loose_quads({square({}, side), square({side + gap, 0, 0}, side)})).aliases;
  };
  const Pairs seam{{4, 1}, {7, 2}};
  EXPECT_EQ(across(0.1, 1e-5), seam);
  EXPECT_EQ(across(1e-5, 0), seam);
  EXPECT_EQ(across(0.1, 2e-4), Pairs{});
  EXPECT_EQ(across(1e-4, 1e-5), Pairs{});
}

TEST(SplitSeams, FourPiecesMeetInOneVertex) {
  const Mesh mesh = loose_quads(
      {square({}, 1), square({1, 0, 0}, 1), square({0, 1, 0}, 1), square({1, 1, 0}, 1)});
  EXPECT_EQ(join(mesh).aliases,
            (Pairs{{4, 1}, {7, 2}, {8, 3}, {9, 2}, {12, 2}, {13, 6}, {15, 10}}));
}

TEST(SplitSeams, ATubeIsClosed) {
  const auto at = [](int k, double z) {
    return Vec3{std::cos(k * 2 * std::numbers::pi / 3), std::sin(k * 2 * std::numbers::pi / 3), z};
  };
  std::vector<std::array<Vec3, 4>> walls(3);
  for (int k = 0; k < 3; ++k) walls[k] = {at(k, 0), at(k + 1, 0), at(k + 1, 1), at(k, 1)};
  EXPECT_EQ(join(loose_quads(walls)).aliases,
            (Pairs{{4, 1}, {7, 2}, {8, 5}, {9, 0}, {10, 3}, {11, 6}}));
}

TEST(SplitSeams, PiecesThatTouchAtAPointOrLieOnEachOtherStayApart) {
  EXPECT_EQ(join(loose_quads({square({}, 1), square({1, 1, 0}, 1)})).aliases, Pairs{});
  EXPECT_EQ(join(loose_quads({square({}, 1), square({0, 0, 5e-5}, 1)})).aliases, Pairs{});
}

TEST(SplitSeams, ASeamOfThreePiecesIsJoined) {
  const std::array<Vec3, 4> fin{{{1, 0, 0}, {1, 0, 1}, {1, 1, 1}, {1, 1, 0}}};
  const Joined joined =
      join(loose_quads({square({}, 1), square({1, 0, 0}, 1), fin, square({2, 0, 0}, 1)}));
  EXPECT_EQ(joined.aliases, (Pairs{{4, 1}, {7, 2}, {8, 1}, {11, 2}, {12, 5}, {15, 6}}));
  EXPECT_EQ(joined.left_out, std::nullopt);
}

}  // namespace
}  // namespace weft
