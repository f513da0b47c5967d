#include <fmt/format.h>

#include <algorithm>

#include "collision/untangle/solids.hpp"
#include "framework/contact/near_pairs.hpp"
#include "framework/core/noise.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/untangler.hpp"
#include "framework/parallel/long_phase.hpp"

namespace weft {
namespace {

// Shares of the contact distance: a gap below the first is opened to the second.
constexpr double least_gap = 0.05, opened_gap = 0.25;
// Buried patches are looked for in every so many rounds.
constexpr int lifting_period = 8;

/// The directions in which the crossings of one round want the owned vertices to go.
class Pushes {
 public:
  Pushes(const CrossingSearch& search, const Solids& solids)
      : field(search.surface().model().vertex_count()), search_(search), solids_(solids) {}

  void add(const Crossing& crossing) {
    for (int side = 0; side < 2; ++side) {
      for (int k = 0; k < 3; ++k) {
        if (search_.pierces(crossing.elements[side], k, crossing.elements[1 - side]))
          add_piercing(crossing, side, k);
      }
    }
  }

  VertexField field;

 private:
  std::array<Vec3, 3> corners(const Element& element) const {
    return {search_.x()[element.vertices[0]], search_.x()[element.vertices[1]],
            search_.x()[element.vertices[2]]};
  }

  /// Side k of one of the triangles passes through the other.
  void add_piercing(const Crossing& crossing, int side, int k) {
    const std::array<Vec3, 3> edges = corners(crossing.elements[side]),
                              face = corners(crossing.elements[1 - side]);
    const Vec3 edge = edges[(k + 1) % 3] - edges[k], normal = unit_or_zero(area_vector(face));
    const double rise = dot(edge, normal),
                 t = rise != 0 ? std::clamp(dot(face[0] - edges[k], normal) / rise, 0.0, 1.0) : 0.5;
    const Vec3 point = edges[k] + t * edge;
    const auto inside = point_triangle(point, face[0], face[1], face[2]).weights;
    std::array<Vec3, 2> weights;
    weights[side][k] = 1 - t;
    weights[side][(k + 1) % 3] = t;
    weights[1 - side] = {-inside[1], -inside[2], -inside[3]};

    const auto push = [&](int which, const Vec3& direction) {
      for (int corner = 0; corner < 3; ++corner) {
        if (const LocalIndex v = crossing.elements[which].vertices[corner];
            search_.surface().model().mesh.owns(v))
          field[v] += weights[which][corner] * direction;
      }
    };
    const ContactVertex &first = search_.surface()[crossing.elements[0].vertices[0]],
                        &second = search_.surface()[crossing.elements[1].vertices[0]];
    if (second.mass == 0) return push(0, solids_.outward(point, second.vertex.object));

    const Vec3 lower = unit_or_zero(area_vector(corners(crossing.elements[0])));
    if (const Vec3 out =
            first.vertex.object != second.vertex.object ? solids_.outward(point) : Vec3{};
        out != Vec3{})
      return push(1, unit_or_zero(out + std::copysign(1.0, dot(lower, out)) * lower));

    // The direction in which the edge shortens the line where the two cross.
    const Vec3 own = unit_or_zero(area_vector(edges)), line = cross(normal, own);
    Vec3 shorter = (side == 1 ? 1.0 : -1.0) * lower;
    if (norm(line) > 1e-9 && rise != 0) {
      const Vec3 along = std::copysign(1.0, dot(line, cross(own, edge))) * normalized(line);
      shorter = unit_or_zero(along - dot(edge, along) / rise * normal);
    }
    push(side, shorter);
    push(1 - side, -shorter);
  }

