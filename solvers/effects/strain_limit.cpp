#include "framework/algebra/log_barrier.hpp"
#include "framework/model/stretch.hpp"
#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

// One move may use up this share of a triangle's room.
constexpr double usable_share = 0.9;

/// A barrier on each principal stretch (Li, Kaufman and Jiang 2021).
class StrainLimit final : public FaceEnergy {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return scene.cloths[cloth].fabric.strain_limit > 0;
  }

  StrainLimit(const Model& model, int cloth)
      : FaceEnergy(model, cloth,
                   [&](const Triangle& triangle) { return strain_allowance(model, triangle); }),
        limit_(model.scene.cloths[cloth].fabric.strain_limit),
        range_(strain_barrier_share * (limit_ - 1)),
        stiffness_(model.scene.cloths[cloth].fabric.membrane_stiffness()) {}

  std::string name() const override { return "strain_limit"; }

  double bound(std::span<const Vec3> x, std::span<const Vec3> move) const override {
    double least = 1;
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes start = faces.deformation(x), change = faces.deformation(move);
      const auto stretch_at = [&](double t) {
        DeformationLanes f = start;
        f.u += t * change.u;
        f.v += t * change.v;
        return f.stretches().x;
      };
      const Lanes end = stretch_at(1);
      if (!any(end > limit_ - range_)) return;
      // The largest stretch is convex along the move, so it crosses a higher level only once.
      const Lanes level =
          max(stretch_at(0) + usable_share * (limit_ - stretch_at(0)), limit_ - range_);
      if (!any(end > level)) return;
      double safe = 0;
      for (int halvings = 1; halvings <= 40 && (safe == 0 || std::ldexp(64, -halvings) > safe);
           ++halvings) {
        if (const double t = safe + std::ldexp(1, -halvings); !any(stretch_at(t) > level)) safe = t;
      }
      least = std::min(least, safe);
    });
    return least;
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    add_over_faces(sum, [&](const Faces& faces) {
      const Vec2Lanes stretch = faces.deformation(x).stretches();
      return choose(stretch.x < limit_, respond(faces, stretch).value, HUGE_VAL);
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const Vec2Lanes stretch = f.stretches();
      if (any(stretch.x > limit_ - range_))
        add(faces, MembraneElement({faces.frame, f, stretch}, respond(faces, stretch), 0), sum);
    });
  }

  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) override {
    append_isotropic(x, [&](const auto&... given) { return respond(given...); }, list);
  }

 private:
  StretchResponse respond(const Faces& faces, const Vec2Lanes& stretch) const {
    StretchResponse response;
    for (int lane = 0; lane < Lanes::width; ++lane) {
      const double larger = stretch.x[lane], smaller = stretch.y[lane], apart = larger - smaller;
      if (larger <= limit_ - range_) continue;
      const Curve first = barrier(faces.area[lane], larger),
                  second = barrier(faces.area[lane], smaller);
      response.value.raw[lane] = first.value + second.value;
      response.slope.x.raw[lane] = -first.slope;
      response.slope.y.raw[lane] = -second.slope;
      response.curvature11.raw[lane] = first.curvature;
      response.curvature22.raw[lane] = second.curvature;
      response.shear.raw[lane] =
          apart > 1e-8 ? (second.slope - first.slope) / apart : first.curvature;
    }
    return response;
  }

  /// As a function of the room that is left.
  Curve barrier(double area, double stretch) const {
    if (stretch <= limit_ - range_) return {};
    const Curve curve = log_barrier(limit_ - stretch, range_);
    const double scale = area * stiffness_;
    return {scale * curve.value, scale * curve.slope, scale * curve.curvature};
  }

  double limit_, range_, stiffness_;
};

const Registration<Effect, SimpleMaterial<Effect, StrainLimit>> entry{
    "strain-limit", "Keeps each principal stretch below the fabric's strain_limit."};

}  // namespace
}  // namespace weft
