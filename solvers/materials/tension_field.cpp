#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/relaxed_stretch.hpp"

namespace weft {
namespace {

// Below this stretch, the folds that a triangle stands for lie against each other. They then resist
// with this share of the fabric's stiffness, which keeps the triangle from collapsing.
constexpr double packed_stretch = 0.5, packed_share = 0.05;

/// Tension-field theory: no compression, until the cloth has shortened to half its length.
class TensionFieldMembrane final : public FaceEnergy {
 public:
  TensionFieldMembrane(const Model& model, int cloth) : FaceEnergy(model, cloth) {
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

  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) override {
    append_isotropic(x, [&](const auto&... given) { return respond(given...); }, list);
  }

 private:
  StretchResponse respond(const Faces& faces, const Vec2Lanes& stretch) const {
    const Lanes k = packed_share * young_ * faces.area, a = min(stretch.x - packed_stretch, 0),
                b = min(stretch.y - packed_stretch, 0);
    const StretchResponse packed{
        k * (a * a + b * b) / 2,
        {k * a, k * b},
        choose(a < 0, k, 0),
        0,
        choose(b < 0, k, 0),
        choose(a < 0, k, choose(b < 0, -k * b / (stretch.x - stretch.y), 0))};
    return packed + relaxed_stretch(stretch, young_ * faces.area, poisson_);
  }

  double young_, poisson_;
};

const Registration<Membrane, SimpleMaterial<Membrane, TensionFieldMembrane>> entry{
    "tension-field",
    "Isotropic, and bears no compression, so that a coarse mesh shortens where cloth would "
    "wrinkle."};

}  // namespace
}  // namespace weft
