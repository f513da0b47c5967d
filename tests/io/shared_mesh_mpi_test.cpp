#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>

#include "io/meshes/face_blocks.hpp"
#include "io/meshes/read_mesh.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

using Faces = std::vector<std::vector<std::int32_t>>;

template <class Number>
void put(std::string& bytes, Number value, bool big_endian = false) {
  std::string raw(sizeof value, '\0');
  std::memcpy(raw.data(), &value, sizeof value);
  if (big_endian) std::ranges::reverse(raw);
  bytes += raw;
}

/// Two rows of points.
std::vector<Vec3> ladder() {
  std::vector<Vec3> points(12);
  for (int k = 0; k < 12; ++k) points[k] = {0.25 * (k - k % 2), 0.5 * (k % 2), 0.125 * (k % 3)};
  return points;
}

const Faces rungs{{0, 2, 3, 1}, {2, 4, 5, 3}, {4, 6, 7, 5}, {6, 8, 9, 7}, {8, 10, 11, 9}};
const Faces triangles{{4, 6, 5}, {0, 2, 1}, {2, 3, 1}, {2, 4, 3}, {4, 5, 3}};

std::string as_ply(const std::vector<Vec3>& points, const Faces& faces, bool big_endian,
                   bool corner_texture) {
  std::string bytes = fmt::format(
      "ply\r\nformat binary_{}_endian 1.0\r\nelement vertex {}\r\nproperty double x\r\nproperty "
      "double y\r\nproperty uchar red\r\n"
      "property double z\r\nproperty float s\r\nproperty float t\r\nelement face {}\r\nproperty "
      "list uchar int vertex_indices\r\n{}end_header\r\n",
      big_endian ? "big" : "little", points.size(), faces.size(),
      corner_texture ? "property list uchar float texcoord\r\n" : "");
  for (const Vec3& p : points) {
    for (const double x : {p.x, p.y}) put(bytes, x, big_endian);
    bytes += 'r';
    put(bytes, p.z, big_endian);
    for (const double x : {p.y, p.x}) put(bytes, static_cast<float>(x), big_endian);
  }
  for (const auto& face : faces) {
    bytes += static_cast<char>(face.size());
    for (const std::int32_t v : face) put(bytes, v, big_endian);
    if (corner_texture) bytes += static_cast<char>(2 * face.size());
    for (std::size_t k = 0; corner_texture && k < 2 * face.size(); ++k)
      put(bytes, static_cast<float>(bytes.size()), big_endian);
  }
  return bytes;
}

std::string as_stl(const std::vector<Vec3>& points, const Faces& faces) {
  std::string bytes = "solid" + std::string(75, ' ');
  put(bytes, static_cast<std::uint32_t>(faces.size()));
  for (const auto& face : faces) {
    bytes.append(12, '\0');
    for (const std::int32_t v : face) {
      for (int k = 0; k < 3; ++k) put(bytes, static_cast<float>(points[v][k]));
    }
    bytes.append(2, '\0');
  }
  return bytes;
}

std::string shared_file(const std::string& name, const std::string& bytes) {
  Comm::world().barrier();
  return Comm::world().broadcast(scratch_file(name, bytes).string());
}

void expect_as_one_rank_reads_it(const std::string& path) {
  const Comm comm = Comm::world();
  const Mesh whole = read_mesh(path, MeshUse::cloth);
  const MeshShare share = read_shared_mesh(comm, path);
  EXPECT_EQ(comm.sum<std::int64_t>(std::ssize(share.vertices)), std::ssize(whole.points));
  EXPECT_EQ(comm.sum<std::int64_t>(std::ssize(share.triangles)), std::ssize(whole.triangles));
  for (const Vertex& vertex : share.vertices) EXPECT_EQ(vertex.rest, whole.points.at(vertex.id));
  for (const TriangleRecord& triangle : share.triangles) {
    EXPECT_EQ(triangle.vertices, whole.triangles.at(triangle.id));
    EXPECT_EQ(triangle.rest[2], whole.points.at(triangle.vertices[2]));
    EXPECT_TRUE(whole.uv.empty() || triangle.uv == whole.uv.at(triangle.id));
  }
}

TEST(SharedMesh, EachRankReadsItsPartOfABinaryFile) {
  for (const int variant : {0, 1, 2, 3}) {
    const std::string path = shared_file("a.PLY", as_ply(ladder(), variant < 2 ? rungs : triangles,
                                                         variant % 2 == 1, variant % 3 == 0));
    EXPECT_TRUE(read_ply_blocks(Comm::world(), path).has_value());
    expect_as_one_rank_reads_it(path);
  }
  const std::string path = shared_file("a.stl", as_stl(ladder(), triangles));
  EXPECT_TRUE(read_stl_blocks(Comm::world(), path).has_value());
  expect_as_one_rank_reads_it(path);
}

TEST(SharedMesh, FacesOfMixedSizesGoThroughOneRank) {
  const std::string path = shared_file(
      "b.ply", as_ply(ladder(), {{0, 2, 1}, {2, 3, 1}, {2, 4, 5, 3}, {4, 6, 5}}, false, false));
  EXPECT_FALSE(read_ply_blocks(Comm::world(), path).has_value());
  expect_as_one_rank_reads_it(path);
}

TEST(SharedMesh, FaultsGetTheSameWordsOnAnyRanks) {
  std::vector<std::string> files;
  for (const std::vector<std::int32_t>& bad : Faces{{1, 2, 12}, {1, 1, 2}, {3, 2, 1}}) {
    Faces faces = triangles;
    faces.push_back(bad);
    files.push_back(as_ply(ladder(), faces, false, false));
  }
  std::vector<Vec3> points = ladder();
  points[9].y = std::nan("");
  files.push_back(as_ply(points, triangles, false, false));
  files.push_back(files.front().substr(0, files.front().size() - 3));
  for (const std::string& bytes : files) {
    const std::string path = shared_file("c.ply", bytes);
    const auto message_of = [](const auto& read) -> std::string {
      try {
        read();
      } catch (const Error& error) {
        return error.status() == ExitStatus::bad_input ? error.what() : "";
      }
      return "";
    };
    const std::string expected = message_of([&] { read_mesh(path, MeshUse::cloth); });
    EXPECT_NE(expected, "");
    EXPECT_EQ(message_of([&] { read_shared_mesh(Comm::world(), path); }), expected);
  }
  Comm::world().barrier();
}

}  // namespace
}  // namespace weft
