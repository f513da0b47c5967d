#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "framework/core/noise.hpp"
#include "framework/core/registry.hpp"
#include "framework/interfaces/energy.hpp"
#include "framework/interfaces/preconditioner.hpp"
#include "framework/parallel/long_phase.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/two_mesh/detail_filter.hpp"
#include "solvers/wrinkles/two_mesh/quasi_newton.hpp"

namespace weft {
namespace {

// No step is longer than this share of the spacing of the vertices, or one violent frame would
// tangle them.
constexpr double longest_step = 0.5;
constexpr int most_halvings = 12;
// The Hessian is assembled afresh after this many steps. The energy's fall is judged over as many.
constexpr int steps_per_hessian = 12;
// Of the noise that lets flat cloth buckle, over its thickness.
constexpr double noise_share = 0.01;

/// After the MELIES project: a dense mesh that feels its own membrane and bending, and nothing
/// else. The coupling and the solver are weft's own. The dense mesh's local averages are held to
/// the coarse mesh, and each frame minimises the energy of the finer detail, from that of the frame
/// before. The steps are those of a quasi-Newton method, under the multilevel preconditioner.
class TwoMesh final : public Augmenter {
 public:
  struct Options {
    int refine = DenseMesh::usual_level, steps = 500;
    double tolerance = 0.02;
  };
  static void declare(Schema<Options>& schema) {
    DenseMesh::declare(schema);
    schema.add("steps", &Options::steps, between(1, 1e8), "The most steps in each frame.");
    schema.add("tolerance", &Options::tolerance, at_least(0), "",
               "A frame ends once a dozen steps have lowered the energy by less than this share.");
  }
  explicit TwoMesh(Options options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    charts_.emplace(guide);
    const Model& model = dense_.emplace(comm, guide, options_.refine).model();
    // At so short a step, bending has the constant Hessian of flat cloth.
    HessianPattern pattern(model.owned_count(), 0);
    for (int cloth = 0; cloth < std::ssize(model.scene.cloths); ++cloth) {
      energies_.push_back(model.scene.cloths[cloth].membrane()->energy(model, cloth));
      energies_.push_back(model.scene.cloths[cloth].bending()->energy(model, cloth));
    }
    for (const auto& energy : energies_) energy->declare(pattern);
    system_.emplace(std::move(pattern));
    for (const auto& energy : energies_) energy->locate(*system_);

    std::vector<LocalAverages::Tie> ties(model.owned_count());
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      ties[v] = {dense_->places()[v], model.mass[v]};
    filter_.emplace(comm, averages_.emplace(comm, guide.mesh, std::move(ties)));
    rows_.emplace(model);
    preconditioner_ = make_plugin<Preconditioner>("multilevel");
    offsets_.resize(model.owned_count());
    x_.resize(model.vertex_count());
  }

  DensePart augment(const GuideFrame& frame) override {
    const Model& model = dense_->model();
    frames_ = triangle_frames(*charts_, frame.x);
    VertexField detail(offsets_.size());
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      const double rise =
          noise_share * fabric_at(v).thickness * noise(1, model.mesh.vertices[v].id);
      detail[v] = (offsets_[v] + Vec3{0, 0, rise}) * frame_at(v);
    }
    filter_->apply(detail);
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      x_[v] = averages_->interpolated(frame.x, v) + detail[v];
    model.mesh.halo.update(x_);
    minimize();
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      offsets_[v] = frame_at(v) * (x_[v] - averages_->interpolated(frame.x, v));
    return dense_->part(x_);
  }

 private:
  const Fabric& fabric_at(LocalIndex v) const {
    return charts_->guide().fabric_of(dense_->places()[v].triangle);
  }
  const Mat3& frame_at(LocalIndex v) const { return frames_[dense_->places()[v].triangle]; }

  double energy_at(const VertexField& x) const {
    Sum sum = dense_->model().new_sum();
    for (const auto& energy : energies_) energy->add_value(x, sum);
    return sum.total(dense_->model().comm);
  }

