#include "framework/interfaces/constraints.hpp"
#include "solvers/materials/bend_history.hpp"
#include "solvers/materials/element_energy.hpp"
#include "solvers/materials/hinge_angle.hpp"
#include "solvers/materials/plate.hpp"

namespace weft {
namespace {

struct Spring {
  Stencil<4> stencil;
  double rest_angle, stiffness;
};

/// E = D l^2 / (A1 + A2) (angle - rest angle)^2 / 2 for each inner edge (Grinspun et al. 2003),
/// with D across the edge, and the Gauss-Newton Hessian.
class Hinge final : public ElementEnergy<Spring>, public ConstraintForm {
  auto bends() const {
    return [this](std::span<const Vec3> x, auto&& visit) {
      for (std::size_t e = 0; e < elements_.size(); ++e) {
        const auto [a, b, c, d] = elements_[e].stencil.vertices;
        visit(e, hinge_angle(x[a], x[b], x[c], x[d]) - elements_[e].rest_angle,
              elements_[e].stiffness);
      }
    };
  }

 public:
  Hinge(const Model& model, int cloth) : ElementEnergy(model), history_(model, cloth) {
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (!is_of_cloth(model, triangle, cloth)) continue;
      const Mat3 plate =
          plate_stiffness(triangle, model.scene.cloths[cloth]);  // D l^2 / A on its diagonal
      for (int k = 0; k < 3; ++k) {
        const std::optional<RestHinge> hinge = rest_hinge(model, triangle, k);
        if (!hinge || triangle.neighbours[k] < t || hinge->area == 0 ||
            !model.mesh.touches(hinge->vertices))
          continue;
        elements_.push_back({{}, hinge->angle, plate[k][k] * triangle.rest_area() / hinge->area});
        elements_.back().stencil.vertices = hinge->vertices;
        history_.add(t, k, hinge->area);
      }
    }
  }

  std::string name() const override { return "bending"; }
  void begin_step(const StepStart& start) override { history_.begin_step(start, bends()); }
  void end_step(State& state) override { history_.end_step(state, bends()); }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    bends()(x, [&](std::size_t e, double bend, double stiffness) {
      if (counts(elements_[e])) sum += history_.energy(e, bend, stiffness);
    });
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    bends()(x, [&](std::size_t e, double bend, double stiffness) {
      const Stencil<4>& stencil = elements_[e].stencil;
      const auto [a, b, c, d] = stencil.vertices;
      const std::array<Vec3, 4> g = hinge_gradient(x[a], x[b], x[c], x[d]);
      const double moment = stiffness * history_.strain(e, bend);
      for (int k = 0; k < 4; ++k) sum.add_gradient(stencil.vertices[k], moment * g[k]);
      stencil.add_to(sum.elastic,
                     [&](int i, int j) { return outer(history_.gain() * stiffness * g[i], g[j]); });
    });
  }

  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) override {
    bends()(x, [&](std::size_t e, double bend, double stiffness) {
      const auto [a, b, c, d] = elements_[e].stencil.vertices;
      Constraint& constraint = list.emplace_back(Constraint{4, {a, b, c, d}, {}, {}, {}});
      for (int k = 0; const Vec3& slope : hinge_gradient(x[a], x[b], x[c], x[d]))
        constraint.slopes[k++][0] = slope;
      constraint.stress.x = stiffness * history_.strain(e, bend);
      constraint.stiffness[0].x = stiffness * history_.gain();
    });
  }

 private:
  BendHistory<double> history_;
};

const Registration<Bending, SimpleMaterial<Bending, Hinge>> entry{
    "hinge", "A spring on the angle at each edge. Cheap, but its stiffness depends on the mesh."};

}  // namespace
}  // namespace weft
