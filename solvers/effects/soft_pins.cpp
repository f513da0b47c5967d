#include <algorithm>

#include "framework/interfaces/assembler.hpp"
#include "framework/interfaces/constraints.hpp"
#include "solvers/materials/simple_material.hpp"

namespace weft {
namespace {

/// A spring of no length, from a vertex to where its pin would have it.
struct Tether {
  std::array<LocalIndex, 1> vertices;
  double stiffness;
  Vec3 target = {};

  double value(std::span<const Vec3> x) const {
    return stiffness / 2 * squared_norm(x[vertices[0]] - target);
  }
  auto derivatives(std::span<const Vec3> x, const Linearization& /*request*/) const {
    return ElementDerivatives{std::array{stiffness * (x[vertices[0]] - target)},
                              [this](int, int) { return Mat3::identity(stiffness); }};
  }
};

class SoftPins final : public Assembler<Tether>, public ConstraintForm {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return std::ranges::any_of(scene.cloths[cloth].pins,
                               [](const PinSpec& pin) { return pin.stiffness > 0; });
  }

  SoftPins(const Model& model, int cloth) : Assembler(model, "pin") {
    for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
      if (model.belongs_to(v, cloth) && !model.is_driven(v) && model.pin_of(v) >= 0)
        add({{v}, model.pin_spec(v).stiffness});
    }
    aim(model.step_end);
  }

  void begin_step(const StepStart& start) override { aim(start.end_time); }

  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) override {
    for (const auto& [vertices, stiffness, target] : elements_)
      list.push_back({1,
                      {vertices[0]},
                      {Mat3::identity()},
                      stiffness * (x[vertices[0]] - target),
                      Mat3::identity(stiffness)});
  }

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
