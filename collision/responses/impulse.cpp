#include "collision/responses/friction_law.hpp"
#include "collision/responses/impact_zones.hpp"
#include "collision/responses/impulse_solver.hpp"
#include "collision/responses/pair_geometry.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/hooks.hpp"
#include "framework/model/schedule.hpp"

namespace weft {
namespace {

// Repulsion removes this share of a pair's overlap in one of the scene's steps. In each small step
// of an explicit integrator, that would throw the cloth off.
constexpr double repelled_share = 0.1;
// A collision's impulse leaves this share of the gap that the pair began the step with.
constexpr double landing_share = 0.5;
// In m/s. Sweeps end once none changes a pair's velocity by more.
constexpr double settled = 1e-5;
// Zones turn for this many rounds, and are given up after the second number.
constexpr int turning_rounds = 10, most_zone_rounds = 1000;

/// Bridson, Fedkiw and Anderson's (2002) three stages, on the velocities over the step: repulsion
/// with friction between pairs in range, then inelastic impulses for the pairs that would still
/// collide, and rigid impact zones for whatever is left.
class Impulse final : public Response {
 public:
  struct Options {
    int sweeps = 30, rounds = 10;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("sweeps", &Options::sweeps, at_least(0),
               "Over the pairs, for each set of impulses.");
    schema.add("rounds", &Options::rounds, at_least(0),
               "Of collision impulses, before impact zones take over.");
  }
  explicit Impulse(Options options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    context_ = std::make_unique<CollisionContext>(context);
    check_ = std::make_unique<MoveCheck>(context);
    solver_ = std::make_unique<ImpulseSolver>(context.pairs);
    forces_.resize(context.model.owned_count());
    pressing_.resize(forces_.size());
  }

  void correct_velocities(State& state, double dt) override {
    const auto timer = context_->profile.time(Phase::contact);
    const Model& model = context_->model;
    const VertexField before = state.v;
    repel(state, dt);
    ImpactZones zones(context_->pairs.surface());
    for (int round = 0; round < options_.rounds + most_zone_rounds; ++round) {
      VertexField move = state.v;
      for (Vec3& m : move) m = dt * m;
      std::vector<Hit>& hits = check_->find_hits(state.x, move);
      if (!model.comm.any(!hits.empty())) break;
      if (round < options_.rounds) {
        stop(hits, state, dt);
        continue;
      }
      const VertexField unchanged = state.v;
      const bool may_turn = round < options_.rounds + turning_rounds;
      zones.absorb(hits, state, dt, may_turn);
      // Then the cloth is pinched between things that are driven, and nothing can save it.
      if (!may_turn && !model.comm.any(moves_differently(unchanged, state.v))) break;
    }
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      forces_[v] = model.mass[v] / dt * (state.v[v] - before[v]);
    last_dt_ = dt;
    std::ranges::fill(pressing_, 0);
    solver_->add_pressing(1 / dt, pressing_);
  }

  Sweeps take_sweeps() override { return solver_->take_sweeps(); }
  VertexField forces(const State& /*state*/) override { return forces_; }
  bool add_obstacle_forces(const State& /*state*/, ObstacleForces& sums) override {
    solver_->add_obstacle_forces(1 / last_dt_, sums);
    return true;
  }
  std::vector<double> pressing(const State& /*state*/) override { return pressing_; }

 private:
  static bool moves_differently(const VertexField& a, const VertexField& b) {
    return !std::ranges::equal(
        a, b, [](const Vec3& u, const Vec3& v) { return norm(u - v) <= 1e-12 * norm(u); });
  }

  void repel(State& state, double dt) {
    const FrictionLaw law(context_->model, state.time, dt);
    const double rate = repelled_share / Schedule(context_->model.scene.time).step();
    solver_->clear();
    const auto add = [&](const Contact& contact) {
      const auto [coefficient, carried] = law.of(context_->pairs.surface(), contact);
      // What is out of range may come as far as the range.
      const double overlap = contact.range.distance - contact.gap();
      solver_->add(contact.pair, {contact.closest.weights, contact.normal()},
                   overlap * (overlap > 0 ? rate : 1 / dt), coefficient, carried / dt);
    };
    std::vector<ContactPair> pairs;
    for (const Contact& contact : context_->pairs.contacts(state.x)) {
      add(contact);
      pairs.push_back(contact.pair);
    }
    const std::size_t touching = pairs.size();
    add_corners_on_spheres(context_->pairs.surface(), pairs);
    for (const ContactPair& pair : std::span(pairs).subspan(touching)) {
      const Closest nearest = closest(pair.kind, pair.points(context_->pairs.x()));
      add({pair, nearest, norm(nearest.separation), range_of(context_->pairs.surface(), pair)});
    }
    solver_->solve(state.v, options_.sweeps, settled);
  }

  void stop(std::vector<Hit>& hits, State& state, double dt) {
    const NearPairs& pairs = context_->pairs;
    const FrictionLaw law(context_->model, state.time, dt);
    sort_by_ids(pairs.surface(), hits);
    for (const auto& [pair, time] : hits) {
      const PairPoints start = pair.points(pairs.x());
      const Closest impact = closest(pair.kind, moved(start, pair.points(pairs.move()), time));
      const PairRange range = range_of(pairs.surface(), pair);
      const double gap =
          std::min(norm(closest(pair.kind, start).separation) - range.offset, range.distance);
      Vec3 apart;
      for (int k = 0; k < 4; ++k) apart += impact.weights[k] * start[k];
      const auto [coefficient, carried] =
          law.of(pairs.surface(), {pair, impact, norm(impact.separation), range});
      solver_->add(
          pair, impact,
          (range.offset + landing_share * gap - dot(apart, normalized(impact.separation))) / dt,
          coefficient, carried / dt);
    }
    solver_->solve(state.v, options_.sweeps, settled);
  }

  Options options_;
  std::unique_ptr<CollisionContext> context_;
  std::unique_ptr<MoveCheck> check_;
  std::unique_ptr<ImpulseSolver> solver_;
  /// Of the last step.
  VertexField forces_;
  std::vector<double> pressing_;
  double last_dt_ = 1;
};

const Registration<Response, Impulse> entry{
    "impulse",
    "Corrects velocities by repulsion, collision impulses and rigid impact zones.",
    {.needs = {takes_corrections}}};

}  // namespace
}  // namespace weft
