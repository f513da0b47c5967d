#include <algorithm>
#include <numbers>

#include "collision/responses/pair_response.hpp"

namespace weft {
namespace {

// A vertex moves by at most this share of its least gap, so that two cannot meet.
constexpr double relaxation = 0.45;
// Two edges push from this share of the reach on. Between flat sheets they then do not, where they
// would push sideways.
constexpr double edge_share = 0.8;

/// Offset Geometric Contact (Chen, Hsu, Ye, Macklin, Yang and Yuksel 2025). Each face of a surface,
/// be it a triangle, an edge or a corner, is offset along its own normals into a block. A vertex is
/// pushed only by the faces whose blocks it is in, so every force is orthogonal to the surface.
class OffsetGeometric final : public PairResponse {
 public:
  struct Options {
    double stiffness = 10, stick_speed = usual_stick_speed;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stiffness", &Options::stiffness, above(0), "",
               "Factor on the stiffness of a contact, which follows the fabric and the step.");
    declare_friction(schema);
  }
  explicit OffsetGeometric(Options options)
      : PairResponse(options.stick_speed), stiffness_(options.stiffness) {}

  bool confine(std::span<const Vec3> x, std::span<Vec3> move) override {
    const Model& model = surface().model();
    // Pairs beyond the range are not known, so that stands for their gap.
    std::vector<double> bounds(model.owned_count(), relaxation * model.scene.collision.range());
    for (const Contact& contact : nearby(x)) {
      for (const LocalIndex v : contact.pair.vertices) {
        if (model.mesh.owns(v)) bounds[v] = std::min(bounds[v], relaxation * contact.gap());
      }
    }
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      if (const double length = norm(move[v]); length > bounds[v])
        move[v] = bounds[v] / length * move[v];
    }
    model.mesh.halo.update(move);
    return true;
  }

 private:
  /// A spring over the outer half of the reach, and a logarithm that continues it smoothly. Under a
  /// sharp point that would leave almost no gap, so in the last quarter the force goes with 1 /
  /// gap^3.
  Curve law(const Contact& contact) const override {
    const double reach = contact.range.distance *
                         (contact.pair.kind == PairKind::edge_edge ? edge_share : 1),
                 gap = contact.gap(), half = reach / 2, k = stiffness_ * usual_stiffness(contact);
    if (gap >= reach) return {};
    if (gap >= half) return {k / 2 * (reach - gap) * (reach - gap), k * (gap - reach), k};
    const double strength = k * half * half, quarter = half / 2, u = quarter / gap;
    if (gap >= quarter)
      return {strength * (0.5 - std::log(gap / half)), -strength / gap, strength / (gap * gap)};
    return {strength * (1 + std::numbers::ln2 + u * u / 6 - 2 / (3 * u)),
            -strength / quarter * (u * u * u + 2) / 3,
            strength / (quarter * quarter) * u * u * u * u};
  }

  /// On a flat or convex surface, the one face that counts is that whose block the vertex is in. In
  /// a hollow the blocks overlap, and the paper's energy jumps at their borders, which no line
  /// search can pass. There the edge between two triangles counts against them.
  bool counts_once() const override { return true; }

  /// What counts against the triangles has no Hessian, so in a hollow the moves need damping.
  double turning_factor() const override { return 4; }

  double stiffness_;
};

const Registration<Response, OffsetGeometric> entry{
    "offset-geometric",
    "Forces that are orthogonal to each face, and a bound on each vertex's move. It goes with vbd. "
    "No state intersects.",
    PairResponse::abilities()};

}  // namespace
}  // namespace weft
