#include "framework/algebra/log_barrier.hpp"
#include "framework/algebra/movers.hpp"
#include "framework/interfaces/limit.hpp"
#include "framework/model/state.hpp"
#include "framework/model/stretch.hpp"
#include "solvers/materials/face_energy.hpp"
#include "solvers/materials/membrane_element.hpp"

namespace weft {
namespace {

// The barrier goes on as a spring once this share of its range is left. It is then 24 times as
// stiff as the membrane.
constexpr double spring_share = 0.25;
static_assert(spring_share >= 0.25, "log_near_one goes no lower");
// A triangle whose load would leave less than this share is stiffened until it leaves that much.
constexpr double held_share = 0.1;
// The most that one iteration changes a triangle's factor by, and the largest factor.
constexpr double most_change = 4, largest_factor = 1e8;
// A factor stays as it is unless it is further off than these. Each change unbalances the forces
// again, so one that followed its load exactly would keep a step from ending.
constexpr double least_kept = 0.6, most_kept = 1.2;
constexpr const char *field_name = "strain_limit.stiffening",
                     *relaxed_name = "strain_limit.relaxed";

/// Keeps each principal stretch below a limit. The barrier of Li, Kaufman and Jiang (2021) bears
/// ordinary loads. Under heavy ones it would leave so little room that any turn of a triangle
/// crossed it, and Newton's method would crawl or lock. So it ends in a spring, which iterations
/// may push past the limit, and each triangle has a factor that is raised until the spring bears
/// its load short of the limit. That is the method of multipliers, with a penalty that follows the
/// load.
class StrainLimit final : public FaceEnergy, public Limit {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return scene.cloths[cloth].fabric.strain_limit > 0;
  }

  StrainLimit(const Model& model, int cloth)
      : FaceEnergy(model, cloth),
        limit_(model.scene.cloths[cloth].fabric.strain_limit),
        range_(strain_barrier_share * (limit_ - 1)),
        stiffness_(model.scene.cloths[cloth].fabric.membrane_stiffness()),
        factors_(batches_.size(), 1) {
    for (std::size_t k = 0; k < triangles_.size(); ++k) {
      const double allowance = strain_allowance(model, model.mesh.triangles[triangles_[k]]);
      if (allowance == 1) continue;
      raised_.push_back({k, allowance});
      set_frame(k, model.step_end, allowance);
    }
    has_raised_ = model.comm.any(!raised_.empty());
  }

  std::string name() const override { return "strain_limit"; }

  void narrow(const ActiveSet& active) override {
    FaceEnergy::narrow(active);
    movers_.narrow(active);
  }
  void begin_step(const StepStart& start) override {
    FaceEnergy::begin_step(start);
    for (const std::span<const double> relaxed = relaxed_field(start.state);
         const auto [k, allowance] : raised_)
      set_frame(k, start.end_time, allowance - relaxed[triangles_[k]] * (allowance - 1));
    const std::span<const double> stored = field(start.state);
    for (std::size_t k = 0; k < triangles_.size(); ++k) factor(k) = 1 + stored[triangles_[k]];
    last_x_.assign(start.state.x.begin(), start.state.x.end());
  }
  void end_step(State& state) override {
    const std::span<double> stored = field(state);
    for (std::size_t k = 0; k < triangles_.size(); ++k) stored[triangles_[k]] = factor(k) - 1;
    lower_allowances(state);
  }

  bool refresh(std::span<const Vec3> x) override {
    const double held = limit_ - held_share * range_, held_force = -barrier(held).slope[0];
    const double most_rise = std::pow(most_change, progress);
    bool has_changed = false;
    for_each_batch([&](const Faces& faces) {
      Lanes& factors = factors_[&faces - batches_.data()];
      const DeformationLanes f = faces.deformation(x);
      const Vec2Lanes stretch = f.stretches();
      if (!any(stretch.x > held) && !any(factors > 1)) return;
      // What the last move has added by turning a triangle, the next will take away again.
      const Lanes predicted =
          stretch.x - overshoot({faces.frame, f, stretch}, f, faces.deformation(last_x_)).x;
      const Lanes forces = -barrier(predicted).slope;
      for (int lane = 0; lane < Lanes::width; ++lane) {
        // At the rim of the active set, still corners may hold a triangle past its limit. No factor
        // could bring it back, so its own would grow without bound.
        if (faces.area[lane] == 0 || !is_within_active_set(faces, lane) ||
            (stretch.x[lane] <= held && factors[lane] == 1))
          continue;
        const double change = std::clamp(forces[lane] / held_force, 1 / most_change, most_rise);
        if (change > least_kept && change < most_kept && stretch.x[lane] < limit_) continue;
        factors.raw[lane] = std::clamp(change * factors[lane], 1.0, largest_factor);
        has_changed = true;
      }
    });
    movers_.copy(x, last_x_);
    // A reduction would cost more than the evaluation that it might save.
    return has_changed || model_.comm.size() > 1;
  }

