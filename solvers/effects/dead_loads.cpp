#include "framework/interfaces/assembler.hpp"
#include "framework/model/selected.hpp"
#include "framework/model/state.hpp"
#include "solvers/materials/simple_material.hpp"

namespace weft {
namespace {

/// A force that keeps its direction, and springs to the start, on one vertex.
struct PointLoad {
  std::array<LocalIndex, 1> vertices;
  Vec3 start, full_force;
  const LoadSpec* load;
  /// These two are of the present step.
  Vec3 force = {};
  Mat3 springs = {};

  void scale_for(double from, double to, double share) {
    const Vec3 k = load->share_at(from, to) * load->spring;
    force = share * load->share_at(from, to) * full_force;
    springs = {{{{k.x, 0, 0}, {0, k.y, 0}, {0, 0, k.z}}}};
  }

  double value(std::span<const Vec3> x) const {
    const Vec3 shift = x[vertices[0]] - start;
    return dot(0.5 * (springs * shift) - force, shift);
  }

  auto derivatives(std::span<const Vec3> x, const Linearization& /*request*/) const {
    return ElementDerivatives{std::array{springs * (x[vertices[0]] - start) - force},
                              [this](int, int) { return springs; }};
  }
};

class DeadLoads final : public Assembler<PointLoad> {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return std::ranges::count(scene.cloths[cloth].loads, 0.0, &LoadSpec::pressure) > 0;
  }

  DeadLoads(const Model& model, int cloth) : Assembler(model, "load") {
    for (const LoadSpec& load : model.scene.cloths[cloth].loads) {
      if (load.pressure != 0) continue;
      const Selected region(model, cloth, load.selection);
      const std::size_t before = elements_.size();
      const bool on_edges = load.line_force != Vec3{};
      on_edges ? load_edges(load, region) : load_vertices(load, region);
      region.require(elements_.size() > before, on_edges ? "edge" : "vertex");
    }
  }

  void begin_step(const StepStart& start) override {
    for (PointLoad& part : elements_)
      part.scale_for(start.state.time, start.end_time, start.load_share);
  }

 private:
  void add_load(LocalIndex v, const Vec3& force, const LoadSpec& spec) {
    if (add({{v}, model_.start(v), force, &spec})) elements_.back().scale_for(0, 0, 1);
  }
  void load_vertices(const LoadSpec& load, const Selected& region) {
    for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
      if (region(v)) add_load(v, load.force, load);
    }
  }
  void load_edges(const LoadSpec& load, const Selected& region) {
    for (const Triangle& triangle : model_.mesh.triangles) {
      for (int k = 0; k < 3; ++k) {
        const int next = (k + 1) % 3;
        if (!triangle.leads(k) || !region(triangle.vertices[k]) || !region(triangle.vertices[next]))
          continue;
        for (const int end : {k, next})
          add_load(triangle.vertices[end],
                   norm(triangle.rest[next] - triangle.rest[k]) / 2 * load.line_force, load);
      }
    }
  }
};

const Registration<Effect, SimpleMaterial<Effect, DeadLoads>> entry{
    "loads", "Applies a cloth's point loads, edge loads and springs."};

}  // namespace
}  // namespace weft
