#include "collision/responses/oriented_contacts.hpp"

#include <algorithm>
#include <utility>

#include "collision/responses/pair_geometry.hpp"
#include "collision/responses/side_vote.hpp"

namespace weft {
namespace {

const char* const field_name = "kinematic.contacts";
// A contact is on one side of a sheet if its cosine with the sheet's normal is above the first, and
// is square if its sine is below the second.
constexpr double least_cosine = 0.5, most_sine = 0.1;

bool is_square(const ContactPair& pair, const PairPoints& x, const Vec3& separation) {
  const auto is_across = [&](const Vec3& side) {
    return std::abs(dot(side, separation)) <= most_sine * norm(side) * norm(separation);
  };
  if (pair.kind == PairKind::edge_edge) return is_across(x[1] - x[0]) && is_across(x[3] - x[2]);
  return is_across(x[2] - x[1]) && is_across(x[3] - x[1]) && is_across(x[3] - x[2]);
}

/// Whether a pair that is out of reach comes within it, when its present speed would have it touch.
bool arrives(const Contact& contact, const PairPoints& x, const PairPoints& move, double reach) {
  double closing = 0;
  for (int k = 0; k < 4; ++k)
    closing -= contact.closest.weights[k] * dot(move[k], contact.normal());
  const double room = contact.gap() - contact.range.distance;
  return closing > room &&
         norm(closest(contact.pair.kind, moved(x, move, room / closing)).separation) <= reach;
}

void turn_round(OrientedContact& contact) {
  contact.distance = -contact.distance;
  for (double& side : contact.memory.sides) side = -side;
}

}  // namespace

OrientedContacts::OrientedContacts(const CollisionContext& context, const Options& options)
    : model_(context.model),
      pairs_(context.pairs),
      options_(options),
      sides_(context.pairs.surface()) {
  pairs_.look_as_far_as({options.reach, options.reach});
}

double OrientedContacts::area_of(LocalIndex v) const { return pairs_.surface()[v].area; }

void OrientedContacts::gather(const State& state, double dt) {
  VertexField move = state.v;
  for (Vec3& m : move) m = dt * m;
  const NearList near = pairs_.along(state.x, move, options_.reach);
  std::vector<Contact> found;
  std::vector<std::pair<PairKey, std::size_t>> order;
  std::vector<ContactPair> pairs(near.size());
  for (std::size_t k = 0; k < near.size(); ++k) pairs[k] = near[k];
  add_corners_on_spheres(pairs_.surface(), pairs);
  for (const ContactPair& pair : pairs) {
    const PairPoints x = pair.points(pairs_.x());
    Closest nearest = closest(pair.kind, x);
    if (nearest.separation == Vec3{})  // then any side will do, since it will be put right
      nearest.separation =
          1e-30 * (pair.kind == PairKind::edge_edge ? cross(x[1] - x[0], x[3] - x[2])
                                                    : cross(x[2] - x[1], x[3] - x[1]));
    Contact contact{pair, nearest, norm(nearest.separation), range_of(pairs_.surface(), pair)};
    if (pair.kind == PairKind::point_plane &&
        dot(nearest.separation, cross(x[2] - x[1], x[3] - x[1])) < 0)
      contact.distance = -contact.distance;
    const double reach = contact.range.offset + options_.reach * contact.range.distance;
    if (contact.distance > reach && !arrives(contact, x, pair.points(pairs_.move()), reach))
      continue;
    order.emplace_back(permanent_key(pairs_.surface(), pair), found.size());
    found.push_back(contact);
  }
  std::ranges::sort(order);
  contacts_.clear();
  for (const auto& [key, k] : order)
    contacts_.push_back(
        {found[k],
         key,
         {},
         is_square(found[k].pair, found[k].pair.points(pairs_.x()), found[k].closest.separation)});
}

std::array<double, 2> OrientedContacts::apparent_sides(const OrientedContact& contact) const {
  const ContactPair& pair = contact.pair;
  const int first_count = pair.kind == PairKind::edge_edge ? 2 : 1;
  std::array<Vec3, 2> fronts;
  std::array is_oriented{true, true};
  for (int k = 0; k < 4; ++k) {
    const Vec3& normal = normals_[pair.vertices[k]];
    fronts[k < first_count ? 0 : 1] -= contact.closest.weights[k] * normal;
    is_oriented[k < first_count ? 0 : 1] &= normal != Vec3{};
  }
  if (pair.kind == PairKind::point_triangle) {
    const PairPoints x = pair.points(pairs_.x());
    fronts[1] = cross(x[2] - x[1], x[3] - x[1]);
  }
  std::array<double, 2> sides{};
  for (int p = 0; p < 2; ++p) {
    const double along = dot(fronts[p], contact.closest.separation);
    if (is_oriented[p] && std::abs(along) > least_cosine * norm(fronts[p]) * contact.distance)
      sides[p] = std::copysign(1.0, along);
  }
  return sides;
}

bool OrientedContacts::is_solid(const ContactPair& pair) const {
  const auto is_closed = [&](int k) {
    return sides_.outside_of(pairs_.surface()[pair.vertices[k]].vertex.object) != 0;
  };
  return options_.solid_obstacles && (is_closed(0) || is_closed(3));
}

/// True if it has sides that it did not have in the last step.
bool OrientedContacts::orient(OrientedContact& contact, double time, double dt) const {
  const Surface& surface = pairs_.surface();
  const auto& vertices = contact.pair.vertices;
  ContactMemory& memory = contact.memory;
  if (contact.pair.kind == PairKind::point_plane || contact.distance == 0 ||
      surface.object_of(vertices[0]).radius + surface.object_of(vertices[3]).radius > 0)
    return false;
  const std::array<double, 2> old = std::exchange(memory.sides, apparent_sides(contact));
  if (is_solid(contact.pair)) {
    if (memory.sides[0] * sides_.outside_of(surface[vertices[0]].vertex.object) +
            memory.sides[1] * sides_.outside_of(surface[vertices[3]].vertex.object) <
        0)
      turn_round(contact);
    return false;
  }
  // A pair that was lost may have come round a rim meanwhile, so both sheets must bear it out.
  const bool is_remnant = memory.seen < time - dt / 2;
  if (contact.is_square &&
      old[0] * memory.sides[0] + old[1] * memory.sides[1] <= (is_remnant ? -2 : -1))
    turn_round(contact);
  if (memory.sides != old) memory.since = time;
  return (memory.sides != old || is_remnant) && memory.sides[0] * memory.sides[1] != 0;
}

void OrientedContacts::hold_vote(double time) {
  std::vector<Ballot> ballots;
  std::vector<OrientedContact*> voters;
  for (OrientedContact& contact : contacts_) {
    const ContactMemory& memory = contact.memory;
    if (memory.sides[0] * memory.sides[1] == 0 || is_solid(contact.pair)) continue;
    double area = 0;
    for (int k = 0; k < 4 && contact.is_square; ++k)
      area += std::abs(contact.closest.weights[k]) * area_of(contact.pair.vertices[k]);
    const double age =
        std::min<double>((time - memory.since) * model_.scene.time.frame_rate, options_.memory);
    ballots.push_back({contact.pair, memory.sides, area * (1 + age), memory.since});
    voters.push_back(&contact);
  }
  const std::vector<bool> outvoted = find_outvoted(pairs_, ballots);
  for (std::size_t k = 0; k < voters.size(); ++k) {
    if (outvoted[k]) turn_round(*voters[k]);
  }
}

std::span<OrientedContact> OrientedContacts::find(const State& state, double dt) {
  gather(state, dt);
  normals_ = sides_.normals(state.x);
  remnants_.clear();
  const double oldest = state.time - options_.memory / model_.scene.time.frame_rate - dt / 2;
  auto next = contacts_.begin();
  for (PairRecord<ContactMemory> record : recall_pairs<ContactMemory>(state, field_name)) {
    ContactMemory& memory = record.memory;
    if (memory.seen < oldest && memory.is_crossed == 0) continue;
    while (next != contacts_.end() && next->key < record.key) ++next;
    if (next != contacts_.end() && next->key == record.key) {
      next->memory = memory;
    } else if (memory.sides[0] * memory.sides[1] != 0 || memory.dent > 0) {
      memory.force = 0;
      memory.friction = {};
      remnants_.push_back(record);
    }
  }
  bool has_news = false;
  for (OrientedContact& contact : contacts_) has_news |= orient(contact, state.time, dt);
  if (model_.comm.any(has_news)) hold_vote(state.time);
  return contacts_;
}

void OrientedContacts::remember(State& state, double dt) const {
  std::vector<PairRecord<ContactMemory>> records = remnants_;
  for (const OrientedContact& contact : contacts_) {
    ContactMemory& memory = records.emplace_back(contact.key, contact.memory).memory;
    memory.seen = state.time + dt;
    memory.is_crossed = contact.distance < 0 && contact.is_square ? 1 : 0;
  }
  std::ranges::inplace_merge(records, records.begin() + std::ssize(remnants_), {},
                             &PairRecord<ContactMemory>::key);
  remember_pairs(state, field_name, records);
}

}  // namespace weft
