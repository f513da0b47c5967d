#include "solvers/hair/strand_drag.hpp"

#include "framework/model/model.hpp"
#include "framework/model/state.hpp"

namespace weft {
namespace {

/// Drag on a cylinder: rho C r l w |w|, where w is the wind across it. Directions are those at the
/// start of the step, and each end takes half at its own velocity.
class StrandDrag final : public Energy {
 public:
  StrandDrag(const Model& model, int hair) : model_(model), hair_(hair), air_(*model.scene.air) {}

  std::string name() const override { return ""; }

  void begin_step(const StepStart& start) override {
    rate_ = start.rate;
    halves_.clear();
    const Fibre& fibre = model_.scene.hairs[hair_].fibre;
    for (const Triangle& segment : model_.mesh.triangles) {
      const auto [a, b, c] = segment.vertices;
      if (!segment.is_segment() || model_.object_of(a).spec != hair_) continue;
      const Vec3 edge = start.state.x[b] - start.state.x[a];
      const double drag = start.load_share * air_.density * air_.drag_coefficient * fibre.count *
                          fibre.radius * norm(edge) / 2;
      for (const LocalIndex v : {a, b}) {
        if (model_.mesh.owns(v)) halves_.push_back({v, normalized(edge), start.anchor(v), drag});
      }
    }
  }
  void end_step(State& /*state*/) override { halves_.clear(); }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (const Half& half : halves_) {
      // (|w|^3 - |w0|^3) / (3 rate), in a form that holds at a rate of 0 too.
      const Vec3 first = half.across(-air_.wind),
                 advance = half.across(x[half.vertex] - half.anchor), now = first + rate_ * advance;
      const double w0 = norm(first), w = norm(now);
      if (w + w0 > 0)
        sum += half.drag * dot(now + first, advance) * (w * w + w * w0 + w0 * w0) / (3 * (w + w0));
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Half& half : halves_) {
      const Vec3 w = half.across(rate_ * (x[half.vertex] - half.anchor) - air_.wind);
      const double speed = norm(w);
      if (speed == 0) continue;
      sum.gradient[half.vertex] += half.drag * speed * w;
      sum.elastic.diagonal(half.vertex) +=
          half.drag * rate_ *
          (speed * (Mat3::identity() - outer(half.tangent, half.tangent)) + outer(w / speed, w));
    }
  }

 private:
  struct Half {
    LocalIndex vertex;
    Vec3 tangent, anchor;
    double drag;

    Vec3 across(const Vec3& v) const { return v - dot(v, tangent) * tangent; }
  };

  const Model& model_;
  int hair_;
  Air air_;
  double rate_ = 0;
  std::vector<Half> halves_;
};

}  // namespace

std::unique_ptr<Energy> strand_drag(const Model& model, int hair) {
  return std::make_unique<StrandDrag>(model, hair);
}

}  // namespace weft
