#include "collision/responses/impact_zones.hpp"

#include <limits>
#include <utility>

#include "framework/parallel/exchange.hpp"

namespace weft {
namespace {

constexpr VertexId no_zone = std::numeric_limits<VertexId>::max();

/// A vertex of a zone, or with no mass, one that is driven and that the zone has met.
struct Member {
  VertexId zone, id;
  double mass;
  Vec3 x, v;
};

struct RigidMotion {
  Vec3 centre, velocity, spin;
};

RigidMotion motion_of(std::span<const Member> members, bool may_turn) {
  if (const auto driven = std::ranges::find(members, 0.0, &Member::mass); driven != members.end())
    return {{}, driven->v, {}};
  double mass = 0;
  Vec3 moment, momentum;
  for (const Member& member : members) {
    mass += member.mass;
    moment += member.mass * member.x;
    momentum += member.mass * member.v;
  }
  RigidMotion motion{moment / mass, momentum / mass, {}};
  Mat3 inertia;
  Vec3 angular;
  for (const Member& member : members) {
    const Vec3 arm = member.x - motion.centre;
    inertia += member.mass * (Mat3::identity(squared_norm(arm)) - outer(arm, arm));
    angular += member.mass * cross(arm, member.v - motion.velocity);
  }
  // A zone on one line has no inertia about it.
  const double size = inertia[0].x + inertia[1].y + inertia[2].z;
  if (may_turn && size > 0) motion.spin = inverse(inertia + Mat3::identity(1e-9 * size)) * angular;
  return motion;
}

}  // namespace

std::vector<VertexId> ImpactZones::label() const {
  std::vector<VertexId> labels(model_.vertex_count(), no_zone);
  const auto is_free = [&](LocalIndex v) { return surface_[v].vertex.motion < 0; };
  for (bool is_changing = true; model_.comm.any(is_changing);) {
    surface_.spread(labels);
    is_changing = false;
    for (const ContactPair& pair : pairs_) {
      VertexId lowest = no_zone;
      for (const LocalIndex v : pair.vertices)
        lowest = is_free(v) ? std::min({lowest, labels[v], surface_[v].vertex.id}) : lowest;
      for (const LocalIndex v : pair.vertices) {
        if (model_.mesh.owns(v) && is_free(v))
          is_changing |= std::exchange(labels[v], lowest) != lowest;
      }
    }
  }
  return labels;
}

void ImpactZones::absorb(std::span<const Hit> hits, State& state, double dt, bool may_turn) {
  for (const Hit& hit : hits) pairs_.push_back(hit.pair);
  const std::vector<VertexId> labels = label();
  const auto home = [&](VertexId zone) { return static_cast<int>(zone % model_.comm.size()); };
  VertexField velocities = state.v;
  surface_.extend(velocities);

  Mail<Member> mail;
  std::vector<VertexId> zones;
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    if (labels[v] == no_zone) continue;
    mail[home(labels[v])].push_back(
        {labels[v], model_.mesh.vertices[v].id, model_.mass[v], state.x[v], state.v[v]});
    zones.push_back(labels[v]);
  }
  for (const ContactPair& pair : pairs_) {
    const VertexId zone =
        labels[std::ranges::min(pair.vertices, {}, [&](LocalIndex v) { return labels[v]; })];
    for (const LocalIndex v : pair.vertices) {
      if (zone != no_zone && surface_[v].vertex.motion >= 0)
        mail[home(zone)].push_back({zone, surface_[v].vertex.id, 0, {}, velocities[v]});
    }
  }
  // In order of id, so that the sums have the same bits on any ranks.
  std::vector<Member> members = deliver(model_.comm, std::move(mail));
  std::ranges::sort(members, {},
                    [](const Member& member) { return std::pair(member.zone, member.id); });
  std::map<VertexId, RigidMotion> motions;
  const std::vector<RigidMotion> answers = ask(model_.comm, zones, home, [&](VertexId zone) {
    if (!motions.contains(zone))
      motions[zone] =
          motion_of(std::ranges::equal_range(members, zone, {}, &Member::zone), may_turn);
    return motions[zone];
  });

  auto answer = answers.begin();
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    if (labels[v] == no_zone) continue;
    const auto& [centre, velocity, spin] = *answer++;
    const Vec3 arm = state.x[v] - centre;
    const double rate = norm(spin);
    state.v[v] =
        rate > 0 ? velocity + (rotation(spin / rate, rate * dt) * arm - arm) / dt : velocity;
  }
  model_.mesh.halo.update(state.v);
}

}  // namespace weft
