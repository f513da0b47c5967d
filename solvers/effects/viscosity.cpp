#include "solvers/materials/face_energy.hpp"

namespace weft {
namespace {

/// Green's strain (warp, weft, engineering shear) plus a constant. No rigid motion changes it.
Vec3Lanes metric(const DeformationLanes& f) {
  return {dot(f.u, f.u) / 2, dot(f.v, f.v) / 2, dot(f.u, f.v)};
}

class ViscousElement {
 public:
  /// `anchor` is the metric that would mean no change.
  ViscousElement(const Faces& faces, const DeformationLanes& f, const Mat3Lanes& law,
                 const Vec3Lanes& anchor)
      : law_(faces.area * law), stress_(faces.area * (law * (metric(f) - anchor))) {
    std::ranges::transform(faces.frame.gradients(), slopes_.begin(), [&](const Vec2Lanes& g) {
      return Mat3Lanes{{g.x * f.u, g.y * f.v, g.x * f.v + g.y * f.u}};
    });
  }

  Vec3Lanes gradient(int corner) const { return stress_ * slopes_[corner]; }
  Mat3Lanes hessian(int i, int j) const { return transpose(slopes_[i]) * (law_ * slopes_[j]); }
  const Mat3Lanes& slopes(int corner) const { return slopes_[corner]; }
  const Vec3Lanes& stress() const { return stress_; }
  const Mat3Lanes& stiffness() const { return law_; }

 private:
  std::array<Mat3Lanes, 3> slopes_;
  Mat3Lanes law_;
  Vec3Lanes stress_;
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
        anchors_(batches_.size()) {}

  std::string name() const override { return ""; }

  void begin_step(const StepStart& start) override {
    FaceEnergy::begin_step(start);
    law_ = in_every_lane(fabric_.damping * start.rate * fabric_.membrane_law());
    for (std::size_t e = 0; e < batches_.size(); ++e) {
      anchors_[e] = {};
      for (const auto& [weight, x] : start.past)
        anchors_[e] += weight * metric(batches_[e].deformation(x));
    }
  }
  void end_step(State& /*state*/) override { law_ = {}; }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    add_over_faces(sum, [&](const Faces& faces) {
      const Vec3Lanes change = metric(faces.deformation(x)) - anchor_of(faces);
      return faces.area * dot(change, law_ * change) / 2;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for_each_batch([&](const Faces& faces) { add(faces, element_of(faces, x), sum); });
  }

  void project(std::span<const Vec3> x, Projection& projection) override {
    for_each_batch(
        [&](const Faces& faces) { project_elements(faces, element_of(faces, x), projection); });
  }

 private:
  ViscousElement element_of(const Faces& faces, std::span<const Vec3> x) const {
    return {faces, faces.deformation(x), law_, anchor_of(faces)};
  }

  const Vec3Lanes& anchor_of(const Faces& faces) const {
    return anchors_[&faces - batches_.data()];
  }

  const Fabric& fabric_;
  Mat3Lanes law_;
  std::vector<Vec3Lanes> anchors_;
};

const Registration<Effect, SimpleMaterial<Effect, Viscosity>> entry{
    "viscosity", "Damps changes of strain, and no rigid motion, by the fabric's damping."};

}  // namespace
}  // namespace weft
