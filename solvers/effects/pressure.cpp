#include "framework/model/state.hpp"
#include "solvers/effects/load_region.hpp"
#include "solvers/materials/element_energy.hpp"

namespace weft {
namespace {

/// Pressure follows the surface, and on an open one it has no potential. Within a step it does the
/// work p V, where V is the volume that each triangle sweeps from its start. That is exact for a
/// closed or pinned rim, and at a free rim it errs only while the rim moves. The Hessian is left
/// out.
class Pressure final : public Energy {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return std::ranges::any_of(scene.cloths[cloth].loads,
                               [](const LoadSpec& load) { return load.pressure != 0; });
  }

  Pressure(const Model& model, int cloth) : mesh_(model.mesh) {
    for (const LoadSpec& load : model.scene.cloths[cloth].loads) {
      if (load.pressure == 0) continue;
      const LoadRegion region(model, cloth, load.selection);
      const std::size_t before = pistons_.size();
      for (const Triangle& triangle : mesh_.triangles) {
        if (mesh_.touches(triangle.vertices) &&
            std::ranges::all_of(triangle.vertices, std::cref(region)))
          pistons_.push_back({triangle.vertices, &load});
      }
      region.require(pistons_.size() > before, "triangle");
    }
  }

  std::string name() const override { return ""; }

  void begin_step(const StepStart& start) override {
    start_ = start.state.x;
    for (Piston& piston : pistons_)
      piston.pressure =
          start.load_share * piston.load->share_at(start.end_time) * piston.load->pressure;
  }

  double value(std::span<const Vec3> x) override {
    double sum = 0;
    if (start_.empty()) return sum;
    for (const Piston& piston : pistons_) {
      if (!mesh_.owns(piston.vertices[0])) continue;
      const Sweep sweep(piston, start_, x);
      sum -= piston.pressure * dot(sweep.shift, sweep.mean_area());
    }
    return sum;
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    if (start_.empty()) return;
    for (const Piston& piston : pistons_) {
      const Sweep sweep(piston, start_, x);
      const Vec3 common = sweep.mean_area() / 3;
      const Vec3 by_b = cross(sweep.v / 4 + sweep.dv / 6, sweep.shift),
                 by_c = cross(sweep.shift, sweep.u / 4 + sweep.du / 6);
      sum.add_gradient(piston.vertices[0], -piston.pressure * (common - by_b - by_c));
      sum.add_gradient(piston.vertices[1], -piston.pressure * (common + by_b));
      sum.add_gradient(piston.vertices[2], -piston.pressure * (common + by_c));
    }
  }

 private:
  struct Piston {
    std::array<LocalIndex, 3> vertices;
    const LoadSpec* load;
    double pressure = 0;
  };

  /// Two sides at the start, their changes, and the move of the middle.
  struct Sweep {
    Vec3 u, v, du, dv, shift;

    Sweep(const Piston& piston, std::span<const Vec3> start, std::span<const Vec3> x) {
      const auto [a, b, c] = piston.vertices;
      u = start[b] - start[a];
      v = start[c] - start[a];
      du = x[b] - x[a] - u;
      dv = x[c] - x[a] - v;
      shift = x[a] - start[a] + (du + dv) / 3;
    }
    Vec3 mean_area() const {
      return cross(u, v) / 2 + (cross(u, dv) + cross(du, v)) / 4 + cross(du, dv) / 6;
    }
  };

  const LocalMesh& mesh_;
  std::vector<Piston> pistons_;
  VertexField start_;
};

const Registration<Effect, SimpleMaterial<Effect, Pressure>> entry{
    "pressure", "Applies a cloth's pressure loads, along the normal as it turns."};

}  // namespace
}  // namespace weft
