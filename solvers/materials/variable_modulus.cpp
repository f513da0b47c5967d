#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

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
    const Lanes soft_area = ratio_ * faces.area, stiff_area = (1 - ratio_) * faces.area;
    const StretchResponse soft = corotated(stretch, soft_area * mu, soft_area * lambda);
    const StretchResponse taut =
        corotated({stretch.x - slack_, stretch.y - slack_}, stiff_area * mu, stiff_area * lambda);
    // The stiff part is slack, or pulled one way and free to wrinkle across, or taut both ways.
    const Lanes a = stretch.x - 1 - slack_, b = stretch.y - 1 - slack_, k = stiff_area * young_;
    const auto stiff = [&](Lanes one_way, Lanes both_ways) {
      return choose(a > 0, choose(b > -poisson_ * a, both_ways, one_way), 0);
    };
    return {soft.value + stiff(k * a * a / 2, taut.value),
            {soft.slope.x + stiff(k * a, taut.slope.x), soft.slope.y + stiff(0, taut.slope.y)},
            soft.curvature11 + stiff(k, taut.curvature11),
            soft.curvature12 + stiff(0, taut.curvature12),
            soft.curvature22 + stiff(0, taut.curvature22),
            soft.shear + stiff(k * a / (a - b), taut.shear)};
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
