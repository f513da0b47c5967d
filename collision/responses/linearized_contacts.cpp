#include "collision/responses/linearized_contacts.hpp"

#include <algorithm>

#include "collision/responses/pair_geometry.hpp"

namespace weft {
namespace {

// A slack constraint keeps its stiffness in the Newton system, so that the next move does not run
// into it. That shrinks by this factor in each iteration, and after this many the constraint goes.
constexpr double decay = 0.5;
constexpr int most_idle = 10;
// After this many iterations of a step, slack constraints stay as they are. Cloth could otherwise
// drift into them as they fade, and be pushed out again, for ever.
constexpr int fading_iterations = 30;
// A constraint that holds up the safe state again has its penalty doubled, up to this factor.
constexpr double most_gain = 4096;
// Pairs are recalled from the last step out to this share of the reach.
constexpr double recalled_share = 1.5;
// Two edges keep this share of the reach, so that between flat sheets the vertices alone bear.
constexpr double edge_reach = 0.9;
// Cloth may be pinched thinner than it is, and then no multiplier would do. So the distance to keep
// gives way, from about this multiple of the force that the first penalty has over the whole reach.
// That distance then falls with the cube root of the load. With 1 / load, taut cloth comes so close
// to an obstacle's edges that it jams on them.
constexpr double yielding_force = 4;
// Past that force, a multiplier grows by at most this factor in an iteration. Its penalty grows
// faster than it does, so it would run away while the iterate is deep inside something.
constexpr double most_growth = 8;
// A step may end with a constraint broken by this share of its distance. Moves that are within the
// integrator's tolerance break tighter limits again and again, where cloth slides under a load.
constexpr double broken_share = 0.5;
// The leash starts at this multiple of the step's first move, or of the mesh's spacing.
constexpr double leash_factor = 2;
// See `turning_coupling`.
constexpr double turning_factor = 4;

}  // namespace

LinearizedContacts::LinearizedContacts(const CollisionContext& context, double stiffness)
    : NormalForces(context),
      laws_(pairs_.surface(), 1, ContactLaws::Shape::spring),
      check_(std::make_unique<MoveCheck>(context)),
      stiffness_(stiffness) {
  pairs_.look_as_far_as({recalled_share, 1});
}

std::span<const Vec3> LinearizedContacts::extended(std::span<const Vec3> x) {
  x_.assign(x.begin(), x.end());
  pairs_.surface().extend(x_);
  return x_;
}

double LinearizedContacts::force_of(std::size_t c) const {
  const Constraint& constraint = constraints_[c];
  const Contact& contact = contacts_[c];
  const double distance =
      dot(contact.normal(), weighted_sum(contact.pair.vertices, contact.closest.weights, x_));
  return constraint.multiplier + constraint.penalty * (constraint.goal - distance);
}

void LinearizedContacts::start_from(std::span<const Vec3> x,
                                    const std::vector<PairRecord<double>>& loads) {
  safe_.assign(x.begin(), x.end());
  constraints_.clear();
  has_moved_ = is_linearized_ = is_leash_taut_ = false;
  leash_ = 0;
  iterations_ = 0;
  check_->forget();
  auto recalled = lookup_by_key(loads);
  for (const Contact& contact : pairs_.nearby(safe_, {recalled_share, 1})) {
    if (const auto* const record = recalled.find(permanent_key(pairs_.surface(), contact.pair)))
      constraints_.push_back({record->key, contact.pair, record->memory});
  }
  renew_constraints({});
}

void LinearizedContacts::update_multipliers() {
  const int ageing = ++iterations_ < fading_iterations ? 1 : 0;
  std::vector<std::uint8_t> flags(active_.flags.begin(), active_.flags.end());
  if (!active_.is_whole) pairs_.surface().extend(flags);
  for (std::size_t c = 0; c < constraints_.size(); ++c) {
    Constraint& constraint = constraints_[c];
    if (!ActiveSet{active_.is_whole, flags}.has_any(constraint.pair.vertices)) continue;
    const double first_yield = yielding_force * stiffness_ * laws_.spring_of(constraint.pair) *
                               contacts_[c].range.distance;
    constraint.multiplier =
        std::clamp(force_of(c), 0.0, std::max(first_yield, most_growth * constraint.multiplier));
    constraint.idle = constraint.multiplier > 0 ? 0 : constraint.idle + ageing;
  }
  std::erase_if(constraints_, [](const Constraint& each) { return each.idle > most_idle; });
}

std::vector<Hit>& LinearizedContacts::find_hits(std::span<const Vec3> x) const {
  way_.resize(x.size());
  std::ranges::transform(x, safe_, way_.begin(), std::minus());
  return check_->find_hits(safe_, way_);
}

double LinearizedContacts::share_within_leash(std::span<const Vec3> x, std::span<const Vec3> move) {
  const Model& model = pairs_.surface().model();
  if (leash_ == 0) {
    for (LocalIndex v = 0; v < std::ssize(x); ++v)
      leash_ = std::max({leash_, norm(move[v]), model.mesh.owns(v) ? model.spacing(v) : 0});
    leash_ = leash_factor * model.comm.max(leash_);
  }
  double share = 1;
  for (std::size_t v = 0; v < x.size(); ++v) {
    if (const Vec3 away = x[v] - safe_[v]; norm(away + move[v]) > leash_)
      share = std::min(share, std::max(0.0, leash_ - norm(away)) / norm(move[v]));
  }
  share = model.comm.min(share);
  is_leash_taut_ = share < 1;
  return share;
}

bool LinearizedContacts::refresh(std::span<const Vec3> x) {
  if (!std::exchange(has_moved_, false)) return true;
  const auto timer = profile_.time(Phase::contact);
  extended(x);
  // The step's first move is only a guess, and says nothing of the forces.
  if (std::exchange(is_linearized_, false)) update_multipliers();
  std::vector<Hit>& hits = find_hits(x);
  if (const double share = check_->safe_share(); share == 1) {
    safe_.assign(x.begin(), x.end());
    if (is_leash_taut_) leash_ *= 2;
  } else {
    hits = first_hits(pairs_.surface(), hits);
    for (std::size_t v = 0; v < safe_.size(); ++v) safe_[v] += share * way_[v];
  }
  renew_constraints(hits);
  return true;
}

void LinearizedContacts::renew_constraints(std::span<const Hit> hits) {
  const Surface& surface = pairs_.surface();
  const auto share_of = [](const ContactPair& pair) {
    return pair.kind == PairKind::edge_edge ? edge_reach : 1;
  };
  const auto known = std::ssize(constraints_);
  for (const Hit& hit : hits) {
    const PairKey key = permanent_key(surface, hit.pair);
    const auto end = constraints_.begin() + known,
               found =
                   std::ranges::lower_bound(constraints_.begin(), end, key, {}, &Constraint::key);
    if (found != end && found->key == key) {
      found->gain = std::max(found->gain, std::min(most_gain, 2 * found->gain));
      found->idle = 0;
    } else {
      constraints_.push_back({key, hit.pair});
    }
  }
  std::ranges::sort(std::span(constraints_).subspan(known), {}, &Constraint::key);
  std::ranges::inplace_merge(constraints_, constraints_.begin() + known, {}, &Constraint::key);
  const auto with_hits = std::ssize(constraints_);
  for (const Contact& contact : pairs_.nearby(safe_, {recalled_share, 1})) {
    if (contact.gap() < share_of(contact.pair) * contact.range.distance)
      constraints_.push_back({permanent_key(surface, contact.pair), contact.pair});
  }
  std::ranges::inplace_merge(constraints_, constraints_.begin() + with_hits, {}, &Constraint::key);
  constraints_.erase(std::ranges::unique(constraints_, {}, &Constraint::key).begin(),
                     constraints_.end());

  contacts_.clear();
  for (Constraint& constraint : constraints_) {
    const ContactPair& pair = constraint.pair;
    const Closest nearest = closest(pair.kind, pair.points(pairs_.x()));
    const PairRange range = range_of(surface, pair);
    contacts_.push_back({pair, nearest, norm(nearest.separation), range});
    const double spring = stiffness_ * laws_.spring_of(pair),
                 reach = share_of(pair) * range.distance;
    const auto kept_at = [&](double load2) { return reach / std::cbrt(std::sqrt(1 + load2)); };
    const double yield = yielding_force * spring * reach, load = constraint.multiplier / yield,
                 kept = kept_at(load * load);
    constraint.goal = range.offset + kept;
    // The penalty keeps up with the load, so that a multiplier needs few iterations to change.
    constraint.gain = std::max(constraint.gain, constraint.multiplier / (spring * kept));
    // The goal gives way to a rise of the multiplier, like a second spring in series. This is the
    // softest that it can get, so that the multiplier does not overshoot.
    const double steepest2 = std::max(load * load, 0.75),
                 compliance =
                     kept_at(steepest2) * std::sqrt(steepest2) / (3 * yield * (1 + steepest2));
    constraint.penalty =
        std::pow(decay, constraint.idle) / (1 / (constraint.gain * spring) + compliance);
  }
}

const std::vector<NormalForces::Touch>& LinearizedContacts::touches(std::span<const Vec3> x) {
  extended(x);
  touches_.clear();
  for (std::int32_t c = 0; c < std::ssize(constraints_); ++c) {
    const Constraint& each = constraints_[c];
    touches_.push_back({c, true, std::max(0.0, force_of(c)), each.penalty, each.multiplier, 1});
  }
  return touches_;
}

void LinearizedContacts::add_value(std::span<const Vec3> x, Sum& sum) {
  const auto timer = profile_.time(Phase::contact);
  extended(x);
  for (std::size_t c = 0; c < constraints_.size(); ++c) {
    const Constraint& each = constraints_[c];
    if (const double force = std::max(0.0, force_of(c)); counts_here(pairs_, each.pair))
      sum += (force - each.multiplier) * (force + each.multiplier) / (2 * each.penalty);
  }
}

void LinearizedContacts::linearize(std::span<const Vec3> x, Linearization& sum) {
  const auto timer = profile_.time(Phase::contact);
  extended(x);
  for (std::size_t c = 0; c < constraints_.size(); ++c) {
    const Constraint& each = constraints_[c];
    const Contact& contact = contacts_[c];
    const double force = std::max(0.0, force_of(c));
    const Vec3 normal = contact.normal();
    add_weighted(each.pair.vertices, contact.closest.weights, -force * normal, sum.gradient);
    add_sizes(contact, std::min(force, each.multiplier), sum.loads);
    sum.couplings.push_back(turning_coupling(pairs_.surface(), contact, each.penalty,
                                             turning_factor * each.multiplier));
    add_tilt_stiffness(pairs_.surface(), contact, x_, each.multiplier, sum);
  }
  is_linearized_ = true;
}

Limit::Standing LinearizedContacts::standing(std::span<const Vec3> x) const {
  find_hits(x);
  if (check_->safe_share() < 1) return Standing::passed;
  for (const Constraint& each : constraints_) {
    const PairPoints points =
        moved(each.pair.points(pairs_.x()), each.pair.points(pairs_.move()), 1);
    const double offset = range_of(pairs_.surface(), each.pair).offset;
    if (norm(closest(each.pair.kind, points).separation) <
        each.goal - broken_share * (each.goal - offset))
      return Standing::passed;
  }
  return Standing::holds;
}

}  // namespace weft
