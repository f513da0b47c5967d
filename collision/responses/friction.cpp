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

/// What a contact hands on from one renewal to the next.
struct Expectation {
  ContactPair pair;
  /// The expected force over the limit, and that limit.
  Vec3 pull;
  double limit;
  unsigned support;
};

/// Returns a bit for each vertex that a contact acts on. Only the ranks that own those know its
/// share of the force, so an expectation holds only while they stay the same.
unsigned support_of(const std::array<double, 4>& weights) {
  unsigned bits = 0;
  for (int k = 0; k < 4; ++k) bits |= weights[k] != 0 ? 1U << k : 0;
  return bits;
}

/// Finds the couplings that the normal forces have added, so that friction can share them. A linear
/// solver then has half as many to sum. They must be asked for in the order of their pairs.
class NormalCouplings {
 public:
  NormalCouplings(const Surface& surface, std::vector<Coupling>& couplings)
      : is_before_{surface}, couplings_(couplings), end_(couplings.size()) {}

  Coupling* find(const std::array<LocalIndex, 4>& vertices, const std::array<double, 4>& weights) {
    while (next_ < end_ && is_before_({couplings_[next_].vertices}, {vertices})) ++next_;
    for (std::size_t k = next_; k < end_ && couplings_[k].vertices == vertices; ++k) {
      if (couplings_[k].weights == weights) return &couplings_[k];
    }
    return nullptr;
  }

 private:
  PairOrder is_before_;
  std::vector<Coupling>& couplings_;
  std::size_t next_ = 0, end_;
};

}  // namespace

Friction::Friction(const CollisionContext& context, NormalForces& normal, double stick_speed)
    : model_(context.model),
      pairs_(context.pairs),
      profile_(context.profile),
      normal_(normal),
      stick_slip_(stick_speed * Schedule(model_.scene.time).step()),
      rolling_(model_),
      law_(model_, 0, 0),
      anchors_({pairs_.surface()}) {}

inline Vec3 Friction::separation(const Anchor& anchor, std::span<const Vec3> x) const {
  Vec3 sum = weighted_sum(anchor.pair.vertices, anchor.weights, x);
  for (const int body : anchor.rolling) {
    if (body >= 0) [[unlikely]]
      sum += rolling_.arm(body, anchor.normal, x);
  }
  return sum;
}

void Friction::start_step(const State& state, double dt) {
  law_ = FrictionLaw(model_, state.time, dt);
  has_begun_ = true;
  recalled_ = recall_pairs<Memory>(state, memory_field);
  std::vector<PairRecord<double>> loads;
  loads.reserve(recalled_.size());
  for (const auto& [key, memory] : recalled_) loads.push_back({key, memory.load});
  normal_.start_from(state.x, loads);
  start_ = state.x;
  start_revision_.reset();
  anchors_.clear_active();
  refreshes_ = next_renewal_ = 0;
  is_linearized_ = false;
  normal_.refresh(state.x);
  refresh(state.x);
  // A contact is expected to go on as it was.
  VertexField velocities = state.v;
  pairs_.surface().extend(velocities);
  for (Anchor& anchor : anchors_.active()) {
    const Vec3 slip = slip_of(anchor, normal_.positions()) +
                      anchor.tangential(dt * separation(anchor, velocities));
    anchor.expected = pull(slip);
    anchor.coasting = norm(slip);
  }
}

std::optional<Friction::Anchor> Friction::anchor_of(const NormalForces::Touch& touch,
                                                    const Contact& contact,
                                                    const PairRecord<Memory>* memory) const {
  const auto [coefficient, carried] = law_.of(pairs_.surface(), contact);
  if (coefficient == 0) return std::nullopt;
  Anchor anchor{contact.pair,
                contact.closest.weights,
                contact.normal(),
                {},
                {},
                touch.load,
                coefficient * touch.share * touch.load,
                counts_here(pairs_, contact.pair),
                rolling_.sides_of(pairs_.surface(), contact.pair)};
  anchor.origin = separation(anchor, start_) + carried;
  if (memory != nullptr) anchor.origin -= stick_slip_ * memory->memory.pull;
  return anchor;
}

bool Friction::refresh(std::span<const Vec3> x) {
  if (!has_begun_) return false;
  const std::vector<NormalForces::Touch>& touches = normal_.touches(x);
  const std::vector<Contact>& contacts = normal_.nearby(x);
  const auto timer = profile_.time(Phase::contact);
  const Surface& surface = pairs_.surface();
  if (std::exchange(start_revision_, surface.guest_revision()) != surface.guest_revision())
    surface.extend(start_);
  if (++refreshes_ < next_renewal_) {
    lower_limits(touches, contacts);
    return true;
  }
  next_renewal_ = refreshes_ + 1 + refreshes_ / steady_refreshes;
  rolling_.renew(x);
  std::vector<Expectation> expected;
  expected.reserve(anchors_.active().size());
  for (const Anchor& anchor : anchors_.active())
    expected.push_back({anchor.pair, anchor.expected, anchor.limit, support_of(anchor.weights)});
  anchors_.clear_active(touches.size());
  auto earlier = lookup_by_pair(std::span(expected), surface);
  auto recalled = lookup_by_key(recalled_);
  for (const NormalForces::Touch& touch : touches) {
    if (touch.share * touch.load == 0) continue;
    const Contact& contact = contacts[touch.contact];
    std::optional<Anchor> anchor =
        anchor_of(touch, contact, recalled.find(permanent_key(surface, contact.pair)));
    if (!anchor) continue;
    // The expected force does not rise with the limit. A contact that slips at its expected force
    // has no stiffness along the slip, so a limit that had jumped would throw its vertices far.
    // That move would predict a still higher load, and so on without bound.
    if (const Expectation* const before = earlier.find(contact.pair);
        before != nullptr && before->support == support_of(anchor->weights))
      anchor->expected = std::min(1.0, before->limit / anchor->limit) * before->pull;
    anchors_.add(*anchor);
  }
  return true;
}

