#include "framework/driver/start_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "framework/contact/crossings.hpp"
#include "framework/contact/crowding.hpp"
#include "framework/contact/tightest_contact.hpp"
#include "framework/core/text.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// A rank stops looking once it has found more faults than this.
constexpr std::size_t most_faults = 500;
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
                                  BroadPhase& detector) {
  CrossingSearch search(model, detector);
  std::vector<Fault> faults;
  search.scan(start, [&](const Crossing& crossing) {
    const auto side = [&](int k) {
      const auto [a, b, c] = crossing.elements[k].vertices;
      return Side{crossing.ids[k],
                  search.surface()[a].vertex.object,
                  {search.x()[a], search.x()[b], search.x()[c]}};
    };
    if (model.mesh.owns(crossing.elements[0].vertices[0])) faults.push_back({side(0), side(1)});
    return faults.size() > most_faults;
  });
  return faults;
}

/// Cloth triangles with a corner behind a plane, which is solid there.
void add_buried(const Surface& surface, std::span<const Vec3> x, std::vector<Fault>& faults) {
  const Model& model = surface.model();
  for (std::int64_t index = 0; index < std::ssize(model.objects); ++index) {
    if (model.objects[index].shape != Object::Shape::plane) continue;
    model.mesh.for_each_cell([&](const auto& cell) {
      const LocalIndex a = cell.vertices[0], b = cell.vertices[1], c = cell.vertices.back();
      if (faults.size() > most_faults || !model.mesh.counts(cell) || model.is_obstacle(a) ||
          !surface[a].collides || !surface[b].collides || !surface[c].collides ||
          (model.object_of(a).matter.is_rooted && model.is_rigid(cell)) ||
          !is_buried(model, model.objects[index], cell.vertices, x))
        return;
      faults.push_back({Side{cell.id, model.mesh.vertices[a].object, {x[a], x[b], x[c]}},
                        Side{model.objects[index].first_element, index, {}}});
    });
  }
}

std::string name_of(const Model& model, const Side& side) {
  const Object& object = model.objects[side.object];
  if (object.shape == Object::Shape::plane)
    return fmt::format("the solid side of '{}'", printable(object.name));
  return fmt::format("{} {} of '{}'",
                     object.shape == Object::Shape::segments ? "segment" : "triangle",
                     side.id - object.first_element, printable(object.name));
}

void add_triangle(Mesh& mesh, const std::array<Vec3, 3>& corners) {
  const VertexId first = std::ssize(mesh.points);
  mesh.points.insert(mesh.points.end(), corners.begin(), corners.end());
  mesh.triangles.push_back({first, first + 1, first + 2});
}

BadStart report_crossings(const Model& model, std::vector<Fault> faults, std::int64_t count) {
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
      if (model.objects[side.object].shape != Object::Shape::plane && shown.insert(side.id).second)
        add_triangle(bad.evidence, side.corners);
    }
  }
  bad.message = model.comm.broadcast(fmt::format(
      "the start intersects in {} {} ({}{}); move the objects apart{}",
      std::cmp_greater(count, most_faults) ? fmt::format("over {}", most_faults)
                                           : std::to_string(count),
      count == 1 ? "place" : "places", examples, std::cmp_greater(count, most_named) ? "; ..." : "",
      model.scene.collision.untangler ? ", since untangling could not"
                                      : ", or set collision.untangle"));
  return bad;
}

/// Collective. The contacts are this rank's pairs that are within their offset, and some rank has
/// one.
BadStart report_overlaps(const NearPairs& pairs, std::span<const Contact> contacts) {
  const Model& model = pairs.surface().model();
  std::vector<std::array<Vec3, 3>> triangles;
  for (const Contact& contact : contacts) {
    if (!pairs.counts(contact.pair) || triangles.size() >= most_faults) continue;
    const PairPoints p = contact.pair.points(pairs.x());
    triangles.push_back(contact.pair.kind == PairKind::point_triangle
                            ? std::array{p[1], p[2], p[3]}
                            : std::array{p[0], p[1], p[2]});
    if (contact.pair.kind == PairKind::point_plane)
      triangles.back() = {p[0], p[0], p[0] - contact.closest.separation};
  }
  const std::optional<Contact> worst = TightestContact(pairs.surface(), contacts).of_all();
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

std::optional<BadStart> check_gaps(const Model& model, std::span<const Vec3> x, NearPairs& pairs) {
  std::vector<Contact> overlaps;
  ContactCrowding crowding(model);
  const bool is_cut_short = pairs.screen_contacts(x, [&](const Contact& contact) {
    if (contact.gap() <= 0) overlaps.push_back(contact);
    return overlaps.size() > most_faults || crowding.is_too_much_with(contact.pair);
  });
  if (!is_cut_short) {
    overlaps.clear();
    std::ranges::copy_if(pairs.contacts(x), std::back_inserter(overlaps),
                         [](const Contact& contact) { return contact.gap() <= 0; });
  }
  if (model.comm.any(!overlaps.empty())) return report_overlaps(pairs, overlaps);
  if (!is_cut_short) return std::nullopt;
  return BadStart{
      fmt::format("at the start, so many layers lie within the range of contact, {:.3g} m, of each "
                  "other that their contacts would not fit in memory; move them further apart, or "
                  "lower collision.distance",
                  model.scene.collision.range()),
      {}};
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

std::optional<BadStart> check_start(const Model& model, std::span<const Vec3> x,
                                    BroadPhase& detector, NearPairs& pairs) {
  const LongPhase phase("checking the start");
  std::vector<Fault> faults = find_crossings(model, x, detector);
  add_buried(pairs.surface(), x, faults);
  const auto count = model.comm.sum<std::int64_t>(std::ssize(faults));
  if (count > 0) return report_crossings(model, std::move(faults), count);
  return check_gaps(model, x, pairs);
}

bool is_beyond_repair(const Model& model, std::span<const Vec3> x, BroadPhase& detector,
                      NearPairs& pairs) {
  const LongPhase phase("checking the start");
  CrossingSearch search(model, detector);
  CrossingCrowding crossings(search);
  if (model.comm.any(
          search.scan(x, [&](const Crossing& each) { return crossings.is_too_much_with(each); })))
    return true;
  ContactCrowding contacts(model);
  return pairs.screen_contacts(
      x, [&](const Contact& each) { return contacts.is_too_much_with(each.pair); });
}

}  // namespace weft
