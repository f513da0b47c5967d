#include "collision/responses/barrier_energy.hpp"
#include "collision/responses/frictional_response.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/hooks.hpp"

namespace weft {
namespace {

/// Springs between surfaces in range. Nothing checks a move, so a pair that covers the contact
/// distance in one step passes through, and is then pushed on to the wrong side.
class Penalty final : public FrictionalResponse {
 public:
  struct Options {
    double stiffness = 100, stick_speed = usual_stick_speed;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stiffness", &Options::stiffness, above(0), "",
               "Factor on the springs' stiffness, which follows the fabric and the step.");
    declare_friction(schema);
  }
  explicit Penalty(Options options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    surface_ = &context.pairs.surface();
    springs_ =
        std::make_unique<BarrierEnergy>(context, options_.stiffness, ContactLaws::Shape::spring);
    friction_ = std::make_unique<Friction>(context, *springs_, options_.stick_speed);
  }

  /// Under springs, a body that yields could pass through the cloth that it presses on.
  bool lets_bodies_yield() const override { return false; }
  std::vector<Energy*> energies() override { return {springs_.get(), friction_.get()}; }
  /// It bounds nothing, but friction learns from the move.
  MoveBound bound(std::span<const Vec3> x, std::span<const Vec3> move) override {
    expect(*surface_, x, move);
    return {};
  }

 private:
  Options options_;
  const Surface* surface_ = nullptr;
  std::unique_ptr<BarrierEnergy> springs_;
};

const Registration<Response, Penalty> entry{
    "penalty",
    "Springs with friction. Cheap, but fast or heavy cloth passes through.",
    {.needs = {takes_forces}}};

}  // namespace
}  // namespace weft
