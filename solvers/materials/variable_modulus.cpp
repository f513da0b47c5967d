
#include "solvers/materials/relaxed_stretch.hpp"

namespace weft {
namespace {

/// A soft linear law, plus a stiff one that bears tension alone and only beyond a slack strain. So
/// a coarse mesh can shorten where finer cloth would buckle (the idea is Volino, Courchesne and
/// Magnenat-Thalmann's, 1995).
struct SlackLaw {
  double ratio, slack;

  StretchResponse operator()(const Vec2Lanes& stretch, Lanes stiffness, double poisson) const {
    const Lanes mu = ratio / (2 + 2 * poisson) * stiffness;
    return corotated(stretch, mu, 2 * poisson / (1 - poisson) * mu) +
           relaxed_stretch({stretch.x - slack, stretch.y - slack}, (1 - ratio) * stiffness,
                           poisson);
  }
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
    return std::make_unique<RelaxedMembrane<SlackLaw>>(model, cloth,
                                                       SlackLaw{options_.ratio, options_.slack});
  }

 private:
  Options options_;
};

const Registration<Membrane, VariableModulus> entry{
    "variable-modulus",
    "Isotropic, and soft in compression and at small strains, so that coarse meshes can buckle."};

}  // namespace
}  // namespace weft
