#include "framework/model/state.hpp"
#include "solvers/materials/element_energy.hpp"

namespace weft {
namespace {

/// Drag on a flat plate: rho C A w |w| / 2 along the normal, where w is the wind across it. Normals
/// and areas are those at the start of the step, and each corner takes a third at its own velocity.
class AirDrag final : public Energy {
 public:
  static bool applies(const Scene& scene, int /*cloth*/) { return scene.air.has_value(); }

  AirDrag(const Model& model, int cloth) : model_(model), cloth_(cloth), air_(*model.scene.air) {}

  std::string name() const override { return ""; }

  void begin_step(const StepStart& start) override {
    rate_ = start.rate;
    vanes_.clear();
    const VertexField& x = start.state.x;
    for (const Triangle& triangle : model_.mesh.triangles) {
      if (!is_of_cloth(model_, triangle, cloth_)) continue;
      const auto [a, b, c] = triangle.vertices;
      const Vec3 twice_area = cross(x[b] - x[a], x[c] - x[a]);
      const double size = norm(twice_area),
                   drag = start.load_share * air_.density * air_.drag_coefficient * size / 12;
      for (const LocalIndex v : triangle.vertices) {
        if (model_.mesh.owns(v) && size > 0)
          vanes_.push_back({v, twice_area / size, start.anchor(v), drag});
      }
    }
  }
  void end_step(State& /*state*/) override { vanes_.clear(); }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (const Vane& vane : vanes_) {
      // (|w|^3 - |w0|^3) / (3 rate), in a form that holds at a rate of 0 too.
      const double w0 = -dot(air_.wind, vane.normal), advance = vane.advance(x),
                   w = w0 + rate_ * advance;
      const double mean_square = (w * w + w * w0 + w0 * w0) / 3;
      sum += vane.drag * (w * w0 < 0 ? (std::abs(w * w * w) - std::abs(w0 * w0 * w0)) / (3 * rate_)
                                     : std::copysign(mean_square, w + w0) * advance);
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Vane& vane : vanes_) {
      const double w = rate_ * vane.advance(x) - dot(air_.wind, vane.normal);
      sum.gradient[vane.vertex] += vane.drag * w * std::abs(w) * vane.normal;
      sum.elastic.diagonal(vane.vertex) +=
          outer(2 * vane.drag * std::abs(w) * rate_ * vane.normal, vane.normal);
    }
  }

 private:
  struct Vane {
    LocalIndex vertex;
    Vec3 normal, anchor;
    double drag;

    double advance(std::span<const Vec3> x) const { return dot(x[vertex] - anchor, normal); }
  };

  const Model& model_;
  int cloth_;
  Air air_;
  double rate_ = 0;
  std::vector<Vane> vanes_;
};

const Registration<Effect, SimpleMaterial<Effect, AirDrag>> entry{
    "air", "Drags each triangle along its normal, when the world has a wind."};

}  // namespace
}  // namespace weft
