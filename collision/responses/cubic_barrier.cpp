#include <algorithm>

#include "collision/responses/pair_response.hpp"

namespace weft {
namespace {

constexpr const char* stiffness_field = "cubic.stiffness";
// The published stiffness divides a mass by a squared gap, which this speed, in m/s, makes N/m.
constexpr double unit_speed = 1;

/// Ando (2024). A pair at the gap g, within the reach r, pushes with 2 k (r - g)^2 / r. The
/// stiffness k is m / g^2 plus the elastic Hessian along the normal, and is taken afresh in each
/// iteration.
///
/// The paper stops after a few iterations and has no line search. Here Newton's method goes on to
/// its tolerance, so the line search needs the potential of that force, which is infinite at a gap
/// of 0.
class CubicBarrier final : public PairResponse {
 public:
  struct Options {
    double stick_speed = usual_stick_speed;
  };
  static void declare(Schema<Options>& schema) { declare_friction(schema); }
  explicit CubicBarrier(Options options) : PairResponse(options.stick_speed) {}

  void begin_step(const State& state, double dt) override {
    const auto stored = state.fields.find(stiffness_field);
    elastic_.assign(surface().model().vertex_count(), 0);
    if (stored != state.fields.end()) elastic_ = stored->second.values;
    measured_.assign(surface().model().owned_count(), 0);
    PairResponse::begin_step(state, dt);
  }

  void end_step(State& state) override {
    PairResponse::end_step(state);
    std::ranges::copy(
        measured_,
        state.field(surface().model(), stiffness_field, State::Domain::vertex, 1).begin());
  }

 private:
  /// The means of the mass and of the elastic stiffness over a pair's vertices that have mass.
  std::pair<double, double> sizes_of(const ContactPair& pair) const {
    double mass = 0, elastic = 0, count = 0;
    for (const LocalIndex v : pair.vertices) {
      if (surface()[v].mass == 0 || (surface().object_of(v).is_obstacle() && has_cloth(pair)))
        continue;
      mass += surface()[v].mass;
      elastic += elastic_[v];
      ++count;
    }
    return {unit_speed * unit_speed * mass / std::max(1.0, count), elastic / std::max(1.0, count)};
  }

  bool has_cloth(const ContactPair& pair) const {
    return !surface().object_of(pair.vertices[0]).is_obstacle() ||
           !surface().object_of(pair.vertices[3]).is_obstacle();
  }

  Curve law(const Contact& contact) const override {
    auto [mass, elastic] = sizes_of(contact.pair);
    const double gap = contact.gap(), reach = contact.range.distance, depth = reach - gap;
    // The surface of a free body has no mass of its own.
    if (!has_cloth(contact.pair)) mass = usual_stiffness(contact) * reach * reach;
    // This is the integral of (reach - s)^2 / s^2 from the gap to the reach, which cancels near
    // that.
    const double u = depth / reach,
                 integral =
                     reach * (u < 0.01 ? u * u * u * (1.0 / 3 + u * (0.5 + u * (0.6 + u * 2 / 3)))
                                       : u / (1 - u) + u + 2 * std::log1p(-u));
    const double stiffness = mass / (gap * gap) + elastic;
    return {2 / reach * (mass * integral + elastic * depth * depth * depth / 3),
            -2 / reach * stiffness * depth * depth,
            4 / reach * depth * (stiffness + mass * depth / (gap * gap * gap))};
  }

  /// The paper's Hessian holds k fixed, so that a pair that is far too close springs back in one
  /// move. Near balance that would overshoot for ever, so there the exact one takes over.
  double stiffness_of(const Contact& contact, const Curve& curve, double load) const override {
    return -curve.slope > 2 * load ? -2 * curve.slope / (contact.range.distance - contact.gap())
                                   : curve.curvature;
  }

  void look_at(const Linearization& system, std::span<const Contact> contacts) override {
    for (const Contact& contact : contacts) {
      const Vec3 normal = contact.normal();
      for (const LocalIndex v : contact.pair.vertices) {
        if (surface().model().mesh.owns(v) && system.active.has(v) &&
            contact.gap() < contact.range.distance)
          measured_[v] = std::max(
              measured_[v], dot(normal, system.elastic[system.elastic.row_start(v)] * normal));
      }
    }
  }

  void follow_guests() override { surface().extend(elastic_); }

  /// Within a step the stiffness only rises, or contacts that come and go would keep it changing.
  void refresh() override {
    for (std::size_t v = 0; v < measured_.size(); ++v)
      elastic_[v] = std::max(elastic_[v], measured_[v]);
    surface().spread(elastic_);
  }

  /// The elastic Hessian along the normals of each vertex's contacts: as the law uses it, and the
  /// largest that this step has shown at the owned vertices.
  std::vector<double> elastic_, measured_;
};

const Registration<Response, CubicBarrier> entry{
    "cubic-barrier",
    "A cubic barrier whose stiffness follows the mass, the gap and the elasticity. No state "
    "intersects.",
    PairResponse::abilities()};

}  // namespace
}  // namespace weft
