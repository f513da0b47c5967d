#include "io/meshes/face_blocks.hpp"

#include "framework/parallel/blocks.hpp"
#include "framework/parallel/exchange.hpp"
#include "io/meshes/mesh_faults.hpp"
#include "io/meshes/polygon.hpp"

namespace weft {
namespace {

struct Corner {
  Vec3 point;
  Vec2 uv;
};

/// A side of a triangle, at the home of its lower vertex.
struct Side {
  VertexId low, high, across;
  std::int64_t face;
  auto operator<=>(const Side&) const = default;
};

std::string place_of(std::int64_t face) { return fmt::format("face {}", face); }

[[noreturn]] void fail_at(const std::string& file, std::int64_t face, const std::string& problem) {
  throw InputError(file + ": " + place_of(face) + ": " + problem);
}

void check_sides(const Comm& comm, const std::string& file, const MeshShare& mesh,
                 std::int64_t triangles_per_face) {
  const Blocks vertices(comm, mesh.vertex_count);
  Mail<Side> mail;
  for (const TriangleRecord& triangle : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto [low, high] = std::minmax(triangle.vertices[k], triangle.vertices[(k + 1) % 3]);
      mail[vertices.home(low)].push_back(
          {low, high, triangle.vertices[(k + 2) % 3], triangle.id / triangles_per_face});
    }
  }
  std::vector<Side> sides = deliver(comm, std::move(mail));
  std::ranges::sort(sides);
  const auto same_edge = [](const Side& a, const Side& b) {
    return a.low == b.low && a.high == b.high;
  };
  collectively(comm, [&] {
    const auto twin = std::ranges::adjacent_find(sides, [&](const Side& a, const Side& b) {
      return same_edge(a, b) && a.across == b.across;
    });
    if (twin != sides.end())
      fail_at(file, (twin + 1)->face, repeated_triangle(place_of(twin->face)));
  });
}

class Sharer {
 public:
  Sharer(const Comm& comm, const std::string& file, const FaceBlocks& blocks)
      : comm_(comm),
        file_(file),
        blocks_(blocks),
        vertices_(comm, blocks.vertex_count),
        faces_(comm, blocks.face_count) {}

  MeshShare share() const {
    collectively(comm_, [&] { check_numbers(); });
    const std::vector<Corner> corners = ask(
        comm_, blocks_.corners, [&](VertexId v) { return vertices_.home(v); },
        [&](VertexId v) {
          const std::size_t k = v - vertices_.begin();
          return Corner{blocks_.points[k], blocks_.point_uv.empty() ? Vec2{} : blocks_.point_uv[k]};
        });
    MeshShare mesh{blocks_.vertex_count, blocks_.face_count * triangles_per_face(), {}, {}};
    for (VertexId id = vertices_.begin(); const Vec3& point : blocks_.points)
      mesh.vertices.push_back({id++, point});
    mesh.triangles.reserve(faces_.size() * triangles_per_face());
    collectively(comm_, [&] {
      for (std::size_t face = 0; face < faces_.size(); ++face)
        triangulate(face, corners, mesh.triangles);
    });
    check_sides(comm_, file_, mesh, triangles_per_face());
    return mesh;
  }

 private:
  std::int64_t triangles_per_face() const { return blocks_.corners_per_face - 2; }

  void check_numbers() const {
    for (VertexId id = vertices_.begin(); const Vec3& point : blocks_.points) {
      if (!is_usable(point)) throw InputError(file_ + ": " + unusable_point(id, point));
      ++id;
    }
    for (std::int64_t k = 0; k < std::ssize(blocks_.corners); ++k) {
      if (const VertexId v = blocks_.corners[k]; v < 0 || v >= blocks_.vertex_count)
        fail_at(file_, faces_.begin() + k / blocks_.corners_per_face,
                missing_vertex(v, blocks_.vertex_count));
    }
  }

  void triangulate(std::size_t face, std::span<const Corner> corners,
                   std::vector<TriangleRecord>& triangles) const {
    const std::size_t count = blocks_.corners_per_face, first = face * count;
    std::vector<Vec3> points(count);
    std::ranges::transform(corners.subspan(first, count), points.begin(), &Corner::point);
    for (const std::array<int, 3>& part : triangulate_polygon(points)) {
      TriangleRecord triangle{
          faces_.begin() * triangles_per_face() + std::ssize(triangles), {}, {}, {}};
      for (int k = 0; k < 3; ++k) {
        const std::size_t corner = first + part[k];
        triangle.vertices[k] = blocks_.corners[corner];
        triangle.rest[k] = corners[corner].point;
        triangle.uv[k] =
            usable_uv(blocks_.corner_uv.empty() ? corners[corner].uv : blocks_.corner_uv[corner]);
      }
      if (std::apply(is_degenerate, triangle.rest))
        fail_at(file_, triangle.id / triangles_per_face(),
                std::apply(degenerate_triangle, triangle.vertices));
      triangles.push_back(triangle);
    }
  }

  const Comm& comm_;
  const std::string& file_;
  const FaceBlocks& blocks_;
  Blocks vertices_, faces_;
};

}  // namespace

void check_triangles(const Comm& comm, const std::string& file, const MeshShare& mesh) {
  collectively(comm, [&] {
    for (const TriangleRecord& triangle : mesh.triangles) {
      const auto [a, b, c] = triangle.vertices;
      if (a == b || b == c || c == a || std::apply(is_degenerate, triangle.rest))
        fail_at(file, triangle.id, degenerate_triangle(a, b, c));
    }
  });
  check_sides(comm, file, mesh, 1);
}

MeshShare share_faces(const Comm& comm, const std::string& file, const FaceBlocks& blocks) {
  return Sharer(comm, file, blocks).share();
}

}  // namespace weft
