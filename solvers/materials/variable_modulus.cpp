#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/relaxed_stretch.hpp"

namespace weft {
namespace {

/// A soft linear law, plus a stiff one that bears tension alone and only beyond a slack strain. So
/// a coarse mesh can shorten where finer cloth would buckle (the idea is Volino, Courchesne and
/// Magnenat-Thalmann's, 1995).
class SlackMembrane final : public FaceEnergy {
 public:
  SlackMembrane(const Model& model, int cloth, double ratio, double slack)
      : FaceEnergy(model, cloth), ratio_(ratio), slack_(slack) {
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
    const double mu = young_ / (2 + 2 * poisson_), lambda = 2 * mu * poisson_ / (1 - poisson_);
    const Lanes soft_area = ratio_ * faces.area;
    return corotated(stretch, soft_area * mu, soft_area * lambda) +
           relaxed_stretch({stretch.x - slack_, stretch.y - slack_},
                           (1 - ratio_) * young_ * faces.area, poisson_);
  }

  double ratio_, slack_, young_, poisson_;
};

class VariableModulus final : public Membrane {
 public:
  struct Options {
    double ratio = 0.05, slack = 0.01;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("ratio", &Options::ratio, above(0, 1), "",
               "The modulus in compression and below the slack, over the fabric's.");
    schema.add("slack", &Options::slack, between(0, 1), "",
               "The strain from which the whole modulus acts.");
  }
  explicit VariableModulus(Options options) : options_(options) {}

  std::unique_ptr<Energy> energy(const Model& model, int cloth) const override {
    return std::make_unique<SlackMembrane>(model, cloth, options_.ratio, options_.slack);
  }

 private:
  Options options_;
};

const Registration<Membrane, VariableModulus> entry{
    "variable-modulus",
    "Isotropic, and soft in compression and at small strains, so that coarse meshes can buckle."};

}  // namespace
}  // namespace weft
