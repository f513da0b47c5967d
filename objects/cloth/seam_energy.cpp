#include "objects/cloth/seam_energy.hpp"

#include <unordered_map>

#include "framework/interfaces/assembler.hpp"
#include "framework/model/state.hpp"
#include "objects/cloth/seam_routes.hpp"
#include "objects/cloth/sew_spec.hpp"
#include "objects/cloth/slack_spring.hpp"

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

/// Draws two vertices together, or each of them to a point.
struct Thread {
  /// A tack has no second vertex.
  std::array<LocalIndex, 2> vertices;
  /// A tack's goal, or where both ends of a stitch are drawn while the body is between them.
  Vec3 point;
  double force = 0;
  bool uses_point = true;
  /// The second acts only between the point and a second vertex.
  std::array<SlackSpring, 2> springs = {};

  std::array<Vec3, 2> spans(std::span<const Vec3> x) const {
    const auto [a, b] = vertices;
    if (!uses_point) return {x[a] - x[b], Vec3{}};
    return {x[a] - point, b == no_index ? Vec3{} : point - x[b]};
  }

  double value(std::span<const Vec3> x) const {
    return springs[0].value(spans(x)[0]) + springs[1].value(spans(x)[1]);
  }

  auto derivatives(std::span<const Vec3> x, const Linearization& /*request*/) const {
    const auto first = springs[0].derivatives(spans(x)[0]),
               last = uses_point ? springs[1].derivatives(spans(x)[1]) : first;
    return ElementDerivatives{std::array{first.first, -last.first}, [=, this](int i, int j) {
                                if (i != j) return uses_point ? Mat3{} : -1.0 * first.second;
                                return i == 0 ? first.second : last.second;
                              }};
  }
};

/// In each step a thread's allowed length falls. Its spring starts each step at the same force, so
/// a seam that is blocked stalls, and tears nothing.
class SeamEnergy final : public Assembler<Thread> {
 public:
  explicit SeamEnergy(const Model& model) : Assembler(model, ""), routes_(model) {
    std::unordered_map<VertexId, LocalIndex> index;
    for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v)
      index[model.mesh.vertices[v].id] = v;
    const auto local = [&](VertexId id) { return index.contains(id) ? index[id] : no_index; };
    const auto add_thread = [&](LocalIndex a, LocalIndex b, const Vec3& point) {
      if (!add({{a, b}, point})) return;
      const double spacing = std::max(model.spacing(a), model.spacing(b == no_index ? a : b));
      elements_.back().force = pull_share * model.fabric_of(a).membrane_stiffness() * spacing;
    };
    for (const Stitch& stitch : model.stitching.stitches)
      add_thread(local(stitch.a), local(stitch.b), {});
    for (const Tack& tack : model.stitching.tacks)
      add_thread(local(tack.vertex), no_index, tack.to);
  }

  void begin_step(const StepStart& start) override {
    const VertexField& x = start.state.x;
    double longest = 0;
    for (Thread& thread : elements_) {
      const auto [a, b] = thread.vertices;
      longest = std::max(longest, norm(x[a] - (b == no_index ? thread.point : x[b])));
      thread.uses_point = b == no_index || routes_.is_blocked(x[a], x[b]);
      if (thread.uses_point && b != no_index) thread.point = routes_.meeting_point(x, a, b);
    }
    // All seams close together, since one that ran ahead would crumple its panels.
    longest = model_.comm.max(longest);
    const double travel = sew_spec(model_.scene).speed * (start.end_time - start.state.time),
                 share = travel / std::max(travel, longest);
    for (Thread& thread : elements_) {
      const bool is_last_pull =
          longest < nearly_shut && model_.fabric_of(thread.vertices[0]).strain_limit > 0;
      for (int k = 0; k < 2; ++k) {
        const double length = norm(thread.spans(x)[k]);
        thread.springs[k] = {
            (1 - share) * length,
            thread.force / std::max(share * length, least_slack) * (is_last_pull ? last_pull : 1)};
      }
    }
  }

 private:
  SeamRoutes routes_;
};

}  // namespace

std::unique_ptr<Energy> seam_energy(const Model& model) {
  return std::make_unique<SeamEnergy>(model);
}

}  // namespace weft