  /// Returns the gradient that the coupling leaves.
  VertexField linearize(Wanted wanted) {
    system_->clear({}, wanted);
    for (const auto& energy : energies_) energy->linearize(x_, *system_);
    VertexField gradient = system_->gradient;
    filter_->apply(gradient);
    return gradient;
  }

  /// In the preconditioner, springs stand in for the coupling. They are as stiff as the longest
  /// waves that it leaves free. It returns false if the matrix is of no use.
  bool prepare() {
    const Model& model = dense_->model();
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      const Fabric& fabric = fabric_at(v);
      const double area = model.mass[v] / fabric.area_density(),
                   number2 =
                       std::numbers::pi * std::numbers::pi /
                       (2 * norm(area_vector(charts_->guide().rest[dense_->places()[v].triangle])));
      const double across = area * std::max(fabric.bending_stiffness() * number2 * number2,
                                            1e-8 * fabric.membrane_stiffness() * number2);
      system_->elastic.diagonal(v) += Mat3::identity(across);
    }
    rows_->index(*system_, x_);
    return preconditioner_->prepare(*rows_);
  }

  /// Takes as much of a move as lowers the energy, and leaves that in `move`. Returns the new
  /// energy.
  double search(double energy, VertexField& move) {
    const Model& model = dense_->model();
    double excess = 1;
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      excess = std::max(excess, norm(move[v]) / (longest_step * model.spacing(v)));
    double share = 1 / model.comm.max(excess);
    VertexField trial(x_.size());
    for (int halving = 0; halving <= most_halvings; ++halving, share /= 2) {
      for (std::size_t v = 0; v < move.size(); ++v) trial[v] = x_[v] + share * move[v];
      model.mesh.halo.update(trial);
      if (const double lower = energy_at(trial); lower < energy) {
        x_.swap(trial);
        for (Vec3& each : move) each = share * each;
        return lower;
      }
    }
    return energy;
  }

  void minimize() {
    int step = 0;
    const LongPhase phase("adding wrinkles", [&] {
      return fmt::format("step {} of at most {}", step + 1, options_.steps);
    });
    const QuasiNewton::Inverse first_guess = [&](VertexField& field) {
      VertexField result(field.size());
      preconditioner_->apply(field, result);
      filter_->apply(result);
      field.swap(result);
    };
    double energy = energy_at(x_), before = HUGE_VAL;
    while (step < options_.steps && energy < (1 - options_.tolerance) * before) {
      before = energy;
      VertexField gradient = linearize(Wanted::hessian);
      if (!prepare()) return;
      QuasiNewton memory(dense_->model());
      for (const int end = std::min(options_.steps, step + steps_per_hessian); step < end; ++step) {
        stop_if_asked(dense_->model().comm);
        VertexField move = memory.move_for(gradient, first_guess);
        const double last = std::exchange(energy, search(energy, move));
        if (energy == last) break;
        VertexField change = std::exchange(gradient, linearize(Wanted::gradient));
        std::ranges::transform(gradient, change, change.begin(), std::minus());
        memory.learn(std::move(move), std::move(change));
      }
    }
  }

  Options options_;
  std::optional<Charts> charts_;
  std::optional<DenseMesh> dense_;
  std::vector<std::unique_ptr<Energy>> energies_;
  std::optional<Linearization> system_;
  std::optional<SystemRows> rows_;
  std::unique_ptr<Preconditioner> preconditioner_;
  std::optional<LocalAverages> averages_;
  std::optional<DetailFilter> filter_;
  /// The present frame of each coarse triangle.
  std::vector<Mat3> frames_;
  /// The first is of owned vertices, in the frames of their coarse triangles.
  VertexField offsets_, x_;
};

const Registration<Augmenter, TwoMesh> entry{
    "two-mesh", "Relaxes a dense elastic mesh whose local averages follow the coarse one."};

}  // namespace
}  // namespace weft
