#include "collision/responses/barrier_energy.hpp"

#include <optional>
#include <utility>

#include "collision/responses/pair_geometry.hpp"
#include "framework/core/smoothstep.hpp"

namespace weft {
namespace {

// Pairs with a point are followed out to this share of their reach, so that one which a move has
// lifted out of contact keeps its load.
constexpr double followed_share = 1.5;
// Two edges are followed only a little past a guard's reach, which leaves out the many pairs
// between flat sheets.
constexpr double followed_guard_share = 0.97;
// A rim's sideways push is taken back wholly up to the first sine of its tilt, and not at all from
// the second.
constexpr double level_tilt = 0.2, steep_tilt = 0.4;

// A pair that is far too deep is pushed out by a spring of at least this share of its law's
// strength over its reach.
constexpr double mild_share = 0.2;

// A falling stack would land one layer an iteration, since a layer learns of the floor only once
// the one below has stopped. So after this many blocked moves in a row, pairs that are within this
// share of their reach are tied together, with this multiple of the stiffness of their inertia.
constexpr int blocked_before_tying = 4;
constexpr double tied_share = 1.2, tie_stiffness = 300;

/// A force and its stiffness, which stand for a touch's law in a Newton system.
struct Tangent {
  double force, stiffness;
};

/// The line from where a touch is on its law to where its load would have it. `fade` is the factor
/// that its force and load have over the law's.
Tangent secant_of(const BarrierEnergy::Touch& touch, const PairLaw& law, double gap, double fade) {
  const double load = touch.load, force = touch.force;
  if (!touch.is_known || std::abs(load - force) <= 0.2 * force || fade == 0)
    return {force, touch.stiffness};
  const double from = force > 0 ? law.gap_under(force / fade) : gap;
  const double closing = from - law.gap_under(load / fade);
  return {force, closing * (load - force) > 0 ? (load - force) / closing : touch.stiffness};
}

/// A move that is cut short leaves some pair so deep that its force would swamp all others in the
/// linear solve. This gives such a pair a milder line, through the same gap under its load.
std::optional<Tangent> milder_than(const Tangent& secant, const BarrierEnergy::Touch& touch,
                                   const PairLaw& law, double gap, double fade) {
  const double least = mild_share * law.law.strength / law.law.reach;
  if (fade == 0 || secant.force <= 2 * touch.load || secant.stiffness <= 3 * least)
    return std::nullopt;
  const double goal = law.gap_under(touch.load / fade);
  const double stiffness = std::max(least, fade * law.at(goal).curvature),
               force = touch.load + stiffness * (goal - gap);
  if (secant.stiffness <= 3 * stiffness || secant.force <= 2 * force) return std::nullopt;
  return Tangent{force, stiffness};
}

}  // namespace

BarrierEnergy::BarrierEnergy(const CollisionContext& context, double stiffness,
                             ContactLaws::Shape shape)
    : NormalForces(context), laws_(pairs_.surface(), stiffness, shape) {
  pairs_.look_as_far_as({followed_share, 1});
}

const std::vector<Contact>& BarrierEnergy::nearby(std::span<const Vec3> x) {
  const bool are_edges_guards =
      laws_.shape() == ContactLaws::Shape::barrier && !pairs_.surface().model().has_others();
  return pairs_.nearby(x, {followed_share, are_edges_guards ? followed_guard_share : 1});
}

const std::vector<Contact>& BarrierEnergy::count_contacts(std::span<const Vec3> x) {
  const std::vector<Contact>& contacts = nearby(x);
  if (std::exchange(counted_, pairs_.revision()) != pairs_.revision()) {
    const auto timer = profile_.time(Phase::contact);
    count_.count(pairs_.surface(), contacts, pairs_.x());
  }
  return contacts;
}

Curve BarrierEnergy::curve_of(const SingleCount::Correction& correction,
                              std::span<const Contact> contacts) const {
  const Contact& like = contacts[correction.like];
  const Curve curve = laws_.of(like).at(norm(correction.closest.separation) - like.range.offset);
  return {correction.times * curve.value, correction.times * curve.slope, 0};
}

void BarrierEnergy::add_value(std::span<const Vec3> x, Sum& sum) {
  const std::vector<Contact>& contacts = count_contacts(x);
  const auto timer = profile_.time(Phase::contact);
  const LocalMesh& mesh = pairs_.surface().model().mesh;
  for (std::size_t c = 0; c < contacts.size(); ++c) {
    const Contact& contact = contacts[c];
    const ContactPair& pair = contact.pair;
    if (contact.gap() <= 0 && laws_.shape() == ContactLaws::Shape::barrier) return sum += HUGE_VAL;
    if (count_[c].times == 0 || contact.gap() >= contact.range.distance) continue;
    if (!counts_here(pairs_, pair)) continue;
    if (const double energy = laws_.of(contact).at(contact.gap()).value; energy != 0)
      sum += count_[c].times * fading(pair, pairs_.x()).value * energy;
  }
  for (const SingleCount::Correction& correction : count_.corrections()) {
    if (mesh.owns(correction.vertices[0])) sum += curve_of(correction, contacts).value;
  }
  for (const auto& [vertices, weights, force, start, counted] : counterforces_) {
    if (counted) sum += dot(force, start - weighted_sum(vertices, weights, pairs_.x()));
  }
}

const std::vector<BarrierEnergy::Touch>& BarrierEnergy::touches(std::span<const Vec3> x) {
  const std::vector<Contact>& contacts = count_contacts(x);
  if (std::exchange(touched_, pairs_.revision()) == pairs_.revision()) return touches_;
  const auto timer = profile_.time(Phase::contact);
  reserve_for_refill(touches_, touches_.size() * 3 / 2);
  touches_.clear();
  pair_laws_.resize(contacts.size());
  screening_.update(pairs_, contacts, count_);
  auto known = lookup_by_pair(loads_.active(), pairs_.surface());
  for (std::int32_t c = 0; c < std::ssize(contacts); ++c) {
    const Contact& contact = contacts[c];
    const Load* const load = known.find(contact.pair);
    const PairLaw& law = pair_laws_[c] = laws_.of(contact);
    if (law.kind == PairLaw::Kind::guard && contact.gap() >= law.reach() &&
        (load == nullptr || load->force == 0))
      continue;
    const Curve curve = law.at(contact.gap());
    const double fade = fading(contact.pair, pairs_.x()).value;
    touches_.push_back({c, load != nullptr, -fade * curve.slope, fade * curve.curvature,
                        load != nullptr ? load->force : 0,
                        std::max<double>(0, count_[c].times) * unscreened(contact)});
  }
  share_hollows(contacts);
  return touches_;
}

double BarrierEnergy::unscreened(const Contact& contact) const {
  return contact.pair.kind == PairKind::point_triangle
             ? screening_.share(contact.pair.vertices[0], contact.closest.separation)
             : 1;
}

/// In a hollow, a vertex touches several triangles, and terms that count negatively take the excess
/// back. Those can have no stiffness and no friction, so the others are scaled down in their place,
/// on each side of the vertex apart. Only the vertex's owner has all the terms.
void BarrierEnergy::share_hollows(std::span<const Contact> contacts) {
  const Model& model = pairs_.surface().model();
  // Asking the other ranks would cost more than the exchange that it might save.
  if (model.comm.size() == 1 && !model.scene.parallel.reproducible &&
      count_.corrections().empty() && std::ranges::none_of(touches_, [&](const Touch& touch) {
        return count_[touch.contact].times < 0;
      }))
    return;
  std::vector<Sides>& sides = hollows_;
  sides.resize(std::max<std::size_t>(sides.size(), model.vertex_count()));
  const auto add = [&](LocalIndex point, const Vec3& direction, double force, bool is_touch) {
    if (!model.mesh.owns(point) || force == 0) return;
    Sides& both = sides[point];
    force *= screening_.share(point, direction);
    if (both.front == Vec3{}) both.front = direction;
    both.net[both.of(direction)] += force;
    if (is_touch && force > 0) both.positive[both.of(direction)] += force;
  };
  const auto may_be_in_hollow = [&](const Touch& touch) {
    return contacts[touch.contact].pair.kind == PairKind::point_triangle;
  };
  for (const Touch& touch : touches_) {
    const Contact& contact = contacts[touch.contact];
    if (may_be_in_hollow(touch))
      add(contact.pair.vertices[0], contact.closest.separation,
          count_[touch.contact].times * touch.force, true);
  }
  for (const SingleCount::Correction& each : count_.corrections())
    add(each.vertices[0], each.closest.separation, -curve_of(each, contacts).slope, false);
  pairs_.surface().spread(sides);
  for (Touch& touch : touches_) {
    if (!may_be_in_hollow(touch)) continue;
    const Contact& contact = contacts[touch.contact];
    const Sides& both = sides[contact.pair.vertices[0]];
    if (const std::size_t side = both.of(contact.closest.separation); both.positive[side] > 0)
      touch.share *= std::clamp(both.net[side] / both.positive[side], 0.0, 1.0);
  }
  for (const Touch& touch : touches_) sides[contacts[touch.contact].pair.vertices[0]] = {};
  for (const SingleCount::Correction& each : count_.corrections()) sides[each.vertices[0]] = {};
}

/// A vertex that has slid just past the rim of the sheet below it is pushed on outwards, as off a
/// round edge. Whole sheets would slide apart on that, so the push is taken back.
Vec3 BarrierEnergy::sideways_at_rim(const Contact& contact) const {
  const PairPoints x = contact.pair.points(pairs_.x());
  const Vec3 face = cross(x[2] - x[1], x[3] - x[1]), normal = contact.normal();
  if (pairs_.surface()[contact.pair.vertices[3]].area == 0 || face == Vec3{}) return {};
  const Vec3 sideways = normal - dot(normal, face) / dot(face, face) * face;
  return ramp(norm(sideways), steep_tilt, level_tilt) * sideways;
}

bool BarrierEnergy::refresh(std::span<const Vec3> x) {
  touches(x);
  const std::vector<Contact>& contacts = nearby(x);
  counterforces_.clear();
  const auto add = [&](const std::array<LocalIndex, 4>& vertices, const Closest& closest,
                       const Vec3& force) {
    if (force == Vec3{}) return;
    counterforces_.push_back({vertices, closest.weights, force,
                              weighted_sum(vertices, closest.weights, pairs_.x()),
                              pairs_.surface().model().mesh.owns(vertices[0])});
  };
  for (const Touch& touch : touches_) {
    const auto [times, is_at_rim] = count_[touch.contact];
    const Contact& contact = contacts[touch.contact];
    if (times * touch.force == 0) continue;
    const double hidden = 1 - unscreened(contact);
    if (hidden == 0 && !is_at_rim) continue;
    if (milder_than(secant_of(touch, law_of(touch), contact.gap(), 1), touch, law_of(touch),
                    contact.gap(), 1) &&
        hidden < 1)
      continue;
    const Vec3 sideways = is_at_rim ? touch.share * sideways_at_rim(contact) : Vec3{};
    add(contact.pair.vertices, contact.closest,
        -touch.force * (times * hidden * contact.normal() + sideways));
  }
  for (const SingleCount::Correction& each : count_.corrections()) {
    const Vec3& separation = each.closest.separation;
    if (const double hidden = 1 - screening_.share(each.vertices[0], separation); hidden > 0)
      add(each.vertices, each.closest,
          hidden * curve_of(each, contacts).slope * normalized(separation));
  }
  return true;
}

Vec3 BarrierEnergy::direction_of(const Touch& touch, const Contact& contact) const {
  return count_[touch.contact].is_at_rim ? contact.normal() - sideways_at_rim(contact)
                                         : contact.normal();
}

void BarrierEnergy::linearize_touch(const Touch& touch, const Contact& contact,
                                    Linearization& sum) {
  const ContactPair& pair = contact.pair;
  const auto& weights = contact.closest.weights;
  const Vec3 normal = direction_of(touch, contact);
  const Curve fade = fading(pair, pairs_.x());
  Tangent line = secant_of(touch, law_of(touch), contact.gap(), fade.value);
  if (const std::optional<Tangent> mild =
          sum.may_steer && unscreened(contact) > 0
              ? milder_than(line, touch, law_of(touch), contact.gap(), fade.value)
              : std::nullopt) {
    line = *mild;
    sum.is_steered = true;
    if (pair.kind == PairKind::point_triangle) eased_.push_back(pair.vertices);
    add_weighted(pair.vertices, weights, -touch.share * line.force * normal, sum.gradient);
  } else {
    add_weighted(pair.vertices, weights,
                 -count_[touch.contact].times * line.force * contact.normal(), sum.gradient);
    if (fade.slope != 0)
      add_sine_gradient(pair, pairs_.x(), fade.slope * law_of(touch).at(contact.gap()).value,
                        sum.gradient);
  }
  if (sum.may_steer && blocked_moves_ >= blocked_before_tying && line.stiffness == 0 &&
      law_of(touch).kind == PairLaw::Kind::pressure &&
      contact.gap() < tied_share * law_of(touch).reach()) {
    line.stiffness = tie_stiffness * laws_.inertia_of(pair);
    sum.is_steered = true;
  }
  if (line.stiffness > 0) {
    note_line(touch, line.force, line.stiffness);
  } else {
    note_approach(touch, contact.gap() - law_of(touch).reach(),
                  fade.value * laws_.inertia_of(pair));
  }
  if (touch.share * line.stiffness == 0) return;

  add_sizes(contact, touch.share * std::min(touch.force, touch.load), sum.loads);
  // Gauss-Newton: the curvature of the distance itself is left out.
  sum.couplings.push_back(
      {pair.vertices, weights, touch.share * line.stiffness * outer(normal, normal)});
  add_tilt_stiffness(pairs_.surface(), contact, pairs_.x(), line.force, sum);
}

/// Only the triangles at the correction's edge or corner count, since every rank that the
/// correction acts on has those.
bool BarrierEnergy::is_eased(const SingleCount::Correction& correction) const {
  using Vertices = std::array<LocalIndex, 4>;
  const auto id_of_point = [&](const Vertices& each) {
    return pairs_.surface()[each[0]].vertex.id;
  };
  return std::ranges::any_of(
      std::ranges::equal_range(eased_, id_of_point(correction.vertices), {}, id_of_point),
      [&](const Vertices& each) {
        return std::ranges::count(each, correction.vertices[1]) > 0 &&
               std::ranges::count(each, correction.vertices[2]) > 0;
      });
}

void BarrierEnergy::linearize(std::span<const Vec3> x, Linearization& sum) {
  touches(x);
  const std::vector<Contact>& contacts = nearby(x);
  const auto timer = profile_.time(Phase::contact);

  begin_linearization(contacts);
  eased_.clear();
  for (const Touch& touch : touches_) linearize_touch(touch, contacts[touch.contact], sum);
  for (const SingleCount::Correction& each : count_.corrections()) {
    // A milder line has the correction in its share already. Alone, the correction would pull with
    // the whole force of the law and no stiffness. Only what its counterforce cancels is left.
    const Vec3& separation = each.closest.separation;
    const double kept = is_eased(each) ? 1 - screening_.share(each.vertices[0], separation) : 1;
    add_weighted(each.vertices, each.closest.weights,
                 kept * curve_of(each, contacts).slope * normalized(separation), sum.gradient);
  }
  for (const Counterforce& each : counterforces_)
    add_weighted(each.vertices, each.weights, -each.force, sum.gradient);
}

void BarrierEnergy::start_from(std::span<const Vec3> x,
                               const std::vector<PairRecord<double>>& loads) {
  NormalForces::start_from(x, loads);
  blocked_moves_ = 0;
}

}  // namespace weft
