#include <algorithm>
#include <numbers>

#include "collision/responses/pair_response.hpp"

namespace weft {
namespace {

// A vertex crosses at most this share of any gap, so that two cannot meet.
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

  /// The paper bounds a vertex's move by its least gap in every direction, so a gap that has nearly
  /// closed can hardly open again. Here a pair bounds only moves towards the plane between the two.
  bool confine(std::span<const Vec3> x, std::span<Vec3> move) override {
    const Model& model = surface().model();
    // Pairs beyond the range are not known, so that stands for their gap.
    const double furthest = relaxation * model.scene.collision.range();
    std::vector<double> shares(model.owned_count());
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      shares[v] = furthest / std::max(furthest, norm(move[v]));
    for (const Contact& contact : nearby(x)) {
      const PairPoints points = contact.pair.points(pairs().x());
      const int first_count = contact.pair.kind == PairKind::edge_edge ? 2 : 1;
      const auto& weights = contact.closest.weights;
      const Vec3 on_first =
                     first_count == 1 ? points[0] : weights[0] * points[0] + weights[1] * points[1],
                 on_second = on_first - contact.closest.separation;
      for (int k = 0; k < 4; ++k) {
        const LocalIndex v = contact.pair.vertices[k];
        if (!model.mesh.owns(v)) continue;
        const Vec3 away = k < first_count ? contact.normal() : -contact.normal();
        const double behind = dot(points[k] - (k < first_count ? on_first : on_second), away),
                     room = relaxation * contact.gap() + std::max(0.0, behind),
                     approach = -dot(move[v], away);
        if (approach > room) shares[v] = std::min(shares[v], room / approach);
      }
    }
    for (LocalIndex v = 0; v < model.owned_count(); ++v) move[v] = shares[v] * move[v];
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
