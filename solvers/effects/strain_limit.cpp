#include "framework/algebra/log_barrier.hpp"
#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

// The barrier acts over this share of the allowed strain, so smaller strains obey the fabric's law.
constexpr double active_share = 0.4;
// One move may use up this share of a triangle's room.
constexpr double usable_share = 0.9;

/// A barrier on each principal stretch (Li, Kaufman and Jiang 2021).
class StrainLimit final : public FaceEnergy {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return scene.cloths[cloth].fabric.strain_limit > 0;
  }

  StrainLimit(const Model& model, int cloth)
      : FaceEnergy(model, cloth),
        limit_(model.scene.cloths[cloth].fabric.strain_limit),
        range_(active_share * (limit_ - 1)),
        stiffness_(model.scene.cloths[cloth].fabric.membrane_stiffness()) {}

  std::string name() const override { return "strain_limit"; }

  double bound(std::span<const Vec3> x, std::span<const Vec3> move) const override {
    double least = 1;
    for (const Face& face : elements_) {
      const Deformation start = face.deformation(x), change = face.deformation(move);
      const auto stretch_at = [&](double t) {
        Deformation f = start;
        f.u += t * change.u;
        f.v += t * change.v;
        return f.stretches().x;
      };
      if (stretch_at(1) < limit_ - range_) continue;
      // The largest stretch is convex along the move, so it crosses a higher level only once.
      const double level = stretch_at(0) + usable_share * (limit_ - stretch_at(0));
      if (stretch_at(1) <= level) continue;
      double safe = 0;
      for (int halvings = 1; halvings <= 40 && (safe == 0 || std::ldexp(64, -halvings) > safe);
           ++halvings) {
        if (const double t = safe + std::ldexp(1, -halvings); stretch_at(t) <= level) safe = t;
      }
      least = std::min(least, safe);
    }
    return least;
  }

  double value(std::span<const Vec3> x) override {
    return total([&](const Face& face) {
      const Vec2 stretch = face.deformation(x).stretches();
      return stretch.x < limit_ ? barrier(face, stretch.x).value + barrier(face, stretch.y).value
                                : HUGE_VAL;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Face& face : elements_) {
      const Deformation f = face.deformation(x);
      const Vec2 stretch = f.stretches();
      if (stretch.x <= limit_ - range_) continue;
      const Curve first = barrier(face, stretch.x), second = barrier(face, stretch.y);
      const double apart = stretch.x - stretch.y;
      const StretchResponse response{
          0,
          {-first.slope, -second.slope},
          first.curvature,
          0,
          second.curvature,
          apart > 1e-8 ? (second.slope - first.slope) / apart : first.curvature};
      add(face, MembraneElement({face.frame, f, stretch}, response, 0), sum);
    }
  }

 private:
  /// As a function of the room that is left.
  Curve barrier(const Face& face, double stretch) const {
    if (stretch <= limit_ - range_) return {};
    const Curve curve = log_barrier(limit_ - stretch, range_);
    const double scale = face.area * stiffness_;
    return {scale * curve.value, scale * curve.slope, scale * curve.curvature};
  }

  double limit_, range_, stiffness_;
};

const Registration<Effect, SimpleMaterial<Effect, StrainLimit>> entry{
    "strain-limit", "Keeps each principal stretch below the fabric's strain_limit."};

}  // namespace
}  // namespace weft
