#include "framework/core/registry.hpp"
#include "solvers/wrinkles/dense_mesh.hpp"
#include "solvers/wrinkles/guide_surface.hpp"

namespace weft {
namespace {

class Subdivide final : public Augmenter {
 public:
  struct Options {
    int refine = DenseMesh::usual_level;
    double rounding = GuideSurface::usual_rounding;
  };
  static void declare(Schema<Options>& schema) {
    DenseMesh::declare(schema);
    GuideSurface::declare(schema);
  }
  explicit Subdivide(Options options) : options_(options) {}

  void attach(const Comm& comm, const Guide& guide) override {
    guide_ = &guide;
    dense_ = std::make_unique<DenseMesh>(comm, guide, options_.refine);
  }

  DensePart augment(const GuideFrame& frame) override {
    const GuideSurface surface(*guide_, frame.x, options_.rounding);
    VertexField x(dense_->model().owned_count());
    for (std::size_t v = 0; v < x.size(); ++v) x[v] = surface.point(dense_->places()[v]);
    return dense_->part(x);
  }

 private:
  Options options_;
  const Guide* guide_ = nullptr;
  std::unique_ptr<DenseMesh> dense_;
};

const Registration<Augmenter, Subdivide> entry{
    "subdivide", "A smooth surface through the coarse vertices, with no wrinkles. A baseline."};

}  // namespace
}  // namespace weft
