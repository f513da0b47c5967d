#include "collision/responses/frictional_response.hpp"
#include "collision/responses/linearized_contacts.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/integrator.hpp"

namespace weft {
namespace {

/// The barrier-free method of Zheng, Luo and Li (2025); see `LinearizedContacts`.
class AugmentedLagrangian final : public FrictionalResponse {
 public:
  struct Options {
    double stiffness = 4, stick_speed = usual_stick_speed;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stiffness", &Options::stiffness, above(0), "",
               "Factor on the penalty of each constraint, which follows the fabric and the step.");
    declare_friction(schema);
  }
  explicit AugmentedLagrangian(Options options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    surface_ = &context.pairs.surface();
    contacts_ = std::make_unique<LinearizedContacts>(context, options_.stiffness);
    friction_ = std::make_unique<Friction>(context, *contacts_, options_.stick_speed);
  }

  bool needs_every_pair() const override { return true; }
  std::vector<Energy*> energies() override { return {contacts_.get(), friction_.get()}; }

  /// The integrator may go anywhere near the safe state. Only the safe state's moves are checked.
  MoveBound bound(std::span<const Vec3> x, std::span<const Vec3> move) override {
    expect(*surface_, x, move);
    contacts_->expect(move);
    return {contacts_->share_within_leash(x, move), contacts_->is_jammed()};
  }

 private:
  Options options_;
  const Surface* surface_ = nullptr;
  std::unique_ptr<LinearizedContacts> contacts_;
};

const Registration<Response, AugmentedLagrangian> entry{
    "augmented-lagrangian",
    "Multipliers in place of a barrier. Iterations may intersect, but no step ends so.",
    {.needs = {Ccd::keeps_distance, Integrator::checks_moves}}};

}  // namespace
}  // namespace weft
