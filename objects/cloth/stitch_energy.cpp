#include "objects/cloth/stitch_energy.hpp"

#include <algorithm>

#include "framework/interfaces/assembler.hpp"
#include "framework/interfaces/constraints.hpp"
#include "framework/interfaces/limit.hpp"
#include "framework/model/routes.hpp"
#include "framework/model/state.hpp"
#include "objects/cloth/sew_spec.hpp"
#include "objects/cloth/slack_spring.hpp"

namespace weft {
namespace {

// A stitch starts this many times as stiff as its fabric, and can be stiffened by this factor.
constexpr double stitch_stiffness = 10, most_stiffening = 1e6;
// In metres. A stitch that opens past the first is stiffened until its load opens it by the second.
constexpr double widest_opening = 7e-4, held_opening = 4e-4;

/// A spring from a vertex to a point of an edge.
struct StitchSpring {
  /// The last is `no_index` for a stitch that ends on a vertex.
  std::array<LocalIndex, 3> vertices;
  std::array<double, 3> weights;
  double base_stiffness, first_gap = 0;
  SlackSpring spring = {};

  Vec3 span(std::span<const Vec3> x) const {
    const Vec3 sum = x[vertices[0]] + weights[1] * x[vertices[1]];
    return vertices[2] == no_index ? sum : sum + weights[2] * x[vertices[2]];
  }
  double opening(std::span<const Vec3> x) const { return norm(span(x)) - spring.allowed; }
  double value(std::span<const Vec3> x) const { return spring.value(span(x)); }
  auto derivatives(std::span<const Vec3> x, const Linearization& /*request*/) const {
    const auto slopes = spring.derivatives(span(x));
    return ElementDerivatives{
        std::array{slopes.first, weights[1] * slopes.first, weights[2] * slopes.first},
        [this, block = slopes.second](int i, int j) { return weights[i] * weights[j] * block; }};
  }
};

/// No one stiffness suits all loads, and a needlessly high one slows the linear solver. So each
/// sewn vertex has a factor that follows its load. Stitches that start open close at the speed of
/// sewing.
class StitchEnergy final : public Assembler<StitchSpring>, public Limit, public ConstraintForm {
 public:
  explicit StitchEnergy(const Model& model)
      : Assembler(model, "stitch"), factors_(model.first_obstacle_vertex(), 1) {
    std::vector<Vec3> start(model.first_obstacle_vertex());
    for (LocalIndex v = 0; v < std::ssize(start); ++v) start[v] = model.start(v);
    for (const auto& [v, share] : local_stitches(model)) {
      add({{v[0], v[1], share == 0 ? no_index : v[2]},
           {1, share - 1, -share},
           stitch_stiffness * model.fabric_of(v[0]).membrane_stiffness()});
      elements_.back().first_gap = norm(elements_.back().span(start));
    }
    set_springs(model.step_end);
  }

  void begin_step(const StepStart& start) override {
    std::ranges::transform(field(start.state).first(factors_.size()), factors_.begin(),
                           [](double stored) { return 1 + stored; });
    set_springs(start.end_time);
  }

  bool refresh(std::span<const Vec3> x) override {
    const std::vector<double> widest = openings(x);
    bool has_changed = false;
    for (std::size_t v = 0; v < widest.size(); ++v) {
      if (widest[v] <= 0.75 * widest_opening || factors_[v] == most_stiffening) continue;
      factors_[v] = std::min(most_stiffening, factors_[v] * std::min(std::pow(4.0, progress),
                                                                     widest[v] / held_opening));
      has_changed = true;
    }
    if (!model_.comm.any(has_changed)) return false;
    model_.mesh.halo.update(factors_);
    set_springs(time_);
    return true;
  }

  void end_step(State& state) override {
    const std::vector<double> widest = openings(state.x);
    const std::span<double> stored = field(state);
    for (std::size_t v = 0; v < widest.size(); ++v)
      stored[v] = std::max(1.0, factors_[v] * (widest[v] < held_opening / 4 ? 0.5 : 1)) - 1;
    model_.mesh.halo.update(stored);
  }

  Standing standing(std::span<const Vec3> x) const override {
    const auto is_open = [&](const StitchSpring& s) {
      return is_active(s) && s.opening(x) > widest_opening &&
             factors_[s.vertices[0]] < most_stiffening;
    };
    return std::ranges::any_of(elements_, is_open) ? Standing::passed : Standing::holds;
  }

  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) override {
    for (const StitchSpring& s : elements_) {
      const auto [force, stiffness] = s.spring.derivatives(s.span(x));
      list.push_back(
          {3,
           {s.vertices[0], s.vertices[1], s.vertices[2]},
           {Mat3::identity(), Mat3::identity(s.weights[1]), Mat3::identity(s.weights[2])},
           force,
           stiffness});
    }
  }

 private:
  void set_springs(double time) {
    time_ = time;
    const double closed = sew_spec(model_.scene).speed * time;
    for (StitchSpring& s : elements_)
      s.spring = {std::max(0.0, s.first_gap - closed), factors_[s.vertices[0]] * s.base_stiffness};
  }

  /// For each owned vertex, the most that any of its stitches in the active set has opened.
  std::vector<double> openings(std::span<const Vec3> x) const {
    std::vector<double> widest(model_.owned_count());
    for (const StitchSpring& s : elements_) {
      if (const LocalIndex v = s.vertices[0]; model_.mesh.owns(v) && is_active(s))
        widest[v] = std::max(widest[v], s.opening(x));
    }
    return widest;
  }

  /// It holds each factor less 1.
  std::span<double> field(State& state) const {
    return state.field(model_, "stitch.stiffening", State::Domain::vertex, 1);
  }

  std::vector<double> factors_;
  double time_ = 0;
};

}  // namespace

std::unique_ptr<Energy> stitch_energy(const Model& model) {
  return std::make_unique<StitchEnergy>(model);
}

}  // namespace weft
