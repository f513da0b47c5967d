#include <unordered_map>

#include "framework/algebra/stencil.hpp"
#include "framework/driver/seam_routes.hpp"
#include "framework/driver/ties.hpp"
#include "framework/model/state.hpp"

namespace weft {
namespace {

// A seam pulls with at most this share of the fabric's stiffness, which takes it to any usual
// strain limit.
constexpr double pull_share = 0.4;
// The last stitches of a tight garment may have to draw its whole girth together, as at the crotch
// of a jumpsuit. Once all are shorter than this, in metres, they pull that many times harder, if a
// strain limit protects the fabric.
constexpr double nearly_shut = 0.02, last_pull = 10;
// A stitch pulls with its whole force until it is this short, in metres.
constexpr double least_slack = 2e-4;

/// In each step a thread's allowed length falls, and a spring acts beyond
/// it. The spring starts each step at the same force, so a seam that is blocked stalls, and tears
/// nothing.
class SeamEnergy final : public Energy {
 public:
  explicit SeamEnergy(const Model& model) : model_(model), routes_(model) {
    std::unordered_map<VertexId, LocalIndex> index;
    for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v)
      index[model.mesh.vertices[v].id] = v;
    const auto local = [&](VertexId id) { return index.contains(id) ? index[id] : no_index; };
    const auto add = [&](LocalIndex a, LocalIndex b, const Vec3& point) {
      if (!model.mesh.owns(a) && !model.mesh.owns(b)) return;
      const double spacing = std::max(model.spacing(a), model.spacing(b == no_index ? a : b));
      threads_.push_back(
          {{}, point, pull_share * model.fabric_of(a).membrane_stiffness() * spacing});
      threads_.back().stencil.vertices = {a, b};
    };
    for (const Stitch& stitch : model.seams.stitches) add(local(stitch.a), local(stitch.b), {});
    for (const Tack& tack : model.seams.tacks) add(local(tack.vertex), no_index, tack.to);
  }

  std::string name() const override { return ""; }
  void declare(HessianPattern& pattern) override {
    for (const Thread& thread : threads_) pattern.blocks.add(thread.stencil.vertices);
  }
  void locate(const Linearization& room) override {
    for (Thread& thread : threads_) thread.stencil.locate(room.elastic);
  }

  void begin_step(const StepStart& start) override {
    springs_.clear();
    double longest = 0;
    for (Thread& thread : threads_) {
      const auto [a, b] = thread.stencil.vertices;
      const bool goes_round =
          b != no_index && routes_.is_blocked(start.state.x[a], start.state.x[b]);
      if (goes_round) thread.point = routes_.meeting_point(start.state.x, a, b);
      longest = std::max(longest, norm(Spring{&thread, {a, b}}.span(start.state.x)));
      springs_.push_back({&thread, {a, goes_round ? no_index : b}});
      if (goes_round) springs_.push_back({&thread, {no_index, b}});
    }
    // All seams close together, since one that ran ahead would crumple its panels.
    longest = model_.comm.max(longest);
    const double travel = model_.scene.sew.speed * (start.end_time - start.state.time),
                 share = travel / std::max(travel, longest);
    for (Spring& spring : springs_) {
      const double length = norm(spring.span(start.state.x));
      spring.allowed = (1 - share) * length;
      spring.stiffness = spring.thread->force / std::max(share * length, least_slack);
      if (longest < nearly_shut &&
          model_.fabric_of(spring.thread->stencil.vertices[0]).strain_limit > 0)
        spring.stiffness *= last_pull;
    }
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (const Spring& spring : springs_) {
      const double excess = std::max(0.0, norm(spring.span(x)) - spring.allowed);
      if (model_.mesh.owns(spring.thread->stencil.vertices[0]))
        sum += spring.stiffness / 2 * excess * excess;
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Spring& spring : springs_) {
      const Vec3 span = spring.span(x), along = unit_or_zero(span);
      if (norm(span) < spring.allowed) continue;
      const double slack = spring.allowed > 0 ? spring.allowed / norm(span) : 0;
      const Mat3 block =
          spring.stiffness * (Mat3::identity(1 - slack) + slack * outer(along, along));
      const std::array signs{spring.ends[0] == no_index ? 0.0 : 1.0,
                             spring.ends[1] == no_index ? 0.0 : -1.0};
      for (int k = 0; k < 2; ++k)
        sum.add_gradient(spring.ends[k], signs[k] * spring.stiffness * (1 - slack) * span);
      spring.thread->stencil.add_to(sum.elastic,
                                    [&](int i, int j) { return signs[i] * signs[j] * block; });
    }
  }

 private:
  struct Thread {
    Stencil<2> stencil;
    /// In place of a second vertex; or where both are drawn while the body is between them.
    Vec3 point;
    double force = 0;
  };
  struct Spring {
    const Thread* thread;
    /// One may be `no_index`, for the thread's point.
    std::array<LocalIndex, 2> ends;
    double allowed = 0, stiffness = 0;

    Vec3 span(std::span<const Vec3> x) const {
      const auto at = [&](LocalIndex v) { return v == no_index ? thread->point : x[v]; };
      return at(ends[0]) - at(ends[1]);
    }
  };

  const Model& model_;
  SeamRoutes routes_;
  std::vector<Thread> threads_;
  std::vector<Spring> springs_;
};

}  // namespace

std::unique_ptr<Energy> seam_energy(const Model& model) {
  return std::make_unique<SeamEnergy>(model);
}

}  // namespace weft
