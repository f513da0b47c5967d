#include "solvers/materials/element_energy.hpp"
#include "solvers/materials/hinge_angle.hpp"

namespace weft {
namespace {

struct Crease {
  Stencil<4> stencil;
  double rest_angle, stiffness;
};

/// E = D l^2 / (A1 + A2) (angle - rest angle)^2 / 2 for each inner edge (Grinspun et al. 2003),
/// with the Gauss-Newton Hessian.
class HingeEnergy final : public ElementEnergy<Crease> {
 public:
  HingeEnergy(const Model& model, int cloth) : ElementEnergy(model) {
    const double rigidity = model.scene.cloths[cloth].fabric.bending_stiffness();
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (!is_of_cloth(model, triangle, cloth)) continue;
      for (int k = 0; k < 3; ++k) {
        const std::optional<RestHinge> hinge = rest_hinge(model, triangle, k);
        if (!hinge || triangle.neighbours[k] < t || hinge->area == 0 ||
            !model.mesh.touches(hinge->vertices))
          continue;
        elements_.push_back(
            {{}, hinge->angle, rigidity * hinge->length * hinge->length / hinge->area});
        elements_.back().stencil.vertices = hinge->vertices;
      }
    }
  }

  std::string name() const override { return "bending"; }

  double value(std::span<const Vec3> x) override {
    double sum = 0;
    for (const Crease& crease : elements_) {
      if (!counts(crease)) continue;
      const auto [a, b, c, d] = crease.stencil.vertices;
      const double bend = hinge_angle(x[a], x[b], x[c], x[d]) - crease.rest_angle;
      sum += crease.stiffness * bend * bend / 2;
    }
    return sum;
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Crease& crease : elements_) {
      const auto [a, b, c, d] = crease.stencil.vertices;
      const double moment =
          crease.stiffness * (hinge_angle(x[a], x[b], x[c], x[d]) - crease.rest_angle);
      const std::array<Vec3, 4> g = hinge_gradient(x[a], x[b], x[c], x[d]);
      for (int k = 0; k < 4; ++k) sum.add_gradient(crease.stencil.vertices[k], moment * g[k]);
      crease.stencil.add_to(sum.elastic,
                            [&](int i, int j) { return outer(crease.stiffness * g[i], g[j]); });
    }
  }
};

class Hinge final : public Bending {
 public:
  std::unique_ptr<Energy> energy(const Model& model, int cloth) const override {
    return std::make_unique<HingeEnergy>(model, cloth);
  }
};

const Registration<Bending, Hinge> entry{
    "hinge", "A spring on the angle at each edge. Cheap, but its stiffness depends on the mesh."};

}  // namespace
}  // namespace weft
