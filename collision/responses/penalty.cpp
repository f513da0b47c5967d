#include "collision/responses/friction.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/hooks.hpp"

namespace weft {
namespace {

/// Springs between surfaces in range. Nothing checks a move, so a pair that covers the contact
/// distance in one step passes through, and is then pushed on to the wrong side.
class Penalty final : public Response {
 public:
  struct Options {
    double stiffness = 100, stick_speed = 1e-3;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stiffness", &Options::stiffness, above(0), "",
               "Factor on the springs' stiffness, which follows the fabric and the step.");
    schema.add("stick_speed", &Options::stick_speed, above(0), "m/s",
               "Contacts that stick creep more slowly than this.");
  }
  explicit Penalty(Options options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    springs_ =
        std::make_unique<BarrierEnergy>(context, options_.stiffness, BarrierEnergy::Shape::spring);
    friction_ = std::make_unique<Friction>(context, options_.stick_speed);
  }

  void begin_step(const State& state, double dt) override {
    friction_->take_contacts(state, dt, *springs_);
  }
  std::vector<Energy*> energies() override { return {springs_.get(), friction_.get()}; }
  VertexField forces(const State& state) override {
    return friction_->forces_with(*springs_, state.x);
  }
  std::vector<double> pressing(const State& state) override { return springs_->pressing(state.x); }

 private:
  Options options_;
  std::unique_ptr<BarrierEnergy> springs_;
  std::unique_ptr<Friction> friction_;
};

const Registration<Response, Penalty> entry{
    "penalty",
    "Springs with friction. Cheap, but fast or heavy cloth passes through.",
    {.needs = {takes_forces}}};

}  // namespace
}  // namespace weft
