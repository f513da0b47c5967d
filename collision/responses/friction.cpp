#include "collision/responses/friction.hpp"

#include <utility>

#include "collision/responses/friction_law.hpp"
#include "framework/core/refill.hpp"

namespace weft {

Friction::Friction(const CollisionContext& context, double stick_speed)
    : model_(context.model),
      pairs_(context.pairs),
      profile_(context.profile),
      stick_speed_(stick_speed) {}

inline Vec3 Friction::Anchor::sum(std::span<const Vec3> x) const {
  return weights[0] * x[vertices[0]] + weights[1] * x[vertices[1]] + weights[2] * x[vertices[2]] +
         weights[3] * x[vertices[3]];
}

void Friction::take_contacts(const State& state, double dt, const BarrierEnergy& barrier) {
  const std::vector<Contact>& contacts = pairs_.contacts(state.x);
  const auto timer = profile_.time(Phase::contact);
  const Surface& surface = pairs_.surface();
  const FrictionLaw law(model_, state.time, dt);
  extend(state.v);
  stick_slip_ = stick_speed_ * dt;
  linearized_ = false;
  reserve_for_refill(anchors_, contacts.size());
  anchors_.clear();
  for (const Contact& contact : contacts) {
    const ContactPair& pair = contact.pair;
    const auto [coefficient, carried] = law.of(surface, contact);
    if (coefficient == 0) continue;
    Anchor anchor{pair.vertices,
                  contact.closest.weights,
                  contact.normal(),
                  {},
                  {},
                  coefficient * barrier.normal_force(contact),
                  pairs_.counts(pair)};

    anchor.origin = anchor.sum(pairs_.x()) + carried;
    const Vec3 coasting = anchor.tangential(dt * anchor.sum(x_) - carried);
    anchor.expected = secant(norm(coasting)) * coasting;
    anchors_.push_back(anchor);
  }
  narrow({});
}

/// The barrier comes first among the energies, and has extended the focus to the guests.
void Friction::narrow(const Focus& /*focus*/) {
  shortlist(in_focus_, anchors_.size(), [&, extended = pairs_.focus()](std::size_t a) {
    return extended.has_any(anchors_[a].vertices);
  });
}

void Friction::extend(std::span<const Vec3> x) {
  x_.assign(x.begin(), x.end());
  pairs_.surface().extend(x_);
}

double Friction::secant(double slip) const {
  return slip < stick_slip_ ? (2 - slip / stick_slip_) / stick_slip_ : 1 / slip;
}

Mat3 Friction::stiffness(const Anchor& anchor, const Vec3& slip) const {
  const double length = norm(slip), across = secant(length);
  const Mat3 in_plane = Mat3::identity(across) - across * outer(anchor.normal, anchor.normal);
  if (length == 0) return in_plane;
  const double along = std::max(0.0, 2 * (1 - length / stick_slip_) / stick_slip_);
  const double agreement =
      std::clamp(dot(anchor.expected, slip) / (across * length * length), 0.0, 1.0);
  return in_plane + agreement * (along - across) / (length * length) * outer(slip, slip);
}

void Friction::expect(std::span<const Vec3> x, std::span<const Vec3> move) {
  if (!std::exchange(linearized_, false)) return;
  const auto timer = profile_.time(Phase::contact);
  for (const std::int32_t a : in_focus_) {
    Anchor& anchor = anchors_[a];
    const Vec3 slip = anchor.slip(x);
    const Vec3 force = secant(norm(slip)) * slip + stiffness(anchor, slip) * anchor.sum(move);
    anchor.expected = force / std::max(1.0, norm(force));
  }
}

void Friction::add_value(std::span<const Vec3> x, Sum& sum) {
  const auto timer = profile_.time(Phase::contact);
  extend(x);
  for (const std::int32_t a : in_focus_) {
    const Anchor& anchor = anchors_[a];
    if (!anchor.counted) continue;
    const double slip = norm(anchor.slip(x_)), s = slip / stick_slip_;
    sum += anchor.limit * (s < 1 ? slip * s * (1 - s / 3) : slip - stick_slip_ / 3);
  }
}

void Friction::linearize(std::span<const Vec3> x, Linearization& sum) {
  const auto timer = profile_.time(Phase::contact);
  add_gradient(x, sum.gradient);
  sum.guests = pairs_.surface().guests();
  for (const std::int32_t a : in_focus_) {
    const Anchor& anchor = anchors_[a];
    sum.couplings.push_back(
        {anchor.vertices, anchor.weights, anchor.limit * stiffness(anchor, anchor.slip(x_))});
  }
  linearized_ = true;
}

VertexField Friction::forces_with(BarrierEnergy& barrier, std::span<const Vec3> x) {
  VertexField force(model_.owned_count());
  barrier.add_gradient(x, force);
  add_gradient(x, force);
  for (Vec3& f : force) f = Vec3{} - f;
  return force;
}

void Friction::add_gradient(std::span<const Vec3> x, std::span<Vec3> gradient) {
  extend(x);
  for (const std::int32_t a : in_focus_) {
    const Anchor& anchor = anchors_[a];
    const Vec3 slip = anchor.slip(x_), pull = anchor.limit * secant(norm(slip)) * slip;
    for (int k = 0; k < 4; ++k) {
      if (anchor.vertices[k] < std::ssize(gradient))
        gradient[anchor.vertices[k]] += anchor.weights[k] * pull;
    }
  }
}

}  // namespace weft
