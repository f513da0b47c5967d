#include <algorithm>

#include "solvers/effects/tethers.hpp"
#include "solvers/materials/simple_material.hpp"

namespace weft {
namespace {

class SoftPins final : public Tethers {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return std::ranges::any_of(scene.cloths[cloth].pins,
                               [](const PinSpec& pin) { return pin.stiffness > 0; });
  }

  SoftPins(const Model& model, int cloth) : Tethers(model, "pin") {
    for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
      if (model.belongs_to(v, cloth) && !model.is_driven(v) && model.pin_of(v) >= 0)
        add({{v}, model.pin_spec(v).stiffness});
    }
    aim(model.step_end);
  }

  void begin_step(const StepStart& start) override { aim(start.end_time); }

 private:
  void aim(double time) {
    std::vector<Vec3> targets(model_.first_obstacle_vertex());
    model_.set_soft_targets(time, targets);
    for (Tether& tether : elements_) tether.target = targets[tether.vertices[0]];
  }
};

const Registration<Effect, SimpleMaterial<Effect, SoftPins>> entry{
    "soft-pins", "Ties vertices to their pins by springs, where a pin has a stiffness."};

}  // namespace
}  // namespace weft
