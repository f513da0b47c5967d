#include "solvers/wrinkles/dense_mesh.hpp"

#include "framework/interfaces/energy.hpp"
#include "framework/interfaces/object_kind.hpp"

namespace weft {
namespace {

MeshShare share_guide(const Comm& comm, const Guide& guide) {
  MeshShare share{std::ssize(guide.mesh.points), guide.triangle_count(), {}, {}};
  const Blocks vertices(comm, share.vertex_count), triangles(comm, share.triangle_count);
  for (VertexId v = vertices.begin(); v < vertices.end(); ++v)
    share.vertices.push_back({v, guide.mesh.points[v]});
  for (TriangleId t = triangles.begin(); t < triangles.end(); ++t)
    share.triangles.push_back({t,
                               guide.mesh.triangles[t],
                               guide.rest[t],
                               {},
                               guide.materials.empty() ? 0 : guide.materials[t]});
  return share;
}

Fabric elastic(Fabric fabric, double membrane_share) {
  fabric.young.warp *= membrane_share;
  fabric.young.weft *= membrane_share;
  fabric.strain_limit = fabric.damping = fabric.yield_curvature = 0;
  fabric.bending_friction = fabric.bending_friction_weft = 0;
  // The guide does not know which way the threads run.
  for (Moduli* const moduli : {&fabric.young, &fabric.bending_young}) {
    const double mean = std::sqrt(moduli->warp * moduli->weft);
    *moduli = {mean, mean, usual_shear(mean, mean, fabric.poisson)};
  }
  fabric.tension = nullptr;
  return fabric;
}

Scene scene_of(const Guide& guide, int level, double membrane_share) {
  Scene scene;
  scene.parallel.reproducible = true;
  ClothSpec& cloth = scene.cloths.emplace_back();
  cloth.place = "--set: refine";
  cloth.shape = [&guide](const Comm& comm) { return share_guide(comm, guide); };
  cloth.refine = level;
  cloth.fabric = elastic(guide.fabric, membrane_share);
  for (const Fabric& fabric : guide.fabrics)
    cloth.panels.push_back({"", elastic(fabric, membrane_share), {}});
  cloth.membrane = [] { return make_plugin<Membrane>("isotropic"); };
  cloth.bending = [] { return make_plugin<Bending>("averaged"); };
  cloth.copies.resize(1);
  return scene;
}

/// The weights of a dense triangle's corners. Each two bits of its id say which quarter it is.
std::array<Vec3, 3> corner_weights(TriangleId id, int level) {
  std::array<Vec3, 3> w = Mat3::identity().rows;
  while (level-- > 0) {
    const Vec3 ab = 0.5 * (w[0] + w[1]), bc = 0.5 * (w[1] + w[2]), ca = 0.5 * (w[2] + w[0]);
    w = std::array<std::array<Vec3, 3>, 4>{
        {{w[0], ab, ca}, {ab, w[1], bc}, {ca, bc, w[2]}, {ab, bc, ca}}}[id >> 2 * level & 3];
  }
  return w;
}

}  // namespace

DenseMesh::DenseMesh(const Comm& comm, const Guide& guide, int level, double membrane_share)
    : model_(build_model(comm, scene_of(guide, level, membrane_share))),
      places_(model_.vertex_count()),
      route_(vertex_route(model_, Held::own)) {
  const LocalMesh& mesh = model_.mesh;
  // The lowest triangle has the last word, on any ranks.
  for (auto triangle = mesh.triangles.rbegin(); triangle != mesh.triangles.rend(); ++triangle) {
    const std::array<Vec3, 3> weights = corner_weights(triangle->id, level);
    for (int k = 0; k < 3; ++k)
      places_[triangle->vertices[k]] = {static_cast<std::int32_t>(triangle->id >> 2 * level),
                                        weights[k]};
  }
  mesh.halo.update(places_);
  sorted_.places = route_.collect([&](LocalIndex v) { return places_[v]; });
  sorted_.triangles = triangle_route(model_, Held::own).collect([&](LocalIndex t) {
    const auto [a, b, c] = mesh.triangles[t].vertices;
    return std::array{mesh.vertices[a].id, mesh.vertices[b].id, mesh.vertices[c].id};
  });
}

DensePart DenseMesh::part(std::span<const Vec3> x) const {
  return {route_.collect([&](LocalIndex v) { return x[v]; }), sorted_.places, sorted_.triangles};
}

std::vector<Mat3> triangle_frames(const Charts& charts, std::span<const Vec3> x) {
  std::vector<Mat3> frames(charts.guide().triangle_count());
  for (std::int32_t t = 0; t < std::ssize(frames); ++t) {
    const Deformation f = charts.deformation(t, x);
    const Vec3 normal = unit_or_zero(cross(f.u, f.v)),
               first = unit_or_zero(f.u + cross(f.v, normal));
    frames[t] = {{first, cross(normal, first), normal}};
  }
  return frames;
}

}  // namespace weft
