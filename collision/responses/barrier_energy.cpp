#include "collision/responses/barrier_energy.hpp"

#include "framework/driver/schedule.hpp"

namespace weft {
namespace {

// The barrier's stiffness, over the membrane's and over the inertia of a vertex in one step.
constexpr double elastic_share = 0.1, inertial_share = 1;
// The distance of two edges is not smooth where they are parallel, so their barrier fades out below
// this sin^2 of their angle. Their ends, against the triangles, keep them apart there.
constexpr double parallel_limit = 1e-2;

// Hair is limp, and its barrier goes by weight: at about half its range it bears this length of a
// guide, in metres.
constexpr double borne_length = 0.03;

double elastic_stiffness_of(const Scene& scene, const Object& object) {
  if (object.is_obstacle()) return HUGE_VAL;
  if (!object.is_hair())
    return elastic_share * scene.cloths[object.spec].fabric.membrane_stiffness();
  return borne_length * scene.hairs[object.spec].fibre.line_density() * Fabric::standard_gravity /
         scene.collision.distance;
}

double squared_sine(const Vec3& u, const Vec3& v) {
  return squared_norm(cross(u, v)) / (squared_norm(u) * squared_norm(v));
}

/// The factor on a pair's barrier, as a function of that sin^2.
inline Curve fading(const ContactPair& pair, std::span<const Vec3> x) {
  if (pair.kind != PairKind::edge_edge) return {1, 0, 0};
  const auto [a, b, c, d] = pair.vertices;
  const double s = squared_sine(x[b] - x[a], x[d] - x[c]) / parallel_limit;
  return s >= 1 ? Curve{1, 0, 0} : Curve{s * (2 - s), 2 * (1 - s) / parallel_limit, 0};
}

/// A cloth triangle or edge that tilts against a round obstacle comes closer to it, to second
/// order, by the radius times half the angle squared. Unlike the distance's other curvatures, this
/// is large.
void add_tilt_stiffness(const Contact& contact, const PairPoints& x, double force,
                        std::vector<Coupling>& couplings) {
  const Vec3 normal = contact.normal();
  const Mat3 stiffness = force * contact.distance * outer(normal, normal);
  const auto add = [&](std::array<double, 4> weights) {
    couplings.push_back({contact.pair.vertices, weights, stiffness});
  };
  const auto add_edge = [&](int i, int j) {
    std::array<double, 4> weights{};
    weights[i] = 1 / norm(x[i] - x[j]);
    weights[j] = -weights[i];
    add(weights);
  };
  const std::array<double, 4>& w = contact.closest.weights;
  if (contact.pair.kind == PairKind::edge_edge) {
    if (w[0] != 0 && w[1] != 0) add_edge(0, 1);
  } else if (w[1] != 0 && w[2] != 0 && w[3] != 0) {
    const Vec3 area = cross(x[2] - x[1], x[3] - x[1]), first = perpendicular(area) / norm(area);
    for (const Vec3& along : {first, cross(normal, first)}) {
      add({0, dot(x[3] - x[2], along), dot(x[1] - x[3], along), dot(x[2] - x[1], along)});
    }
  } else {
    for (int i = 1; i <= 3; ++i) {
      if (const int j = i % 3 + 1; w[i] != 0 && w[j] != 0) add_edge(i, j);
    }
  }
}

}  // namespace

BarrierEnergy::BarrierEnergy(const CollisionContext& context, double stiffness, Shape shape)
    : shape_(shape), pairs_(context.pairs), profile_(context.profile) {
  const Model& model = context.model;
  // The nominal step, so that a halved step meets the same barrier.
  const double step = Schedule(model.scene.time).step();
  inertial_stiffness_ = stiffness * inertial_share / (step * step);
  for (const Object& object : model.objects) {
    elastic_stiffness_.push_back(stiffness * elastic_stiffness_of(model.scene, object));
  }
}

inline Curve BarrierEnergy::curve_of(const Contact& contact) const {
  if (shape_ == Shape::logarithm) return log_barrier(contact.gap(), contact.range.distance);
  const double overlap = contact.range.distance - contact.gap();
  return {overlap * overlap / 2, -overlap, 1};
}

std::vector<double> BarrierEnergy::pressing(std::span<const Vec3> x) {
  std::vector<double> sums(pairs_.surface().model().owned_count());
  for (const Contact& contact : pairs_.contacts(x)) {
    const double force = normal_force(contact);
    for (int k = 0; k < 4; ++k) {
      if (const LocalIndex v = contact.pair.vertices[k]; v < std::ssize(sums))
        sums[v] += std::abs(contact.closest.weights[k]) * force;
    }
  }
  return sums;
}

/// That of the softer side. An obstacle is infinitely stiff.
double BarrierEnergy::stiffness_of(const ContactPair& pair) const {
  const auto of = [&](const ContactVertex& v) {
    return elastic_stiffness_[v.vertex.object] + inertial_stiffness_ * v.mass;
  };
  const Surface& surface = pairs_.surface();
  const LocalIndex first = pair.vertices[0], last = pair.vertices[3];
  // A pinch presses far harder than cloth's own weight, and narrow gaps would cut every move short.
  const bool may_pinch = surface.object_of(first).yields() || surface.object_of(last).yields();
  return (may_pinch ? 10 : 1) * std::min(of(surface[first]), of(surface[last]));
}

void BarrierEnergy::add_value(std::span<const Vec3> x, Sum& sum) {
  const std::vector<Contact>& contacts = pairs_.contacts(x);
  const auto timer = profile_.time(Phase::contact);
  for (const Contact& contact : contacts) {
    if (contact.gap() <= 0 && shape_ == Shape::logarithm) return sum += HUGE_VAL;
    if (!pairs_.counts(contact.pair)) continue;
    sum += stiffness_of(contact.pair) * fading(contact.pair, pairs_.x()).value *
           curve_of(contact).value;
  }
}

double BarrierEnergy::normal_force(const Contact& contact) const {
  return -stiffness_of(contact.pair) * fading(contact.pair, pairs_.x()).value *
         curve_of(contact).slope;
}

template <class Add>
Curve BarrierEnergy::differentiate(const Contact& contact, Add&& add) const {
  const ContactPair& pair = contact.pair;
  const double stiffness = stiffness_of(pair);
  const Curve barrier = curve_of(contact), fade = fading(pair, pairs_.x());
  const double scale = stiffness * fade.value;
  const Vec3 push = scale * barrier.slope * contact.normal();
  for (int k = 0; k < 4; ++k) add(pair.vertices[k], contact.closest.weights[k] * push);
  if (fade.slope != 0) {
    const PairPoints x = pair.points(pairs_.x());
    const Vec3 u = x[1] - x[0], v = x[3] - x[2];
    const double uv = dot(u, v), uu = dot(u, u), vv = dot(v, v);
    const double factor = -2 * uv / (uu * vv) * stiffness * barrier.value * fade.slope;
    const Vec3 by_u = factor * (v - uv / uu * u), by_v = factor * (u - uv / vv * v);
    add(pair.vertices[0], -by_u);
    add(pair.vertices[1], by_u);
    add(pair.vertices[2], -by_v);
    add(pair.vertices[3], by_v);
  }
  return {scale * barrier.value, scale * barrier.slope, scale * barrier.curvature};
}

void BarrierEnergy::linearize(std::span<const Vec3> x, Linearization& sum) {
  const std::vector<Contact>& contacts = pairs_.contacts(x);
  const auto timer = profile_.time(Phase::contact);
  const Surface& surface = pairs_.surface();
  sum.guests = surface.guests();
  for (const Contact& contact : contacts) {
    const Curve energy =
        differentiate(contact, [&](LocalIndex v, const Vec3& g) { sum.add_gradient(v, g); });
    const ContactPair& pair = contact.pair;
    const Vec3 normal = contact.normal();
    // Gauss-Newton: the curvature of the distance itself is left out.
    sum.couplings.push_back(
        {pair.vertices, contact.closest.weights, energy.curvature * outer(normal, normal)});
    const int other = pair.kind == PairKind::point_triangle ? 0 : 3;
    if (pair.kind != PairKind::point_edge &&
        surface.object_of(pair.vertices[other]).kind == Object::Kind::capsule) {
      add_tilt_stiffness(contact, pair.points(pairs_.x()), -energy.slope, sum.couplings);
    }
  }
}

void BarrierEnergy::add_gradient(std::span<const Vec3> x, std::span<Vec3> gradient) {
  for (const Contact& contact : pairs_.contacts(x)) {
    differentiate(contact, [&](LocalIndex v, const Vec3& g) {
      if (v < std::ssize(gradient)) gradient[v] += g;
    });
  }
}

}  // namespace weft
