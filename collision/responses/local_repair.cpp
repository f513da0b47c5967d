#include "collision/responses/local_repair.hpp"

#include <algorithm>
#include <cmath>

#include "collision/responses/pair_geometry.hpp"

namespace weft {
namespace {

// A vertex is pushed by about this share of its spacing at most. More would stretch the cloth.
constexpr double longest_push = 0.15;
constexpr int repair_rounds = 3, repair_sweeps = 6;
constexpr double sweep_relaxation = 1.4;
// A repair that lets this share of the move through needs no further round.
constexpr double good_share = 0.8;
// A pair is relieved if it is this share of its reach closer than its predicted load would have it.
constexpr double relief_slack = 0.03;
// The sine of the largest angle at which two primitives still meet head on.
constexpr double head_on_sine = 0.3;

/// Whether two primitives face each other along the unit vector `normal`, and their relative move
/// `approach` brings them together along that normal.
bool meet_head_on(PairKind kind, const PairPoints& x, const Vec3& normal, const Vec3& approach) {
  if (kind != PairKind::edge_edge && kind != PairKind::point_triangle) return false;
  const auto is_across = [&](const Vec3& edge) {
    return std::abs(dot(normal, edge)) <= head_on_sine * norm(edge);
  };
  return dot(normal, approach) < 0 &&
         norm(cross(normal, approach)) <= head_on_sine * norm(approach) &&
         is_across(kind == PairKind::edge_edge ? x[1] - x[0] : x[2] - x[1]) &&
         is_across(x[3] - x[2]);
}

}  // namespace

double LocalRepair::share_out(Clearance& clearance) const {
  double mobility = 0, leverage = 0, area = HUGE_VAL;
  for (int k = 0; k < 4; ++k) {
    const ContactVertex& vertex = pairs_.surface()[clearance.vertices[k]];
    if (vertex.area == 0 || vertex.vertex.motion >= 0 ||
        !pairs_.active().has(clearance.vertices[k]))
      continue;
    clearance.shares[k] = clearance.weights[k] / vertex.mass;
    mobility += clearance.weights[k] * clearance.shares[k];
    leverage = std::max(leverage, std::abs(clearance.shares[k]));
    area = std::min(area, vertex.area);
  }
  if (!(mobility > 0)) return 0;
  for (double& share : clearance.shares) share /= mobility;
  return longest_push * std::sqrt(area) * mobility / leverage;
}

std::pair<LocalRepair::Clearance, bool> LocalRepair::clearance_for(const Hit& hit) const {
  const auto& [pair, time] = hit;
  const PairPoints x = pair.points(pairs_.x());
  const auto [weights, separation] = closest(pair.kind, moved(x, pair.points(pairs_.move()), time));
  const Vec3 apart = closest(pair.kind, x).separation,
             approach = weighted_sum(pair.vertices, weights, pairs_.move());
  // At the hit the gap is so small that the least offset tilts the normal at a sheet's border.
  // A push along that normal would take the border past its neighbour's.
  const Vec3 normal =
      normalized(meet_head_on(pair.kind, x, normalized(apart), approach) ? apart : separation);
  Clearance clearance{pair.vertices, weights, normal};
  const double most_missing = share_out(clearance), closing = -dot(normal, approach);

  // The pair keeps its gap. One with next to no reach gets a margin for its turning on the way.
  const PairRange range = range_of(pairs_.surface(), pair);
  const double gap = std::clamp(norm(apart) - range.offset, 0.3 * range.distance,
                                0.9 * range.distance),
               margin = pair.scale < 1 ? std::min(0.1 * std::abs(closing),
                                                  0.05 * model_.scene.collision.distance)
                                       : 0;
  clearance.least =
      range.offset + gap + margin - dot(normal, weighted_sum(pair.vertices, weights, pairs_.x()));
  return {clearance, most_missing > 0 && (1 - time) * closing <= most_missing};
}

bool LocalRepair::are_pushes_small() const {
  const auto timer = profile_.time(Phase::ccd);
  return std::ranges::all_of(check_.hits(),
                             [&](const Hit& hit) { return clearance_for(hit).second; });
}

void LocalRepair::add_hits(std::vector<Clearance>& clearances) {
  const auto timer = profile_.time(Phase::ccd);
  sort_by_ids(pairs_.surface(), check_.hits());
  clearances.reserve(clearances.size() + check_.hits().size());
  for (const Hit& hit : check_.hits()) clearances.push_back(clearance_for(hit).first);
}

void LocalRepair::add_pushes(const Clearance& clearance) {
  const auto& [vertices, weights, normal, least, shares] = clearance;
  const double missing = least - dot(normal, weighted_sum(vertices, weights, move_));
  for (int k = 0; k < 4 && missing > 0; ++k) {
    const LocalIndex v = vertices[k];
    const double push = missing * shares[k];
    if (push == 0 || !model_.mesh.owns(v)) continue;
    if (sizes_[v] == 0) pushed_.push_back(v);
    // Each vertex takes a mean of its pushes, in which the larger count for more.
    pushes_[v] += std::abs(push) * push * normal;
    sizes_[v] += std::abs(push);
  }
}

void LocalRepair::push_apart(const std::function<void()>& add_all) {
  const auto timer = profile_.time(Phase::ccd);
  pushes_.resize(model_.owned_count());
  sizes_.resize(model_.owned_count());
  for (int sweep = 0; sweep < repair_sweeps; ++sweep) {
    pairs_.surface().extend(move_);
    add_all();
    for (const LocalIndex v : pushed_)
      move_[v] += sweep_relaxation * (std::exchange(pushes_[v], {}) / std::exchange(sizes_[v], 0));
    pushed_.clear();
    move_.resize(model_.vertex_count());
    model_.mesh.halo.update(move_);
  }
}

void LocalRepair::give(double share, std::span<Vec3> move) const {
  pairs_.active().for_each(model_.vertex_count(),
                           [&](LocalIndex v) { move[v] = share * move_[v]; });
}

double LocalRepair::check(std::span<const Vec3> x) {
  check_.find_hits(x, move_);
  return check_.safe_share();
}

double LocalRepair::deflect(std::span<const Vec3> x, std::span<Vec3> move) {
  // A move that needs large pushes is not repaired in part either. It may be one that drives a
  // loaded sheet through a stack, and pushes would then shove the layers' corners past each other,
  // where friction would hold them.
  if (model_.comm.any(!are_pushes_small())) return 0;

  move_.assign(move.size(), {});
  pairs_.active().for_each(model_.vertex_count(), [&](LocalIndex v) { move_[v] = move[v]; });
  std::vector<Clearance> clearances;
  const double plain = check_.safe_share();
  double best = plain;
  for (int round = 0; round == 0 || (round < repair_rounds && best < good_share); ++round) {
    add_hits(clearances);
    push_apart([&] {
      for (const Clearance& clearance : clearances) add_pushes(clearance);
    });
    const double time = check(x);
    if (time <= best) continue;
    best = time;
    give(time, move);
  }
  return best > plain ? best : 0;
}

bool LocalRepair::relieve(std::span<const Vec3> x, std::span<Vec3> move) {
  const std::vector<BarrierEnergy::Touch>& touches = barrier_.touches(x);
  const std::vector<Contact>& contacts = barrier_.nearby(x);
  // Few touches ever need a push, so the rest of a clearance is worked out only for those.
  std::vector<double> leasts(touches.size());
  const auto clearance_of = [&](std::size_t k) {
    const Contact& contact = contacts[touches[k].contact];
    Clearance clearance{contact.pair.vertices, contact.closest.weights, contact.normal(),
                        leasts[k]};
    share_out(clearance);
    return clearance;
  };
  bool is_any_too_deep = false;
  for (std::size_t k = 0; k < touches.size(); ++k) {
    const Contact& contact = contacts[touches[k].contact];
    leasts[k] = barrier_.law_of(touches[k]).gap_under(touches[k].load) -
                relief_slack * contact.range.distance - contact.gap();
    is_any_too_deep = is_any_too_deep || (leasts[k] > 0 && clearance_of(k).can_move());
  }
  if (!model_.comm.any(is_any_too_deep)) return false;

  move_.assign(move.size(), {});
  push_apart([&] {
    for (std::size_t k = 0; k < touches.size(); ++k) {
      const Contact& contact = contacts[touches[k].contact];
      const Vec3 parting = weighted_sum(contact.pair.vertices, contact.closest.weights, move_);
      if (leasts[k] > dot(contact.closest.separation, parting) / contact.distance)
        add_pushes(clearance_of(k));
    }
  });
  give(check(x), move);
  return true;
}

}  // namespace weft