  const CrossingSearch& search_;
  const Solids& solids_;
};

/// Collective. Opens the gaps that are too narrow, and gives the narrowest, as a share of the
/// contact distance.
double open_gaps(const Model& model, NearPairs& pairs, VertexField& x) {
  VertexField sums(model.owned_count());
  std::vector<double> shares(model.owned_count());
  double narrowest = HUGE_VAL;
  for (const Contact& contact : pairs.contacts(x)) {
    const double gap = contact.range.distance > 0 ? contact.gap() / contact.range.distance : 0;
    narrowest = std::min(narrowest, gap);
    if (gap >= least_gap || contact.distance == 0) continue;
    double mobility = 0;
    for (int k = 0; k < 4; ++k)
      mobility += pairs.surface()[contact.pair.vertices[k]].mass > 0
                      ? std::abs(contact.closest.weights[k])
                      : 0;
    for (int k = 0; k < 4 && mobility > 0; ++k) {
      const LocalIndex v = contact.pair.vertices[k];
      if (!model.mesh.owns(v) || model.spacing(v) == 0) continue;
      sums[v] += contact.closest.weights[k] * (opened_gap - gap) * contact.range.distance /
                 mobility * contact.normal();
      shares[v] += std::abs(contact.closest.weights[k]);
    }
  }
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (shares[v] > 0) x[v] += sums[v] / std::max(shares[v], 0.2);
  }
  return model.comm.min(narrowest);
}

/// Cloth that crosses itself shortens the contour of the crossing (Volino and Magnenat-Thalmann
/// 2006).
class Push final : public Untangler {
 public:
  struct Options {
    double step = 5e-4;
    int rounds = 400;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("step", &Options::step, above(0, 1e3), "m",
               "How far a vertex is pushed in a round.");
    schema.add("rounds", &Options::rounds, between(1, 1e6), "After this many it gives up.");
  }
  explicit Push(Options options) : options_(options) {}

  void separate(CrossingSearch& search, NearPairs& pairs, VertexField& x) override {
    const Model& model = search.surface().model();
    const Solids solids(model, x);
    const VertexRings rings = rings_of(model.mesh);
    const double gap = model.scene.collision.offset + model.scene.collision.distance / 2;
    std::optional<VertexField> clean;
    int round = 0;
    const LongPhase phase("untangling", [&] {
      return fmt::format("round {} of at most {}", round + 1, options_.rounds);
    });
    for (; round < options_.rounds; ++round) {
      solids.clear_shapes(gap, x);
      model.mesh.halo.update(x);
      const std::vector<Crossing> crossings = search.find(x);
      if (!model.comm.any(!crossings.empty())) {
        const VertexField before = x;
        const double narrowest = open_gaps(model, pairs, x);
        if (narrowest > 0) clean = before;
        if (narrowest >= least_gap) break;
      } else if (round % lifting_period == 0) {
        solids.clear_meshes(crossings, rings, gap, x);
      } else {
        Pushes pushes(search, solids);
        for (const Crossing& crossing : crossings) pushes.add(crossing);
        move(model, rings, round, pushes.field, x);
      }
    }
    if (clean) x = *clean;
    model.mesh.halo.update(x);
  }

 private:
  /// Neighbours go along, so that the cloth stays smooth. Some noise breaks ties.
  void move(const Model& model, const VertexRings& rings, int round, VertexField& pushes,
            VertexField& x) const {
    for (Vec3& push : pushes) push = push / std::hypot(norm(push), 0.3);
    model.mesh.halo.update(pushes);
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      Vec3 sum = pushes[v];
      for (const LocalIndex w : rings[v]) sum += pushes[w] / static_cast<double>(rings[v].size());
      if (model.spacing(v) > 0)
        x[v] += options_.step / std::max(1.0, norm(sum)) *
                (sum + 0.1 * norm(sum) * noise_vector(round, model.mesh.vertices[v].id));
    }
  }

  Options options_;
};

const Registration<Untangler, Push> entry{
    "push",
    "Lifts cloth out of obstacles, later cloths over earlier ones, and folds out of each other."};

}  // namespace
}  // namespace weft
