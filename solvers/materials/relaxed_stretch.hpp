#pragma once

#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {

/// The energy of a membrane that wrinkles in place of bearing compression (Pipkin 1986). It is
/// slack, or pulled one way and free to shorten across, or taut both ways. `stiffness` is Young's
/// modulus times the thickness and the area.
inline StretchResponse relaxed_stretch(const Vec2Lanes& stretch, Lanes stiffness, double poisson) {
  const Lanes mu = stiffness / (2 + 2 * poisson), a = stretch.x - 1, b = stretch.y - 1;
  const StretchResponse taut = corotated(stretch, mu, 2 * poisson / (1 - poisson) * mu);
  const auto pick = [&](Lanes one_way, Lanes both_ways) {
    return choose(a > 0, choose(b > -poisson * a, both_ways, one_way), 0);
  };
  return {pick(stiffness * a * a / 2, taut.value),
          {pick(stiffness * a, taut.slope.x), pick(0, taut.slope.y)},
          pick(stiffness, taut.curvature11),
          pick(0, taut.curvature12),
          pick(0, taut.curvature22),
          pick(stiffness * a / (a - b), taut.shear)};
}

inline StretchResponse operator+(const StretchResponse& a, const StretchResponse& b) {
  return {a.value + b.value,
          {a.slope.x + b.slope.x, a.slope.y + b.slope.y},
          a.curvature11 + b.curvature11,
          a.curvature12 + b.curvature12,
          a.curvature22 + b.curvature22,
          a.shear + b.shear};
}

/// A membrane whose `Law` has that energy in it. The law takes the principal stretches, Young's
/// modulus times the thickness and the area, and Poisson's ratio, and gives a `StretchResponse`.
template <class Law>
class RelaxedMembrane final : public FaceEnergy {
 public:
  RelaxedMembrane(const Model& model, int cloth, Law law = {})
      : FaceEnergy(model, cloth), law_(law) {
    const Fabric& fabric = model.scene.cloths[cloth].fabric;
    young_ = fabric.young.warp * fabric.thickness;
    poisson_ = fabric.poisson;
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
      add(faces,
          MembraneElement({faces.frame, f, stretch}, respond(faces, stretch),
                          sum.negative_curvature),
          sum);
    });
  }

  void project(std::span<const Vec3> x, Projection& projection) override {
    project_isotropic(x, [&](const auto&... given) { return respond(given...); }, projection);
  }

 private:
  StretchResponse respond(const Faces& faces, const Vec2Lanes& stretch) const {
    return law_(stretch, young_ * faces.area, poisson_);
  }

  Law law_;
  double young_, poisson_;
};

}  // namespace weft
