#include "collision/responses/barrier_energy.hpp"
#include "collision/responses/frictional_response.hpp"
#include "collision/responses/local_repair.hpp"
#include "collision/responses/predicted_contacts.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/integrator.hpp"

namespace weft {
namespace {

class Barrier final : public FrictionalResponse {
 public:
  struct Options {
    double stiffness = 1, stick_speed = usual_stick_speed;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stiffness", &Options::stiffness, above(0), "",
               "Factor on the pressure that each fabric's compression gives.");
    declare_friction(schema);
  }
  explicit Barrier(Options options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    context_ = std::make_unique<CollisionContext>(context);
    barrier_ =
        std::make_unique<BarrierEnergy>(context, options_.stiffness, ContactLaws::Shape::barrier);
    friction_ = std::make_unique<Friction>(context, *barrier_, options_.stick_speed);
    check_ = std::make_unique<MoveCheck>(context);
    repair_ = std::make_unique<LocalRepair>(context, *barrier_, *check_);
    predicted_ = std::make_unique<PredictedContacts>(context.pairs, barrier_->laws());
  }
  bool needs_every_pair() const override { return true; }

  void begin_step(const State& state, double dt) override {
    friction_->start_step(state, dt);
    predicted_->clear();
  }
  std::vector<Energy*> energies() override {
    return {barrier_.get(), friction_.get(), predicted_.get()};
  }

  MoveBound bound(std::span<const Vec3> x, std::span<const Vec3> move) override {
    const std::vector<Hit>& hits = check_->find_hits(x, move);
    friction_->expect(context_->pairs.x(), context_->pairs.move());
    const auto timer = context_->profile.time(Phase::ccd);
    const double share = check_->safe_share();
    barrier_->note_move(share < 1);
    if (share == 1) {
      predicted_->clear();
    } else {
      predicted_->update(hits);
    }
    return {share, check_->is_jammed()};
  }

  double deflect(std::span<const Vec3> x, std::span<Vec3> move) override {
    return repair_->deflect(x, move);
  }
  bool relieve(std::span<const Vec3> x, std::span<Vec3> move) override {
    return repair_->relieve(x, move);
  }

 private:
  Options options_;
  std::unique_ptr<CollisionContext> context_;
  std::unique_ptr<BarrierEnergy> barrier_;
  std::unique_ptr<PredictedContacts> predicted_;
  std::unique_ptr<MoveCheck> check_;
  std::unique_ptr<LocalRepair> repair_;
};

const Registration<Response, Barrier> entry{
    "barrier",
    "A barrier potential with friction. Every move is checked, so no state intersects.",
    {.needs = {Ccd::keeps_distance, Integrator::checks_moves}}};

}  // namespace
}  // namespace weft
