#include <deque>

#include "framework/core/noise.hpp"
#include "framework/core/registry.hpp"
#include "solvers/wrinkles/two_mesh/prolongation.hpp"
#include "solvers/wrinkles/two_mesh/relaxed_mesh.hpp"

namespace weft {
namespace {

// Of the noise that lets flat cloth buckle, over its thickness.
constexpr double noise_share = 0.01;
// Each level's membrane is this share as stiff as that of the next finer one, since large
// triangles would otherwise lock.
constexpr double softening = 0.25;

/// One level of refinement, with what it remembers from frame to frame.
struct Level {
  Level(const Comm& comm, const Guide& guide, int number, double membrane_share)
      : mesh(comm, guide, number, membrane_share), detail(mesh.dense().model().owned_count()) {}

  RelaxedMesh mesh;
  /// From the level before. The first has none.
  std::optional<Prolongation> prolongation;
  /// What this level adds to the one before, at each owned vertex, in the frame of its coarse
  /// triangle.
  VertexField detail;
};

/// After the MELIES project: a dense mesh that feels its own membrane and bending, and nothing
/// else. The coupling and the solver are weft's own. The dense mesh's local averages are held to
/// the coarse mesh, and each frame minimises the energy of the finer detail, on one level of
/// refinement after another. A level starts from the one before, plus its own detail of the last
/// frame.
class TwoMesh final : public Augmenter {
 public:
  struct Options {
    int refine = DenseMesh::usual_level, steps = 500;
    double tolerance = 0.02;
  };
  static void declare(Schema<Options>& schema) {
    DenseMesh::declare(schema);
    schema.add("steps", &Options::steps, between(1, 1e8),
               "The most steps in each frame, on each level of refinement.");
    schema.add(
        "tolerance", &Options::tolerance, at_least(0), "",
        "A level is done once a dozen steps have lowered the energy by less than this share.");
  }
  explicit TwoMesh(Options options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    charts_.emplace(guide);
    // The finest level is made first, so that one which is too large is refused at once.
    for (int number = options_.refine; number > 0; --number)
      levels_.emplace_front(comm, guide, number, std::pow(softening, options_.refine - number));
    for (std::size_t k = 1; k < levels_.size(); ++k)
      levels_[k].prolongation.emplace(levels_[k - 1].mesh.dense().model(),
                                      levels_[k].mesh.dense().model());
  }

  DensePart augment(const GuideFrame& frame) override {
    const std::vector<Mat3> turns = triangle_frames(*charts_, frame.x);
    VertexField offsets(levels_.front().detail.size());
    for (Level& level : levels_)
      offsets = relax(level, frame.x, turns,
                      level.prolongation ? (*level.prolongation)(offsets) : offsets);
    return levels_.back().mesh.dense().part(levels_.back().mesh.x());
  }

 private:
  /// Returns the offsets of a level's vertices from the coarse triangles. `inherited` has those of
  /// the level before, interpolated to this one.
  VertexField relax(Level& level, std::span<const Vec3> coarse, std::span<const Mat3> turns,
                    const VertexField& inherited) const {
    const DenseMesh& dense = level.mesh.dense();
    VertexField offsets = inherited;
    for (std::size_t v = 0; v < offsets.size(); ++v) {
      const std::int32_t t = dense.places()[v].triangle;
      const double rise = noise_share * charts_->guide().fabric_of(t).thickness *
                          noise(1, dense.model().mesh.vertices[v].id);
      offsets[v] += (level.detail[v] + Vec3{0, 0, rise}) * turns[t];
    }
    level.mesh.place(coarse, std::move(offsets));
    level.mesh.relax(options_.steps, options_.tolerance);
    offsets = level.mesh.offsets(coarse);
    for (std::size_t v = 0; v < offsets.size(); ++v)
      level.detail[v] = turns[dense.places()[v].triangle] * (offsets[v] - inherited[v]);
    return offsets;
  }

  Options options_;
  std::optional<Charts> charts_;
  /// From the coarsest.
  std::deque<Level> levels_;
};

const Registration<Augmenter, TwoMesh> entry{
    "two-mesh", "Relaxes a dense elastic mesh whose local averages follow the coarse one."};

}  // namespace
}  // namespace weft
