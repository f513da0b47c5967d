#include "solvers/materials/element_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

struct Face {
  Stencil<3> stencil;
  RestFrame frame;
  double area;
};

class IsotropicEnergy final : public ElementEnergy<Face> {
 public:
  IsotropicEnergy(const Model& model, int cloth) : ElementEnergy(model) {
    const Fabric& fabric = model.scene.cloths[cloth].fabric;
    mu_ = fabric.membrane_stiffness() * (1 - fabric.poisson) / 2;
    lambda_ = fabric.membrane_stiffness() * fabric.poisson;
    for (const Triangle& triangle : model.mesh.triangles) {
      if (!is_of_cloth(model, triangle, cloth) || !model.mesh.touches(triangle.vertices)) continue;
      elements_.push_back({{}, RestFrame(triangle.rest), triangle.rest_area()});
      elements_.back().stencil.vertices = triangle.vertices;
    }
  }

  std::string name() const override { return "membrane"; }

  double value(std::span<const Vec3> x) override {
    double sum = 0;
    for (const Face& face : elements_) {
      if (counts(face)) sum += respond(face, deform(face, x).stretches()).value;
    }
    return sum;
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Face& face : elements_) {
      const Deformation f = deform(face, x);
      const Vec2 stretch = f.stretches();
      const MembraneElement element(face.frame, f, stretch, respond(face, stretch),
                                    sum.negative_curvature);
      for (int k = 0; k < 3; ++k) sum.add_gradient(face.stencil.vertices[k], element.gradient(k));
      face.stencil.add_to(sum.elastic, [&](int i, int j) { return element.hessian(i, j); });
    }
  }

 private:
  static Deformation deform(const Face& face, std::span<const Vec3> x) {
    const auto [a, b, c] = face.stencil.vertices;
    return {face.frame, x[a], x[b], x[c]};
  }
  StretchResponse respond(const Face& face, const Vec2& stretch) const {
    return corotated(stretch, face.area * mu_, face.area * lambda_);
  }

  double mu_, lambda_;
};

class Isotropic final : public Membrane {
 public:
  std::unique_ptr<Energy> energy(const Model& model, int cloth) const override {
    return std::make_unique<IsotropicEnergy>(model, cloth);
  }
};

const Registration<Membrane, Isotropic> entry{
    "isotropic",
    "Linear in the principal stretches, alike in all directions, and stable in compression."};

}  // namespace
}  // namespace weft
