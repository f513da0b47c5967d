#include "framework/driver/start_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "framework/contact/crossings.hpp"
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

/// Each pair is kept by the rank that owns the first corner of its lower triangle.
std::vector<Fault> find_crossings(const Model& model, std::span<const Vec3> start,
                                  Detector& detector) {
  CrossingSearch search(model, detector);
  std::vector<Fault> faults;
  for (const Crossing& crossing : search.find(start)) {
    const auto side = [&](int k) {
      const auto [a, b, c] = crossing.elements[k].vertices;
      return Side{crossing.ids[k],
                  search.surface()[a].vertex.object,
                  {search.x()[a], search.x()[b], search.x()[c]}};
    };
    if (model.mesh.owns(crossing.elements[0].vertices[0])) faults.push_back({side(0), side(1)});
  }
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
      if (!model.mesh.counts(triangle) || model.is_obstacle(triangle.vertices[0]) ||
          (triangle.is_segment() && model.is_rigid(triangle)) ||
          std::ranges::none_of(triangle.vertices, buried))
        continue;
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
  return fmt::format("{} {} of '{}'", object.is_hair() ? "segment" : "triangle",
                     side.id - object.first_triangle, printable(object.name));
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
  bad.message = model.comm.broadcast(fmt::format(
      "the start intersects in {} {} ({}{}); move the objects apart{}", count,
      count == 1 ? "place" : "places", examples, std::cmp_greater(count, most_named) ? "; ..." : "",
      model.scene.collision.untangler ? ", since untangling could not"
                                      : ", or set collision.untangle"));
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

std::string Repair::text() const {
  return fmt::format("Untangling moved {} vertices, by {:.3g} mm on average and {:.3g} mm at most.",
                     vertices, 1e3 * mean, 1e3 * furthest);
}

Repair measure_repair(const Model& model, std::span<const Vec3> shifts) {
  Repair repair;
  Sum sum(true);
  for (const Vec3& shift : shifts.first(model.owned_count())) {
    repair.vertices += shift != Vec3{} ? 1 : 0;
    repair.furthest = std::max(repair.furthest, norm(shift));
    sum += norm(shift);
  }
  const std::int64_t count = model.comm.sum(repair.vertices);
  return {count, model.comm.max(repair.furthest),
          sum.total(model.comm) / std::max(1.0, static_cast<double>(count))};
}

std::optional<BadStart> check_start(const Model& model, std::span<const Vec3> x, Detector& detector,
                                    NearPairs& pairs) {
  std::vector<Fault> faults = find_crossings(model, x, detector);
  add_buried(model, x, faults);
  const auto count = model.comm.sum<std::int64_t>(std::ssize(faults));
  if (count > 0) return report_crossings(model, std::move(faults), count);
  return check_offsets(model, x, pairs);
}

}  // namespace weft
