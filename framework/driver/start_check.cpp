#include "framework/driver/start_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "framework/core/text.hpp"
#include "framework/geometry/predicates.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

constexpr std::size_t most_evidence = 5000;  // pairs from each rank
constexpr std::size_t most_named = 3;

struct Side {
  TriangleId id;
  std::int64_t object;
  std::array<Vec3, 3> corners;
};

/// The lower id first.
using Fault = std::array<Side, 2>;

auto ids_of(const Fault& fault) { return std::tie(fault[0].id, fault[1].id); }

bool edge_pierces(const Element& edges, const Element& face, std::span<const Vec3> x) {
  const auto [a, b, c] = face.vertices;
  for (int k = 0; k < 3; ++k) {
    const LocalIndex p = edges.vertices[k], q = edges.vertices[(k + 1) % 3];
    if (!face.has(p) && !face.has(q) && segment_meets_triangle(x[p], x[q], x[a], x[b], x[c]))
      return true;
  }
  return false;
}

/// Each pair is kept by the rank that owns the first corner of its lower triangle.
std::vector<Fault> find_crossings(const Model& model, std::span<const Vec3> start,
                                  Detector& detector) {
  Surface surface(model);
  std::vector<Vec3> x(start.begin(), start.end()), still(x.size());
  std::vector<std::uint8_t> fresh(x.size(), 1);
  surface.sweep(x, still, fresh, 0);
  const auto side = [&](const ElementGroup& group, std::int32_t e) {
    const auto [a, b, c] = group.elements[e].vertices;
    return Side{group.ids[e], surface[a].vertex.object, {x[a], x[b], x[c]}};
  };
  std::vector<Fault> faults;
  const ElementGroup& own = surface.groups().own;
  detector.find(surface.groups(),
                [&](const ElementGroup& other, std::span<const ElementPair> pairs) {
                  for (const auto [i, j] : pairs) {
                    const Element &a = own.elements[i], &b = other.elements[j];
                    const bool in_order = own.ids[i] < other.ids[j];
                    if (b.corners < 3 || !model.mesh.owns((in_order ? a : b).vertices[0])) continue;
                    if (!edge_pierces(a, b, x) && !edge_pierces(b, a, x)) continue;
                    faults.push_back(in_order ? Fault{side(own, i), side(other, j)}
                                              : Fault{side(other, j), side(own, i)});
                  }
                });
  return faults;
}

/// Cloth triangles with a corner behind a plane, which is solid there.
void add_buried(const Model& model, std::span<const Vec3> x, std::vector<Fault>& faults) {
  for (std::int64_t index = 0; index < std::ssize(model.objects); ++index) {
    if (model.objects[index].kind != Object::Kind::plane) continue;
    const auto plane = x.subspan(model.first_local(model.objects[index]), 3);
    const auto buried = [&](LocalIndex v) {
      return orientation(plane[0], plane[1], plane[2], x[v]) <= 0;
    };
    for (const Triangle& triangle : model.mesh.triangles) {
      if (!model.mesh.counts(triangle) || std::ranges::none_of(triangle.vertices, buried)) continue;
      const auto [a, b, c] = triangle.vertices;
      faults.push_back({Side{triangle.id, model.mesh.vertices[a].object, {x[a], x[b], x[c]}},
                        Side{model.objects[index].first_triangle, index, {}}});
    }
  }
}

std::string name_of(const Model& model, const Side& side) {
  const Object& object = model.objects[side.object];
  if (object.kind == Object::Kind::plane)
    return fmt::format("the solid side of '{}'", printable(object.name));
  return fmt::format("triangle {} of '{}'", side.id - object.first_triangle,
                     printable(object.name));
}

void add_triangle(Mesh& mesh, const std::array<Vec3, 3>& corners) {
  const VertexId first = std::ssize(mesh.points);
  mesh.points.insert(mesh.points.end(), corners.begin(), corners.end());
  mesh.triangles.push_back({first, first + 1, first + 2});
}

BadStart report_crossings(const Model& model, std::vector<Fault> faults, std::int64_t count) {
  std::ranges::sort(faults, {}, ids_of);
  faults.resize(std::min(faults.size(), most_evidence));
  faults = deliver(model.comm, Mail<Fault>{{0, faults}});
  std::ranges::sort(faults, {}, ids_of);
  BadStart bad;
  std::string examples;
  std::set<TriangleId> shown;
  for (std::size_t k = 0; k < faults.size(); ++k) {
    if (k < most_named) {
      examples += fmt::format("{}{} and {}", k > 0 ? "; " : "", name_of(model, faults[k][0]),
                              name_of(model, faults[k][1]));
    }
    for (const Side& side : faults[k]) {
      if (model.objects[side.object].kind != Object::Kind::plane && shown.insert(side.id).second)
        add_triangle(bad.evidence, side.corners);
    }
  }
  bad.message = model.comm.broadcast(
      fmt::format("the start intersects in {} {} ({}{}); move the objects apart", count,
                  count == 1 ? "place" : "places", examples,
                  std::cmp_greater(count, most_named) ? "; ..." : ""));
  return bad;
}

std::optional<BadStart> check_offsets(const Model& model, std::span<const Vec3> x,
                                      NearPairs& pairs) {
  const std::vector<Contact>& contacts = pairs.contacts(x);
  std::vector<std::array<Vec3, 3>> triangles;
  for (const Contact& contact : contacts) {
    if (contact.gap() > 0 || !pairs.counts(contact.pair) || triangles.size() >= most_evidence)
      continue;
    const PairPoints p = contact.pair.points(pairs.x());
    triangles.push_back(contact.pair.kind == PairKind::point_triangle
                            ? std::array{p[1], p[2], p[3]}
                            : std::array{p[0], p[1], p[2]});
    if (contact.pair.kind == PairKind::point_plane)
      triangles.back() = {p[0], p[0], p[0] - contact.closest.separation};
  }
  const std::optional<Contact> worst = tightest(model.comm, contacts);
  if (!model.comm.any(worst && worst->gap() <= 0)) return std::nullopt;
  BadStart bad;
  for (const auto& corners : deliver(model.comm, Mail<std::array<Vec3, 3>>{{0, triangles}}))
    add_triangle(bad.evidence, corners);
  if (worst) {
    bad.message = fmt::format(
        "at the start, {} {} by {:.3g} m; move them apart{}",
        describe(pairs.surface(), worst->pair),
        model.scene.collision.offset > 0 ? "are within collision.offset" : "overlap",
        0 - worst->gap(), model.scene.collision.offset > 0 ? ", or lower the offset" : "");
  }
  bad.message = model.comm.broadcast(bad.message, model.comm.max(worst ? model.comm.rank() : 0));
  return bad;
}

}  // namespace

std::optional<BadStart> check_start(const Model& model, std::span<const Vec3> x, Detector& detector,
                                    NearPairs& pairs) {
  std::vector<Fault> faults = find_crossings(model, x, detector);
  add_buried(model, x, faults);
  const auto count = model.comm.sum<std::int64_t>(std::ssize(faults));
  if (count > 0) return report_crossings(model, std::move(faults), count);
  return check_offsets(model, x, pairs);
}

}  // namespace weft
