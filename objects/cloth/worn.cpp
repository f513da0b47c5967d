#include "objects/cloth/worn.hpp"

#include "framework/garments/mesher.hpp"
#include "framework/garments/pattern.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/geometry/mesh_search.hpp"
#include "framework/model/routes.hpp"
#include "framework/model/state.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

/// On every rank, `value_of(local index)` for each member of the joins.
template <class ValueOf>
std::vector<Vec3> at_members(const Model& model, const Joins& joins, ValueOf value_of) {
  std::vector<Vec3> values(joins.members().size());
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (const std::int64_t k = joins.find(model.mesh.vertices[v].id); k >= 0)
      values[k] = value_of(v);
  }
  model.comm.sum_each(values);
  return values;
}

/// For the first member of each group, the centre of mass of all.
std::vector<Vec3> weld_points(const Model& model, const Joins& joins, std::span<const Vec3> x) {
  std::vector<Vec3> points = at_members(model, joins, [&](LocalIndex v) { return x[v]; });
  std::vector<Vec3> masses =
      at_members(model, joins, [&](LocalIndex v) { return Vec3{model.mass[v], 0, 0}; });
  for (std::int64_t k = 0; k < std::ssize(points); ++k) {
    const std::int64_t first = joins.find(joins.members()[k].second);
    if (first == k) continue;
    masses[first].x += masses[k].x;
    points[first] += masses[k].x / masses[first].x * (points[k] - points[first]);
  }
  return points;
}

}  // namespace

MeshShare worn_share(const Model& model, const Object& object, std::span<const Vec3> x) {
  const Joins joins(model.stitching.stitches);
  const std::vector<Vec3> welds = weld_points(model, joins, x);
  std::vector<VertexId> lost;
  for (const auto& [id, group] : joins.members()) {
    if (id != group && id >= object.first_vertex && id < object.first_vertex + object.vertex_count)
      lost.push_back(id);
  }
  const auto number_of = [&](VertexId id) {
    id = joins.group(id);
    return id - object.first_vertex - (std::ranges::lower_bound(lost, id) - lost.begin());
  };
  MeshShare share = own_share(model, object);
  share.vertex_count -= std::ssize(lost);
  share.vertices.clear();
  VertexField placed(x.begin(), x.end());
  copy_to_aliases(model, placed);
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    const Vertex& vertex = model.mesh.vertices[v];
    if (&model.object_of(v) != &object || joins.group(vertex.id) != vertex.id) continue;
    const std::int64_t k = joins.find(vertex.id);
    share.vertices.push_back({number_of(vertex.id), k < 0 ? placed[v] : welds[k]});
  }
  for (TriangleRecord& triangle : share.triangles) {
    for (VertexId& v : triangle.vertices) v = number_of(object.first_vertex + v);
  }
  for (EdgeStitch& stitch : share.stitching.lasting) {
    for (VertexId* v : {&stitch.vertex, &stitch.a, &stitch.b})
      *v = number_of(object.first_vertex + *v);
  }
  share.stitching.lasting = tidied(std::move(share.stitching.lasting));
  for (Alias& alias : share.aliases)
    alias = {number_of(object.first_vertex + alias.vertex),
             number_of(object.first_vertex + alias.original)};
  return share;
}

std::vector<double> stitch_lengths(const Model& model, std::span<const Vec3> x) {
  const Joins joins(model.stitching.stitches);
  const std::vector<Vec3> points = at_members(model, joins, [&](LocalIndex v) { return x[v]; });
  std::vector<double> lengths;
  lengths.reserve(model.stitching.stitches.size());
  for (const Stitch& stitch : model.stitching.stitches)
    lengths.push_back(norm(points[joins.find(stitch.a)] - points[joins.find(stitch.b)]));
  return lengths;
}

std::vector<GarmentPoint> locate_on(const Comm& comm, const MeshShare& garment,
                                    const MeshShare& pattern) {
  std::vector<Vec3> flat(pattern.vertices.size());
  for (const TriangleRecord& t : pattern.triangles) {
    for (int k = 0; k < 3; ++k) flat[t.vertices[k]] = t.rest[k];
  }
  comm.broadcast(flat);

  const std::vector<Vec3> worn = corner_starts(comm, garment);
  Mesh panels;
  for (const TriangleRecord& t : garment.triangles) {
    const VertexId first = std::ssize(panels.points);
    panels.points.insert(panels.points.end(), t.rest.begin(), t.rest.end());
    panels.triangles.push_back({first, first + 1, first + 2});
  }
  const MeshSearch search(std::move(panels));
  struct Offer {
    GarmentPoint point;
    double distance;
    TriangleId triangle;
  };
  std::vector<Offer> offers;
  for (std::int64_t v = 0; v < std::ssize(flat); ++v) {
    const auto [place, distance] = search.closest(flat[v], 0.9 * panel_spacing);
    if (std::isinf(distance)) continue;
    const TriangleRecord& t = garment.triangles[place.triangle];
    const auto w = point_plane(flat[v], t.rest[0], t.rest[1], t.rest[2]).weights;
    const Vec3 weights{-w[1], -w[2], -w[3]};
    offers.push_back(
        {{v, t.vertices, weights, blend(search.mesh().triangles, worn, {place.triangle, weights})},
         distance,
         t.id});
  }
  offers = deliver(comm, Mail<Offer>{{0, offers}});
  std::ranges::sort(offers, {}, [](const Offer& offer) {
    return std::tuple{offer.point.vertex, offer.distance, offer.triangle};
  });
  std::vector<GarmentPoint> points;
  for (const Offer& offer : offers) {
    if (points.empty() || points.back().vertex != offer.point.vertex) points.push_back(offer.point);
  }
  return points;
}

SharedMeshSource pattern_source(std::shared_ptr<const SewingPattern> pattern,
                                SharedMeshSource drape) {
  return [pattern = std::move(pattern), drape = std::move(drape)](const Comm& comm) {
    MeshShare whole = whole_pattern(comm, *pattern);
    if (drape) {
      for (const GarmentPoint& point : locate_on(comm, drape(comm), whole))
        whole.vertices[point.vertex].rest = point.position;
    }
    return deal_out(comm, std::move(whole));
  };
}

}  // namespace weft