void Friction::lower_limits(const std::vector<NormalForces::Touch>& touches,
                            std::span<const Contact> contacts) {
  auto lookup = SortedLookup(
      std::span(touches),
      [&](const NormalForces::Touch& touch) -> const ContactPair& {
        return contacts[touch.contact].pair;
      },
      PairOrder{pairs_.surface()});
  for (Anchor& anchor : anchors_.active()) {
    const NormalForces::Touch* const touch = lookup.find(anchor.pair);
    if (touch == nullptr || touch->load >= anchor.load) continue;
    anchor.limit *= touch->load / anchor.load;
    anchor.load = touch->load;
  }
  anchors_.erase_active_if([](const Anchor& anchor) { return anchor.limit == 0; });
}

/// The normal forces come first among the energies, and have extended the active set to the guests.
void Friction::narrow(const ActiveSet& /*active*/) { anchors_.narrow(pairs_.active()); }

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
  for (Anchor& anchor : anchors_.active()) {
    const Vec3 slip = slip_of(anchor, x);
    const Vec3 force = pull(slip) + stiffness(anchor, slip) * separation(anchor, move);
    anchor.expected = force / std::max(1.0, norm(force));
  }
}

void Friction::add_value(std::span<const Vec3> x, Sum& sum) {
  const std::span<const Vec3> positions = normal_.extended(x);
  const auto timer = profile_.time(Phase::contact);
  for (const Anchor& anchor : anchors_.active()) {
    if (!anchor.counted) continue;
    const double slip = norm(slip_of(anchor, positions));
    sum += anchor.limit *
           (slip < stick_slip_ ? slip * slip / (2 * stick_slip_) : slip - stick_slip_ / 2);
  }
}

void Friction::linearize(std::span<const Vec3> x, Linearization& sum) {
  const std::span<const Vec3> positions = normal_.extended(x);
  const auto timer = profile_.time(Phase::contact);
  NormalCouplings normals(pairs_.surface(), sum.couplings);
  for (const Anchor& anchor : anchors_.active()) {
    const Vec3 slip = slip_of(anchor, positions);
    add_weighted(anchor.pair.vertices, anchor.weights, anchor.limit * pull(slip), sum.gradient);
    const std::size_t lever_count = sum.levers.size();
    for (const int body : anchor.rolling) {
      if (body >= 0)
        sum.levers.push_back({static_cast<std::int32_t>(sum.couplings.size()), body,
                              rolling_.arm(body, anchor.normal, positions),
                              anchor.limit * pull(slip)});
    }
    const Mat3 block = anchor.limit * stiffness(anchor, slip);
    // A lever must not act on the normal force.
    if (Coupling* const normal = normals.find(anchor.pair.vertices, anchor.weights);
        normal != nullptr && sum.levers.size() == lever_count) {
      normal->stiffness += block;
    } else {
      sum.couplings.push_back({anchor.pair.vertices, anchor.weights, block});
    }
  }
  is_linearized_ = true;
}

void Friction::finish_step(const State& state) {
  if (!has_begun_) {
    // No step has been taken since the plugins were made, so the state's own memory is the last.
    start_step(state, 0);
    if (!state.fields.contains(memory_field)) normal_.take_forces_for_loads(state.x);
    has_begun_ = false;
    return;
  }
  normal_.take_forces_for_loads(state.x);
  normal_.refresh(state.x);
  refreshes_ = next_renewal_ = 0;
  refresh(state.x);
}

void Friction::store(State& state) {
  finish_step(state);
  std::vector<PairRecord<Memory>> records;
  const std::vector<NormalForces::Touch>& touches = normal_.touches(state.x);
  const std::vector<Contact>& contacts = normal_.nearby(state.x);
  records.reserve(touches.size());
  auto recalled = lookup_by_key(recalled_);
  // A touch that has no share of the force keeps its spring too, for when its vertex slides over.
  for (const NormalForces::Touch& touch : touches) {
    if (touch.load == 0) continue;
    const Contact& contact = contacts[touch.contact];
    const PairKey key = permanent_key(pairs_.surface(), contact.pair);
    const std::optional<Anchor> anchor = anchor_of(touch, contact, recalled.find(key));
    records.push_back(
        {key, {touch.load, anchor ? pull(slip_of(*anchor, normal_.positions())) : Vec3{}}});
  }
  remember_pairs(state, memory_field, records);
}

VertexField Friction::forces(const State& state) {
  finish_step(state);
  VertexField force(model_.owned_count());
  normal_.add_loads(state.x, force, {});
  for (const Anchor& anchor : anchors_.active()) {
    add_weighted(anchor.pair.vertices, anchor.weights,
                 -anchor.limit * pull(slip_of(anchor, normal_.positions())), force);
  }
  return force;
}

void Friction::add_obstacle_forces(const State& state, ObstacleForces& sums) {
  normal_.add_obstacle_forces(state.x, sums);
  for (const Anchor& anchor : anchors_.active()) {
    sums.add(pairs_.surface(), anchor.pair.vertices, anchor.weights,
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
