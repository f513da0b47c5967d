#include <fmt/format.h>

#include "framework/algebra/movers.hpp"
#include "framework/core/text.hpp"
#include "framework/geometry/mesh_search.hpp"
#include "framework/model/schedule.hpp"
#include "framework/model/state.hpp"
#include "objects/cloth/tracked_series.hpp"
#include "solvers/materials/simple_material.hpp"
#include "solvers/wrinkles/detail_springs.hpp"

namespace weft {
namespace {

// The usual spacing of the patches, in bending lengths. Hanging folds are about 2 pi of those wide.
constexpr double usual_spacing = 10;

/// Holds a cloth's averages over patches to a coarse animation by stiff springs, and leaves its
/// wrinkles free, in the spirit of Bergou, Mathur, Wardetzky and Grinspun (2007). An exact
/// constraint would crush wrinkled cloth against a body that the coarse cloth lay on.
class Tracking final : public Energy {
 public:
  static bool applies(const Scene& scene, int cloth) {
    // A pattern has the series' rest shape only once it is sewn.
    const ClothSpec& spec = scene.cloths[cloth];
    return scene.tables.contains("track") && spec.host < 0 && !spec.pattern;
  }

  Tracking(const Model& model, int cloth) : model_(model) {
    const TrackSpec& spec = *model.scene.table<TrackSpec>("track");
    stiffness_ = spec.stiffness / std::pow(Schedule(model.scene.time).step(), 2);
    std::vector<LocalAverages::Tie> ties;
    Mesh coarse;
    collectively(model.comm, [&] {
      series_ = spec.open();
      coarse = series_->rest();
      ties = tie_to(RestSearch(coarse, series_->objects()), cloth, spec.place);
    });
    averages_ = std::make_unique<LocalAverages>(model.comm, coarse, std::move(ties));
    const double natural = usual_spacing * model.scene.cloths[cloth].fabric.bending_length();
    patches_.emplace(coarse, averages_->masses(),
                     std::max(1e-12, spec.spacing > 0 ? spec.spacing : natural));
    offsets_.emplace(*averages_);
    std::vector<DetailSprings::DenseVertex> dense(model.owned_count());
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      if (averages_->ties()[v].mass == 0) continue;
      const Fabric& fabric = model.fabric_of(v);
      dense[v] = {model.mesh.vertices[v].id, fabric.area_density(), fabric.bending_length()};
    }
    detail_.emplace(model.comm, *averages_, *patches_, stiffness_, dense);
  }

  std::string name() const override { return "tracking"; }

  void narrow(const ActiveSet& active) override { movers_.narrow(active); }

  void begin_step(const StepStart& start) override {
    collectively(model_.comm, [&] { coarse_ = series_->positions(start.end_time); });
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    const std::vector<Vec3> errors = errors_at(x);
    for (std::size_t c = 0; c < errors.size() && model_.comm.is_root(); ++c)
      sum += patches_->masses()[c] * stiffness_ / 2 * squared_norm(errors[c]);
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    if (coarse_.empty()) return;
    const std::vector<Vec3> errors = patches_->spread(errors_at(x));
    const bool has_wide_term = sum.wanted == Wanted::hessian && !model_.scene.parallel.reproducible;
    sum.active.for_each(model_.owned_count(), [&](LocalIndex v) {
      sum.gradient[v] += stiffness_of(v) * averages_->interpolated(errors, v);
      // A spring on each vertex is no softer than the springs on the averages.
      if (!has_wide_term) sum.elastic.diagonal(v) += Mat3::identity(stiffness_of(v));
    });
    if (has_wide_term) detail_->add_to(sum);
  }

 private:
  std::vector<LocalAverages::Tie> tie_to(const RestSearch& coarse, int cloth,
                                         const std::string& place) const {
    std::vector<LocalAverages::Tie> ties(model_.owned_count());
    for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
      const Vertex& vertex = model_.mesh.vertices[v];
      if (!model_.belongs_to(v, cloth) || model_.mass[v] == 0) continue;
      const auto [found, distance] = coarse.find(vertex.rest, vertex.object);
      if (distance > coarse.tolerance())
        throw InputError(
            fmt::format("{}: the series has nothing at the rest position of vertex {} of '{}'; "
                        "track a run of the same cloth",
                        place, vertex.id - model_.object_of(v).first_vertex,
                        printable(model_.object_of(v).name)));
      ties[v] = {found, model_.mass[v]};
    }
    return ties;
  }

  double stiffness_of(LocalIndex v) const { return stiffness_ * averages_->ties()[v].mass; }

  /// Collective. Returns the error of each patch. There are none before the first step.
  std::vector<Vec3> errors_at(std::span<const Vec3> x) {
    if (coarse_.empty()) return {};
    const ActiveSet moved = movers_.take();
    if (moved.is_whole) offsets_->clear();
    moved.for_each(model_.owned_count(), [&](LocalIndex v) {
      offsets_->set(v, x[v] - averages_->interpolated(coarse_, v));
    });
    return patches_->of(offsets_->averages());
  }

  const Model& model_;
  /// Per unit of mass.
  double stiffness_ = 0;
  std::unique_ptr<TrackedSeries> series_;
  std::unique_ptr<LocalAverages> averages_;
  std::optional<PatchAverages> patches_;
  std::optional<DetailSprings> detail_;
  /// The averages of the vertices' offsets from the coarse cloth, at the last evaluation.
  std::optional<RunningAverages> offsets_;
  Movers movers_;
  /// At the end of the present step.
  std::vector<Vec3> coarse_;
};

const Registration<Effect, SimpleMaterial<Effect, Tracking>> entry{
    "tracking", "Holds the cloth's averages over patches to the series under [track]."};

}  // namespace
}  // namespace weft
