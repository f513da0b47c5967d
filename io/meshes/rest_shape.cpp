#include "io/meshes/rest_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "framework/geometry/place.hpp"
#include "framework/parallel/id_route.hpp"
#include "framework/parallel/sum.hpp"
#include "io/meshes/mesh_faults.hpp"

namespace weft {
namespace {

/// Collective. Refuses with the message for the lowest triangle at which any rank has found a
/// fault.
void refuse_first(const Comm& comm, const std::map<TriangleId, std::string>& faults) {
  const TriangleId mine = faults.empty() ? INT64_MAX : faults.begin()->first,
                   first = comm.min(mine);
  collectively(comm, [&] {
    if (!faults.empty() && mine == first) throw InputError(faults.begin()->second);
  });
}

/// A corner of a triangle, at the home of its vertex in the rest mesh.
struct CornerUse {
  VertexId rest_vertex;
  TriangleId triangle;
  Vec3 worn;
  double size;
};

/// Collective. Corners that are one vertex at rest must be at one place as worn.
void require_same_corners(const Comm& comm, const std::string& file, Mail<CornerUse> mail) {
  std::vector<CornerUse> uses = deliver(comm, std::move(mail));
  std::ranges::sort(uses, {},
                    [](const CornerUse& use) { return std::pair{use.rest_vertex, use.triangle}; });
  std::map<TriangleId, std::string> faults;
  for (std::size_t k = 1; k < uses.size(); ++k) {
    const CornerUse &a = uses[k - 1], &b = uses[k];
    if (a.rest_vertex != b.rest_vertex || norm(a.worn - b.worn) < 0.1 * a.size ||
        (!faults.empty() && faults.begin()->first <= b.triangle))
      continue;
    faults = {{b.triangle,
               fmt::format(
                   "{}: triangles {} and {}, counting from 0, share a corner here that they do not "
                   "share in the cloth's mesh; "
                   "export both with the same triangles, and with their corners in the same order",
                   file, a.triangle, b.triangle)}};
  }
  refuse_first(comm, faults);
}

}  // namespace

void rest_from_texture(const Comm& comm, const std::string& file, MeshShare& mesh) {
  if (!comm.any(std::ranges::any_of(
          mesh.triangles, [](const TriangleRecord& t) { return t.uv != std::array<Vec2, 3>{}; })))
    throw Refusal(file +
                  ": there are no texture coordinates to take the rest shape from; export the mesh "
                  "with them, or give a rest mesh");
  std::map<TriangleId, std::string> faults;
  for (TriangleRecord& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) t.rest[k] = {t.uv[k].x, t.uv[k].y, 0};
    if (std::apply(is_degenerate, t.rest) && (faults.empty() || t.id < faults.begin()->first))
      faults = {{t.id, fmt::format("{}: triangle {}, of the vertices {}, {} and {} counting from "
                                   "0, has no area in the texture; unwrap it, or give a rest mesh",
                                   file, t.id, t.vertices[0], t.vertices[1], t.vertices[2])}};
    // A mirrored panel lies a little higher, or it and its twin could count as one that is folded
    // double.
    if (area_vector(t.rest).z > 0) continue;
    for (Vec3& corner : t.rest) corner.z = 1e-9;
  }
  refuse_first(comm, faults);
}

void rest_from_mesh(const Comm& comm, const std::string& file, const MeshShare& rest,
                    MeshShare& mesh) {
  if (rest.triangle_count != mesh.triangle_count)
    throw Refusal(
        fmt::format("{}: this has {} triangles, and the cloth has {}; give a rest shape with the "
                    "same triangles",
                    file, rest.triangle_count, mesh.triangle_count));
  const std::vector<TriangleRecord> block =
      IdRoute(comm, rest.triangle_count, first_indices(rest.triangles.size()), [&](LocalIndex t) {
        return rest.triangles[t].id;
      }).collect([&](LocalIndex t) { return rest.triangles[t]; });
  std::vector<TriangleId> ids(mesh.triangles.size());
  std::ranges::transform(mesh.triangles, ids.begin(), &TriangleRecord::id);

  const Blocks vertices(comm, rest.vertex_count);
  Mail<CornerUse> uses;
  for (auto worn = mesh.triangles.begin();
       const TriangleRecord& flat : look_up(comm, Blocks(comm, rest.triangle_count), block, ids)) {
    for (int k = 0; k < 3; ++k)
      uses[vertices.home(flat.vertices[k])].push_back(
          {flat.vertices[k], flat.id, worn->rest[k],
           norm(worn->rest[k] - worn->rest[(k + 1) % 3])});
    if (worn->uv == std::array<Vec2, 3>{}) worn->uv = flat.uv;
    (worn++)->rest = flat.rest;
  }
  require_same_corners(comm, file, std::move(uses));
}

double rest_area(const Comm& comm, const MeshShare& mesh) {
  Sum area(true);
  for (const TriangleRecord& triangle : mesh.triangles) area += norm(area_vector(triangle.rest));
  return area.total(comm);
}

}  // namespace weft
