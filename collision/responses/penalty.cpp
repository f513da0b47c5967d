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
               "A contact that sticks gives by this times the time step, and no further.");
  }
  explicit Penalty(Options options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    surface_ = &context.pairs.surface();
    springs_ =
        std::make_unique<BarrierEnergy>(context, options_.stiffness, ContactLaws::Shape::spring);
    friction_ = std::make_unique<Friction>(context, *springs_, options_.stick_speed);
  }

  void begin_step(const State& state, double dt) override { friction_->start_step(state, dt); }
  void end_step(State& state) override { friction_->store(state); }
  std::vector<Energy*> energies() override { return {springs_.get(), friction_.get()}; }
  /// It bounds nothing, but friction learns from the move.
  MoveBound bound(std::span<const Vec3> x, std::span<const Vec3> move) override {
    std::array lists{VertexField(x.begin(), x.end()), VertexField(move.begin(), move.end())};
    for (VertexField& list : lists) surface_->extend(list);
    friction_->expect(lists[0], lists[1]);
    return {};
  }
  VertexField forces(const State& state) override { return friction_->forces(state); }
  bool add_obstacle_forces(const State& state, ObstacleForces& sums) override {
    friction_->add_obstacle_forces(state, sums);
    return true;
  }
  std::vector<double> pressing(const State& state) override { return friction_->pressing(state); }

 private:
  Options options_;
  const Surface* surface_ = nullptr;
  std::unique_ptr<BarrierEnergy> springs_;
  std::unique_ptr<Friction> friction_;
};

const Registration<Response, Penalty> entry{
    "penalty",
    "Springs with friction. Cheap, but fast or heavy cloth passes through.",
    {.needs = {takes_forces}}};

}  // namespace
}  // namespace weft
