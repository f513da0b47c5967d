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

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    add_over_faces(sum, [&](const Faces& faces) {
      return respond(faces, faces.deformation(x).stretches()).value;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const Vec2Lanes stretch = f.stretches();
      const PrincipalFrame frame(faces.frame, f, stretch);
      const Vec3Lanes excess = sum.came_from.empty()
                                   ? Vec3Lanes{}
                                   : overshoot(frame, f, faces.deformation(sum.came_from));
      add(faces, MembraneElement(frame, respond(faces, stretch), sum.negative_curvature, excess),
          sum);
    });
  }

  void project(std::span<const Vec3> x, Projection& projection) override {
    project_isotropic(x, [&](const auto&... given) { return respond(given...); }, projection);
  }

 private:
  StretchResponse respond(const Faces& faces, const Vec2Lanes& stretch) const {
    return corotated(stretch, faces.area * mu_, faces.area * lambda_);
  }

  double mu_, lambda_;
};

const Registration<Membrane, SimpleMaterial<Membrane, Isotropic>> entry{
    "isotropic",
    "Linear in the principal stretches, alike in all directions, and stable in compression."};

}  // namespace
}  // namespace weft
