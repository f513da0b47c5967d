#include "solvers/materials/face_energy.hpp"

namespace weft {
namespace {

/// Green's strain (warp, weft, engineering shear) plus a constant. No rigid motion changes it.
Vec3 metric(const Deformation& f) { return {dot(f.u, f.u) / 2, dot(f.v, f.v) / 2, dot(f.u, f.v)}; }

struct ViscousElement {
  /// By corner, with a row for each strain.
  std::array<Mat3, 3> slope;
  Mat3 law;
  Vec3 stress;

  Vec3 gradient(int corner) const { return stress * slope[corner]; }
  Mat3 hessian(int i, int j) const { return transpose(slope[i]) * (law * slope[j]); }
};

/// A membrane stress of `damping` times the stiffness times the rate of strain (Kelvin and Voigt),
/// with the Gauss-Newton Hessian. Each bending model damps its own curvatures.
class Viscosity final : public FaceEnergy {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return scene.cloths[cloth].fabric.damping > 0;
  }

  Viscosity(const Model& model, int cloth)
      : FaceEnergy(model, cloth),
        fabric_(model.scene.cloths[cloth].fabric),
        anchors_(elements_.size()) {}

  std::string name() const override { return ""; }

  void begin_step(const StepStart& start) override {
    law_ = fabric_.damping * start.rate * fabric_.membrane_law();
    for (std::size_t e = 0; e < elements_.size(); ++e) {
      anchors_[e] = {};
      for (const auto& [weight, x] : start.past)
        anchors_[e] += weight * metric(elements_[e].deformation(x));
    }
  }
  void end_step(State& /*state*/) override { law_ = {}; }

  double value(std::span<const Vec3> x) override {
    return total([&](const Face& face) {
      const Vec3 change = metric(face.deformation(x)) - anchor_of(face);
      return face.area * dot(change, law_ * change) / 2;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Face& face : elements_) {
      const Deformation f = face.deformation(x);
      ViscousElement element{
          {}, face.area * law_, face.area * (law_ * (metric(f) - anchor_of(face)))};
      std::ranges::transform(face.frame.gradients(), element.slope.begin(), [&](const Vec2& g) {
        return Mat3{{g.x * f.u, g.y * f.v, g.x * f.v + g.y * f.u}};
      });
      add(face, element, sum);
    }
  }

 private:
  const Vec3& anchor_of(const Face& face) const { return anchors_[&face - elements_.data()]; }

  const Fabric& fabric_;
  Mat3 law_;
  std::vector<Vec3> anchors_;
};

const Registration<Effect, SimpleMaterial<Effect, Viscosity>> entry{
    "viscosity", "Damps changes of strain, and no rigid motion, by the fabric's damping."};

}  // namespace
}  // namespace weft
