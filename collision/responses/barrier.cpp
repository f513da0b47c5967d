#include "collision/responses/foresight.hpp"
#include "collision/responses/friction.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/integrator.hpp"

namespace weft {
namespace {

// One move may close a gap to this share of what it was, or of the contact distance if that is
// less.
constexpr double least_share = 0.1;
// A gap this small, over the contact distance, is taken as closed.
constexpr double closed_share = 1e-7;
constexpr int most_restarts = 100;

class Barrier final : public Response {
 public:
  struct Options {
    double stiffness = 1, stick_speed = 1e-3;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("stiffness", &Options::stiffness, above(0), "",
               "Factor on the barrier's stiffness, which follows the fabric and the step.");
    schema.add("stick_speed", &Options::stick_speed, above(0), "m/s",
               "Contacts that stick creep more slowly than this.");
  }
  explicit Barrier(Options options) : options_(options) {}

  void attach(const CollisionContext& context) override {
    context_ = std::make_unique<CollisionContext>(context);
    barrier_ = std::make_unique<BarrierEnergy>(context, options_.stiffness);
    friction_ = std::make_unique<Friction>(context, options_.stick_speed);
    foresight_ = std::make_unique<Foresight>(context.pairs, *barrier_);
  }
  void begin_step(const State& state, double dt) override {
    friction_->take_contacts(state, dt, *barrier_);
    foresight_->clear();
  }
  std::vector<Energy*> energies() override {
    return {barrier_.get(), friction_.get(), foresight_.get()};
  }

  MoveBound bound(std::span<const Vec3> x, std::span<const Vec3> move) override {
    NearPairs& pairs = context_->pairs;
    const NearList near = pairs.along(x, move, 2 * least_share);
    friction_->expect(pairs.x(), pairs.move());
    const auto timer = context_->profile.time(Phase::ccd);
    MoveBound bound;
    for (std::size_t first = 0; first < near.size(); first += batch_size) {
      tighten(
          {near.candidates, near.numbers.subspan(first, std::min(batch_size, near.size() - first))},
          bound);
    }
    std::array worst{-bound.fraction, bound.jammed ? 1.0 : 0.0};
    context_->model.comm.max_each(worst);
    if (worst[0] == -1) {
      foresight_->clear();
    } else {
      foresight_->update();
    }
    return {-worst[0], worst[1] > 0};
  }

  VertexField forces(const State& state) override {
    VertexField force(context_->model.owned_count());
    barrier_->add_gradient(state.x, force);
    friction_->add_gradient(state.x, force);
    for (Vec3& f : force) f = Vec3{} - f;
    return force;
  }

  std::vector<double> pressing(const State& state) override {
    std::vector<double> sums(context_->model.owned_count());
    for (const Contact& contact : context_->pairs.contacts(state.x)) {
      const double force = barrier_->normal_force(contact);
      for (int k = 0; k < 4; ++k) {
        if (const LocalIndex v = contact.pair.vertices[k]; v < std::ssize(sums))
          sums[v] += std::abs(contact.closest.weights[k]) * force;
      }
    }
    return sums;
  }

 private:
  static constexpr std::size_t batch_size = 128;

  void tighten(const NearList& batch, MoveBound& bound) {
    const NearPairs& pairs = context_->pairs;
    std::size_t count = 0;
    for (std::size_t k = 0; k < batch.size(); ++k) {
      const ContactPair& pair = batch[k];
      const PairPoints x = pair.points(pairs.x()), move = pair.points(pairs.move());
      const PairRange range = range_of(pairs.surface(), pair);
      const Vec3 separation = closest(pair.kind, x).separation;
      const double distance = norm(separation),
                   gap = std::min(distance - range.offset, range.distance);
      const double least = range.offset + least_share * gap;
      if (pair.kind == PairKind::point_plane) {
        const auto [start, rate] = height_bound(x, move);
        if (start + rate >= least) continue;
        stop(pair, (least - start) / rate, bound);
      } else {
        if (lead(pair.kind, moved(x, move, 1), separation) > least * distance &&
            lead(pair.kind, x, separation) > least * distance)
          continue;
        asked_[count] = &pair;
        queries_[count++] = {pair.kind, x, move, least, least + least_share * gap};
      }
      bound.jammed |= gap < closed_share * range.distance;
    }
    context_->ccd.safe_times(std::span(queries_).first(count), times_);
    for (std::size_t k = 0; k < count; ++k) {
      if (times_[k] == 1) continue;
      if (const double time = go_on_until_near(*asked_[k], queries_[k], times_[k]); time < 1)
        stop(*asked_[k], time, bound);
    }
  }

  /// A CCD may give up on a pair that never comes near. Whether such a pair is asked about at all
  /// depends on the partition, so it must not stop the move.
  double go_on_until_near(const ContactPair& pair, const CcdQuery& whole, double time) const {
    const PairRange range = range_of(context_->pairs.surface(), pair);
    for (int restart = 0; restart < most_restarts && time < 1; ++restart) {
      CcdQuery rest = whole;
      rest.x = moved(whole.x, whole.move, time);
      if (norm(closest(pair.kind, rest.x).separation) <=
          range.offset + 2 * least_share * range.distance)
        break;
      for (Vec3& move : rest.move) move = (1 - time) * move;
      double share = 0;
      context_->ccd.safe_times({&rest, 1}, {&share, 1});
      time = share == 1 ? 1 : time + share * (1 - time);
    }
    return time;
  }

  void stop(const ContactPair& pair, double time, MoveBound& bound) {
    bound.fraction = std::min(bound.fraction, time);
    foresight_->note(pair, time);
  }

  Options options_;
  std::unique_ptr<CollisionContext> context_;
  std::unique_ptr<BarrierEnergy> barrier_;
  std::unique_ptr<Friction> friction_;
  std::unique_ptr<Foresight> foresight_;
  std::array<const ContactPair*, batch_size> asked_{};
  std::array<CcdQuery, batch_size> queries_;
  std::array<double, batch_size> times_{};
};

const Registration<Response, Barrier> entry{
    "barrier",
    "A barrier potential with friction. Every move is checked, so no state intersects.",
    {.needs = {Ccd::keeps_distance, Integrator::checks_moves}}};

}  // namespace
}  // namespace weft
