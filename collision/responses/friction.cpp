#include "collision/responses/friction.hpp"

#include <utility>

#include "collision/responses/pair_geometry.hpp"
#include "framework/model/schedule.hpp"

namespace weft {
namespace {

constexpr const char* memory_field = "contact.memory";
// Contacts that are renewed after every move can chase each other round for ever. So after this
// many iterations of a step they are renewed less and less often, and in between their limits only
// fall.
constexpr int steady_refreshes = 16;

}  // namespace

Friction::Friction(const CollisionContext& context, NormalForces& normal, double stick_speed)
    : model_(context.model),
      pairs_(context.pairs),
      profile_(context.profile),
      normal_(normal),
      stick_slip_(stick_speed * Schedule(model_.scene.time).step()),
      rolling_(model_) {}

inline Vec3 Friction::separation(const Anchor& anchor, std::span<const Vec3> x) const {
  Vec3 sum = weighted_sum(anchor.vertices, anchor.weights, x);
  for (const int body : anchor.rolling) {
    if (body >= 0) [[unlikely]]
      sum += rolling_.arm(body, anchor.normal, x);
  }
  return sum;
}

void Friction::start_step(const State& state, double dt) {
  law_.emplace(model_, state.time, dt);
  recalled_ = recall_pairs<Memory>(state, memory_field);
  std::vector<PairRecord<double>> loads;
  loads.reserve(recalled_.size());
  for (const auto& [key, memory] : recalled_) loads.push_back({key, memory.load});
  normal_.start_from(state.x, loads);
  start_ = state.x;
  anchors_.active.clear();
  refreshes_ = next_renewal_ = 0;
  is_linearized_ = false;
  normal_.refresh(state.x);
  refresh(state.x);
  // A contact is expected to go on as it was.
  extend(state.v);
  for (Anchor& anchor : anchors_.active) {
    const Vec3 slip =
        slip_of(anchor, normal_.positions()) + anchor.tangential(dt * separation(anchor, x_));
    anchor.expected = pull(slip);
    anchor.coasting = norm(slip);
  }
}

bool Friction::refresh(std::span<const Vec3> x) {
  if (!law_) return false;
  const std::vector<NormalForces::Touch>& touches = normal_.touches(x);
  const std::vector<Contact>& contacts = normal_.nearby(x);
  const auto timer = profile_.time(Phase::contact);
  const Surface& surface = pairs_.surface();
  surface.extend(start_);
  if (++refreshes_ < next_renewal_) {
    lower_limits(touches);
    return true;
  }
  next_renewal_ = refreshes_ + 1 + refreshes_ / steady_refreshes;
  rolling_.renew(x);
  std::vector<PairRecord<Vec3>> expected;
  expected.reserve(anchors_.active.size());
  for (const Anchor& anchor : anchors_.active) expected.push_back({anchor.key, anchor.expected});
  reserve_for_refill(anchors_.active, touches.size());
  anchors_.active.clear();
  SortedLookup earlier(expected);
  SortedLookup recalled(recalled_);
  for (const NormalForces::Touch& touch : touches) {
    const Contact& contact = contacts[touch.contact];
    const auto [coefficient, carried] = law_->of(surface, contact);
    if (coefficient == 0) continue;
    const auto* const before = earlier.find(touch.key);
    const double load = touch.load;
    if (load == 0 && touch.force == 0) continue;
    Anchor& anchor = anchors_.active.emplace_back(Anchor{touch.key,
                                                         contact.pair.vertices,
                                                         contact.closest.weights,
                                                         contact.normal(),
                                                         {},
                                                         {},
                                                         load,
                                                         coefficient * touch.share * load,
                                                         counts_here(pairs_, contact.pair),
                                                         rolling_.sides_of(surface, contact.pair)});
    anchor.origin = separation(anchor, start_) + carried;
    if (const auto* const record = recalled.find(touch.key))
      anchor.origin -= stick_slip_ * record->memory.pull;
    anchor.expected =
        before != nullptr ? before->memory : pull(slip_of(anchor, normal_.positions()));
  }
  list_acting();
  return true;
}

void Friction::lower_limits(const std::vector<NormalForces::Touch>& touches) {
  SortedLookup present(touches);
  for (const std::int32_t a : acting_) {
    Anchor& anchor = anchors_.active[a];
    const NormalForces::Touch* const touch = present.find(anchor.key);
    if (touch == nullptr || touch->load >= anchor.load) continue;
    anchor.limit *= touch->load / anchor.load;
    anchor.load = touch->load;
  }
}

/// The normal forces come first among the energies, and have extended the active set to the guests.
void Friction::narrow(const ActiveSet& active) {
  movers_.narrow(active);
  anchors_.narrow(pairs_.active());
  list_acting();
}

void Friction::list_acting() {
  shortlist(acting_, anchors_.active.size(),
            [&](std::size_t a) { return anchors_.active[a].limit > 0; });
}

void Friction::extend(std::span<const Vec3> x) {
  movers_.copy(x, x_);
  pairs_.surface().extend(x_);
}

Mat3 Friction::stiffness(const Anchor& anchor, const Vec3& slip) const {
  const double length = norm(slip), furthest = std::max(length, anchor.coasting),
               secant = 1 / std::max(furthest, stick_slip_);
  const Mat3 in_plane = Mat3::identity(secant) - secant * outer(anchor.normal, anchor.normal);
  if (furthest <= stick_slip_ || length == 0) return in_plane;
  const double agreement = std::clamp(dot(anchor.expected, pull(slip)), 0.0, 1.0);
  return in_plane - agreement * secant / (length * length) * outer(slip, slip);
}

void Friction::expect(std::span<const Vec3> x, std::span<const Vec3> move) {
  if (!std::exchange(is_linearized_, false)) return;
  normal_.expect(move);
  const auto timer = profile_.time(Phase::contact);
  for (Anchor& anchor : anchors_.active) {
    const Vec3 slip = slip_of(anchor, x);
    const Vec3 force = pull(slip) + stiffness(anchor, slip) * separation(anchor, move);
    anchor.expected = force / std::max(1.0, norm(force));
  }
}

void Friction::add_value(std::span<const Vec3> x, Sum& sum) {
  const auto timer = profile_.time(Phase::contact);
  extend(x);
  for (const std::int32_t a : acting_) {
    const Anchor& anchor = anchors_.active[a];
    if (!anchor.counted) continue;
    const double slip = norm(slip_of(anchor, x_));
    sum += anchor.limit *
           (slip < stick_slip_ ? slip * slip / (2 * stick_slip_) : slip - stick_slip_ / 2);
  }
}

void Friction::linearize(std::span<const Vec3> x, Linearization& sum) {
  const auto timer = profile_.time(Phase::contact);
  extend(x);

  for (const std::int32_t a : acting_) {
    const Anchor& anchor = anchors_.active[a];
    const Vec3 slip = slip_of(anchor, x_);
    add_weighted(anchor.vertices, anchor.weights, anchor.limit * pull(slip), sum.gradient);
    for (const int body : anchor.rolling) {
      if (body >= 0)
        sum.levers.push_back({static_cast<std::int32_t>(sum.couplings.size()), body,
                              rolling_.arm(body, anchor.normal, x_), anchor.limit * pull(slip)});
    }
    sum.couplings.push_back(
        {anchor.vertices, anchor.weights, anchor.limit * stiffness(anchor, slip)});
  }
  is_linearized_ = true;
}

void Friction::finish_step(const State& state) {
  if (!law_) {
    // No step has been taken since the plugins were made, so the state's own memory is the last.
    start_step(state, 0);
    if (!state.fields.contains(memory_field)) normal_.take_forces_for_loads(state.x);
    return law_.reset();
  }
  normal_.take_forces_for_loads(state.x);
  normal_.refresh(state.x);
  refreshes_ = next_renewal_ = 0;
  refresh(state.x);
}

void Friction::store(State& state) {
  finish_step(state);
  std::vector<PairRecord<Memory>> records;
  SortedLookup anchors(anchors_.active);
  for (const NormalForces::Touch& touch : normal_.touches(state.x)) {
    if (touch.load == 0) continue;
    const Anchor* const anchor = anchors.find(touch.key);
    records.push_back(
        {touch.key,
         {touch.load, anchor != nullptr ? pull(slip_of(*anchor, normal_.positions())) : Vec3{}}});
  }
  remember_pairs(state, memory_field, records);
}

VertexField Friction::forces(const State& state) {
  finish_step(state);
  VertexField force(model_.owned_count());
  normal_.add_loads(state.x, force, {});
  for (const std::int32_t a : acting_) {
    const Anchor& anchor = anchors_.active[a];
    add_weighted(anchor.vertices, anchor.weights,
                 -anchor.limit * pull(slip_of(anchor, normal_.positions())), force);
  }
  return force;
}

void Friction::add_obstacle_forces(const State& state, ObstacleForces& sums) {
  normal_.add_obstacle_forces(state.x, sums);
  for (const std::int32_t a : acting_) {
    const Anchor& anchor = anchors_.active[a];
    sums.add(pairs_.surface(), anchor.vertices, anchor.weights,
             -anchor.limit * pull(slip_of(anchor, normal_.positions())));
  }
}

std::vector<double> Friction::pressing(const State& state) {
  finish_step(state);
  std::vector<double> sizes(model_.owned_count());
  normal_.add_loads(state.x, {}, sizes);
  return sizes;
}

}  // namespace weft
