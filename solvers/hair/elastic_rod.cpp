
#include "framework/core/registry.hpp"
#include "framework/interfaces/rod.hpp"
#include "framework/model/model.hpp"
#include "solvers/hair/rod_energy.hpp"
#include "solvers/hair/strand_drag.hpp"

namespace weft {
namespace {

class ElasticRod final : public Rod {
 public:
  struct Options {
    double stretch = 5e-4;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stretch", &Options::stretch, between(1e-12, 0.1), "",
               "The most that a guide's weight stretches it. Real hair is far stiffer, and so "
               "slower to solve.");
  }
  explicit ElasticRod(Options options) : options_(options) {}

  std::vector<std::unique_ptr<Energy>> energies(const Model& model, int hair) const override {
    std::vector<std::unique_ptr<Energy>> all;
    all.push_back(rod_energy(model, hair, options_.stretch));
    if (model.scene.air) all.push_back(strand_drag(model, hair));
    return all;
  }

 private:
  Options options_;
};

const Registration<Rod, ElasticRod> entry{
    "elastic",
    "Discrete elastic rods, which bend and twist from a styled rest shape, and feel the wind."};

}  // namespace
}  // namespace weft
