#include "collision/responses/pair_response.hpp"

#include "collision/responses/pair_geometry.hpp"
#include "collision/responses/single_count.hpp"

namespace weft {

class PairResponse::Forces final : public NormalForces {
 public:
  Forces(const CollisionContext& context, PairResponse& response)
      : NormalForces(context), response_(response), counts_once_(response.counts_once()) {
    pairs_.look_as_far_as({followed_share, 1});
  }

  const std::vector<Contact>& nearby(std::span<const Vec3> x) override {
    const std::vector<Contact>& contacts = pairs_.nearby(x, {followed_share, 1});
    if (std::exchange(counted_, pairs_.revision()) != pairs_.revision()) {
      const auto timer = profile_.time(Phase::contact);
      response_.follow_guests();
      if (counts_once_) count_.count(pairs_.surface(), contacts, pairs_.x());
    }
    return contacts;
  }

  const std::vector<Touch>& touches(std::span<const Vec3> x) override {
    const std::vector<Contact>& contacts = nearby(x);
    if (std::exchange(touched_, pairs_.revision()) == pairs_.revision()) return touches_;
    const auto timer = profile_.time(Phase::contact);
    touches_.clear();
    auto known = lookup_by_pair(loads_.active(), pairs_.surface());
    for (std::int32_t c = 0; c < std::ssize(contacts); ++c) {
      const Contact& contact = contacts[c];
      const Curve curve = curve_of(contact);
      if (curve.slope == 0 && contact.pair.kind == PairKind::edge_edge) continue;
      const Load* const found = known.find(contact.pair);
      const double fade = fading(contact.pair, pairs_.x()).value,
                   load = found != nullptr ? found->force : 0;
      touches_.push_back(
          {c, found != nullptr, -fade * curve.slope,
           curve.slope == 0 ? 0 : fade * response_.stiffness_of(contact, curve, load), load,
           std::max(0.0, times(c))});
    }
    return touches_;
  }

  bool refresh(std::span<const Vec3> x) override {
    nearby(x);
    response_.refresh();
    touched_ = 0;
    return true;
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    const std::vector<Contact>& contacts = nearby(x);
    const auto timer = profile_.time(Phase::contact);
    for (std::size_t c = 0; c < contacts.size(); ++c) {
      const Contact& contact = contacts[c];
      if (contact.gap() <= 0) return sum += HUGE_VAL;
      if (times(c) == 0 || !counts_here(pairs_, contact.pair)) continue;
      if (const double energy = curve_of(contact).value; energy != 0)
        sum += times(c) * fading(contact.pair, pairs_.x()).value * energy;
    }
    for (const SingleCount::Correction& each : count_.corrections()) {
      if (pairs_.surface().model().mesh.owns(each.vertices[0]))
        sum += each.times * curve_of(each, contacts).value;
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    touches(x);
    const std::vector<Contact>& contacts = nearby(x);
    const auto timer = profile_.time(Phase::contact);
    response_.look_at(sum, contacts);
    begin_linearization(contacts);
    for (const Touch& touch : touches_) add_touch(touch, contacts[touch.contact], sum);
    for (const SingleCount::Correction& each : count_.corrections())
      add_weighted(
          each.vertices, each.closest.weights,
          each.times * curve_of(each, contacts).slope * normalized(each.closest.separation),
          sum.gradient);
  }

 private:
  // A pair with a point is followed this far, so that it keeps its load if a move lifts it off.
  static constexpr double followed_share = 1.5;

  Curve curve_of(const Contact& contact) const {
    return contact.gap() < contact.range.distance ? response_.law(contact) : Curve{};
  }

  Curve curve_of(const SingleCount::Correction& correction,
                 std::span<const Contact> contacts) const {
    Contact like = contacts[correction.like];
    like.closest = correction.closest;
    like.distance = norm(correction.closest.separation);
    return curve_of(like);
  }

  double times(std::size_t contact) const { return counts_once_ ? count_[contact].times : 1; }

  void add_touch(const Touch& touch, const Contact& contact, Linearization& sum) {
    const ContactPair& pair = contact.pair;
    const auto& weights = contact.closest.weights;
    const Vec3 normal = contact.normal();
    const Curve fade = fading(pair, pairs_.x());
    if (touch.stiffness > 0) {
      note_line(touch, touch.force, touch.stiffness);
    } else {
      note_approach(touch, contact.gap() - contact.range.distance,
                    fade.value * response_.springs_->inertia_of(pair));
    }
    if (touch.force == 0) return;
    add_weighted(pair.vertices, weights, -times(touch.contact) * touch.force * normal,
                 sum.gradient);
    if (touch.share == 0) return;
    if (fade.slope != 0)
      add_sine_gradient(pair, pairs_.x(), fade.slope * curve_of(contact).value, sum.gradient);
    add_sizes(contact, std::min(touch.force, touch.load), sum.loads);
    // Gauss-Newton: the curvature of the distance itself is left out.
    sum.couplings.push_back(
        turning_coupling(pairs_.surface(), contact, touch.stiffness,
                         response_.turning_factor() * std::min(touch.force, touch.load)));
    add_tilt_stiffness(pairs_.surface(), contact, pairs_.x(), touch.force, sum);
  }

  PairResponse& response_;
  bool counts_once_;
  SingleCount count_;
  /// The revision of the pairs that the count is for.
  std::size_t counted_ = 0;
};

PairResponse::PairResponse(double stick_speed) : stick_speed_(stick_speed) {}

PairResponse::~PairResponse() = default;

void PairResponse::attach(const CollisionContext& context) {
  context_ = std::make_unique<CollisionContext>(context);
  springs_ = std::make_unique<ContactLaws>(surface(), 1, ContactLaws::Shape::spring);
  forces_ = std::make_unique<Forces>(context, *this);
  friction_ = std::make_unique<Friction>(context, *forces_, stick_speed_);
  predicted_ = std::make_unique<PredictedContacts>(context.pairs, *springs_);
  check_ = std::make_unique<MoveCheck>(context);
}

void PairResponse::begin_step(const State& state, double dt) {
  FrictionalResponse::begin_step(state, dt);
  predicted_->clear();
}

std::vector<Energy*> PairResponse::energies() {
  return {forces_.get(), friction_.get(), predicted_.get()};
}

MoveBound PairResponse::bound(std::span<const Vec3> x, std::span<const Vec3> move) {
  const std::vector<Hit>& hits = check_->find_hits(x, move);
  friction_->expect(pairs().x(), pairs().move());
  const auto timer = context_->profile.time(Phase::ccd);
  check_->safe_share() == 1 ? predicted_->clear() : predicted_->update(hits);
  return {check_->safe_share(), check_->is_jammed()};
}

const std::vector<Contact>& PairResponse::nearby(std::span<const Vec3> x) {
  return forces_->nearby(x);
}

double PairResponse::usual_stiffness(const Contact& contact) const {
  return springs_->spring_of(contact.pair);
}

}  // namespace weft
