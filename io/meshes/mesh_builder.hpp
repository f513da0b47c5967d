#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/meshes/read_mesh.hpp"

namespace weft {

/// Collects what a reader finds, checks it, and turns polygons into triangles.
class MeshBuilder {
 public:
  explicit MeshBuilder(std::string file, MeshUse use = MeshUse::surface,
                       std::vector<std::string> groups = {})
      : file_(std::move(file)), use_(use), groups_(std::move(groups)) {}

  /// `line` is 0 in a binary file.
  void add_point(const Vec3& point, std::int64_t line);
  /// Vertices count from 0, and may be ones that are yet to come. `uv` is empty, or one for each.
  void add_polygon(std::span<const VertexId> vertices, std::span<const Vec2> uv, std::int64_t line);
  /// Adds a polyline, which a reader need do only if `wants_lines`.
  void add_line(std::span<const VertexId> vertices, std::int64_t line);
  bool wants_lines() const { return use_ == MeshUse::wires; }

  /// Notes that the file has a group, and returns its bit, or 0 if it is not wanted.
  std::uint32_t group_bit(std::string_view name);
  /// Puts the polygons that are added from now on into these groups.
  void set_face_groups(std::uint32_t bits) { face_groups_ = bits; }
  void add_to_groups(VertexId vertex, std::uint32_t bits);

  /// The file's own first number, for messages.
  void count_from(int first) { first_number_ = first; }
  VertexId point_count() const { return std::ssize(mesh_.points); }
  const std::string& file() const { return file_; }

  Mesh finish();

  /// Throws an `InputError` that names the file and the line.
  [[noreturn]] void fail(std::int64_t line, const std::string& problem) const;

 private:
  struct Polygon {
    std::size_t first;
    std::int64_t line;
    std::uint32_t groups;
  };

  std::string place_of(std::size_t polygon) const;
  [[noreturn]] void fail_at(std::size_t polygon, const std::string& problem) const;
  void triangulate(std::size_t polygon);
  void check_shapes() const;
  void require_groups() const;
  void add_wires();

  std::string file_;
  MeshUse use_;
  /// The groups that are wanted, and the first few hundred that the file has.
  std::vector<std::string> groups_, offered_;
  std::uint32_t found_groups_ = 0, face_groups_ = 0;
  std::vector<std::uint32_t> point_groups_;
  /// The two ends of each piece of a polyline, and its line in the file.
  std::vector<std::array<std::int64_t, 3>> pieces_;
  int first_number_ = 0;
  Mesh mesh_;
  std::vector<Polygon> polygons_;
  std::vector<VertexId> corners_;
  std::vector<Vec2> corner_uv_;
  /// The polygon that each triangle came from.
  std::vector<std::size_t> polygon_of_;
};

/// The readers, by format. Each takes the file's bytes.
void read_obj(std::string bytes, MeshBuilder& builder);
void read_ply(std::string bytes, MeshBuilder& builder);
void read_stl(std::string bytes, MeshBuilder& builder);
void read_vtk(std::string bytes, MeshBuilder& builder);

}  // namespace weft