  Standing standing(std::span<const Vec3> x) const override {
    Standing worst = Standing::holds;
    for_each_batch([&](const Faces& faces) {
      const Lanes stretch = faces.deformation(x).stretches().x;
      for (int lane = 0; lane < Lanes::width; ++lane) {
        if (stretch[lane] < limit_ || !is_active(faces, lane)) continue;
        worst = std::max(worst, factors_[&faces - batches_.data()][lane] < largest_factor
                                    ? Standing::passed
                                    : Standing::overpowered);
      }
    });
    return worst;
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    add_over_faces(sum, [&](const Faces& faces) {
      const Vec2Lanes stretch = faces.deformation(x).stretches();
      return any(stretch.x > limit_ - range_) ? respond(faces, stretch).value : 0;
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for_each_batch([&](const Faces& faces) {
      const DeformationLanes f = faces.deformation(x);
      const Vec2Lanes stretch = f.stretches();
      if (!any(stretch.x > limit_ - range_)) return;
      const PrincipalFrame frame(faces.frame, f, stretch);
      const Vec3Lanes excess = sum.came_from.empty()
                                   ? Vec3Lanes{}
                                   : overshoot(frame, f, faces.deformation(sum.came_from));
      add(faces, MembraneElement(frame, respond(faces, stretch), 0, excess), sum);
    });
  }

  void count_constraints(std::span<const Vec3> x, std::span<double> counts) override {
    for_each_batch([&](const Faces& faces) {
      count(faces, (faces.deformation(x).stretches().x > limit_ - range_) & (faces.area > 0),
            counts);
    });
  }
  void project(std::span<const Vec3> x, Projection& projection) override {
    project_isotropic(x, [&](const auto&... given) { return respond(given...); }, projection);
  }

 private:
  /// A triangle that has started past the limit, by its place in `triangles_`.
  struct Raised {
    std::size_t k;
    double allowance;
  };

  /// The raised limit follows each such triangle down, closely enough for the barrier to push it
  /// on. One that something holds stretched keeps what it needs, so no step fails on that account.
  void lower_allowances(State& state) const {
    for (const std::span<double> relaxed = relaxed_field(state);
         const auto [k, allowance] : raised_) {
      if (allowance == unlimited_allowance) continue;
      const Triangle& triangle = model_.mesh.triangles[triangles_[k]];
      const auto [a, b, c] = triangle.vertices;
      const double needed =
          stretches_of(model_, triangle, state.time, {state.x[a], state.x[b], state.x[c]}).x /
          (limit_ - spring_share * range_);
      relaxed[triangles_[k]] = std::clamp((allowance - needed) / (allowance - 1),
                                          std::min(1.0, relaxed[triangles_[k]]), 1.0);
    }
  }

  /// It holds the share of its first allowance that each triangle has given back.
  std::span<double> relaxed_field(State& state) const {
    return has_raised_ ? state.field(model_, relaxed_name, State::Domain::triangle, 1)
                       : std::span<double>();
  }

  StretchResponse respond(const Faces& faces, const Vec2Lanes& stretch) const {
    const Lanes scale = faces.area * stiffness_ * factors_[&faces - batches_.data()],
                apart = stretch.x - stretch.y;
    const CurveOf<Lanes> first = barrier(stretch.x, scale),
                         second = any(stretch.y > limit_ - range_) ? barrier(stretch.y, scale)
                                                                   : CurveOf<Lanes>{};
    return {first.value + second.value,
            {-first.slope, -second.slope},
            first.curvature,
            0,
            second.curvature,
            choose(apart > 1e-8, (second.slope - first.slope) / apart, first.curvature)};
  }

  /// As a function of the room that is left.
  CurveOf<Lanes> barrier(Lanes stretch, Lanes scale = 1) const {
    const Lanes left = min(limit_ - stretch, range_), room = max(left, spring_share * range_),
                past = room - left;
    const auto [value, slope, curvature] =
        log_barrier_from(room, range_, log_near_one(room / range_));
    return {scale * (value - past * (slope - past * curvature / 2)),
            scale * (slope - past * curvature), scale * curvature};
  }

  /// It holds each factor less 1.
  std::span<double> field(State& state) const {
    return state.field(model_, field_name, State::Domain::triangle, 1);
  }
  double& factor(std::size_t k) {
    return reinterpret_cast<double*>(&factors_[k / Lanes::width])[k % Lanes::width];
  }

  std::vector<Raised> raised_;
  bool has_raised_ = false;
  double limit_, range_, stiffness_;
  std::vector<Lanes> factors_;
  /// Where the factors were last changed.
  std::vector<Vec3> last_x_;
  Movers movers_;
};

const Registration<Effect, SimpleMaterial<Effect, StrainLimit>> entry{
    "strain-limit", "Keeps each principal stretch below the fabric's strain_limit."};

}  // namespace
}  // namespace weft
