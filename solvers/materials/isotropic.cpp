#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

class Isotropic final : public FaceEnergy {
 public:
  Isotropic(const Model& model, int cloth) : FaceEnergy(model, cloth) {
    const Fabric& fabric = model.scene.cloths[cloth].fabric;
    mu_ = fabric.young.warp * fabric.thickness / (2 + 2 * fabric.poisson);
    lambda_ = 2 * mu_ * fabric.poisson / (1 - fabric.poisson);
  }

  std::string name() const override { return "membrane"; }

  double value(std::span<const Vec3> x) override {
    return total(
        [&](const Face& face) { return respond(face, face.deformation(x).stretches()).value; });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Face& face : elements_) {
      const Deformation f = face.deformation(x);
      const Vec2 stretch = f.stretches();
      const PrincipalFrame frame(face.frame, f, stretch);
      const Vec3 excess =
          sum.came_from.empty() ? Vec3{} : overshoot(frame, f, face.deformation(sum.came_from));
      add(face, MembraneElement(frame, respond(face, stretch), sum.negative_curvature, excess),
          sum);
    }
  }

 private:
  StretchResponse respond(const Face& face, const Vec2& stretch) const {
    return corotated(stretch, face.area * mu_, face.area * lambda_);
  }

  double mu_, lambda_;
};

const Registration<Membrane, SimpleMaterial<Membrane, Isotropic>> entry{
    "isotropic",
    "Linear in the principal stretches, alike in all directions, and stable in compression."};

}  // namespace
}  // namespace weft
