#include "solvers/wrinkles/two_mesh/prolongation.hpp"

#include "framework/model/routes.hpp"

namespace weft {
namespace {

/// Splitting keeps the ids of the vertices, and gives higher ones to the new.
IdRoute route_of_kept(const Model& finer, VertexId count) {
  const auto id_of = [&](LocalIndex v) { return finer.mesh.vertices[v].id; };
  std::vector<LocalIndex> kept = first_indices(finer.vertex_count());
  std::erase_if(kept, [&](LocalIndex v) { return id_of(v) >= count; });
  return {finer.comm, count, kept, id_of};
}

}  // namespace

Prolongation::Prolongation(const Model& coarser, const Model& finer)
    : from_(vertex_route(coarser, Held::own)),
      to_(route_of_kept(finer, coarser.mesh_vertex_count)),
      local_count_(finer.vertex_count()) {
  for (LocalIndex v = 0; v < finer.owned_count(); ++v) parents_.push_back({v, v});
  const auto is_kept = [&](LocalIndex v) {
    return finer.mesh.vertices[v].id < coarser.mesh_vertex_count;
  };
  // The only kept neighbours of a new vertex are the ends of its edge, and a kept one has none.
  for (const auto& triangle : finer.mesh.triangles) {
    for (const LocalIndex parent : triangle.vertices) {
      if (!is_kept(parent)) continue;
      for (const LocalIndex v : triangle.vertices) {
        if (v == parent || v >= finer.owned_count()) continue;
        auto& [first, second] = parents_[v];
        if (first != parent) (first == v ? first : second) = parent;
      }
    }
  }
}

VertexField Prolongation::operator()(std::span<const Vec3> coarser) const {
  VertexField kept(local_count_), finer;
  to_.fetch<Vec3>(from_.collect(coarser, 1), 1, kept);
  for (const auto [a, b] : parents_) finer.push_back(0.5 * (kept[a] + kept[b]));
  return finer;
}

}  // namespace weft
