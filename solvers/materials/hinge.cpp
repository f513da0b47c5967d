#include "framework/interfaces/assembler.hpp"
#include "framework/interfaces/constraints.hpp"
#include "framework/model/rest_hinge.hpp"
#include "solvers/materials/bend_history.hpp"
#include "solvers/materials/plate.hpp"
#include "solvers/materials/simple_material.hpp"

namespace weft {
namespace {

/// E = D l^2 / (A1 + A2) (angle - rest angle)^2 / 2 on an inner edge (Grinspun et al. 2003), with D
/// across the edge, and the Gauss-Newton Hessian.
struct Spring {
  std::array<LocalIndex, 4> vertices;
  double rest_angle, stiffness;
  /// Has its crease and its viscosity, under this number.
  const BendHistory<double>* history;
  std::size_t number;

  double bend(std::span<const Vec3> x) const {
    return hinge_angle(x[vertices[0]], x[vertices[1]], x[vertices[2]], x[vertices[3]]) - rest_angle;
  }
  std::array<Vec3, 4> slopes(std::span<const Vec3> x) const {
    return hinge_gradient(x[vertices[0]], x[vertices[1]], x[vertices[2]], x[vertices[3]]);
  }
  double moment(std::span<const Vec3> x) const {
    return history->moment(number, bend(x), stiffness);
  }

  double value(std::span<const Vec3> x) const {
    return history->energy(number, bend(x), stiffness);
  }

  auto derivatives(std::span<const Vec3> x, const Linearization& /*request*/) const {
    const std::array<Vec3, 4> g = slopes(x);
    const double m = moment(x);
    return ElementDerivatives{std::array{m * g[0], m * g[1], m * g[2], m * g[3]},
                              [g, k = history->gain(number, bend(x)) * stiffness](int i, int j) {
                                return outer(k * g[i], g[j]);
                              }};
  }
};

class Hinge final : public Assembler<Spring>, public ConstraintForm {
  auto bends() const {
    return [this](std::span<const Vec3> x, auto&& visit) {
      for (const Spring& spring : elements_) visit(spring.number, spring.bend(x), spring.stiffness);
    };
  }

 public:
  Hinge(const Model& model, int cloth) : Assembler(model, "bending"), history_(model, cloth) {
    const ClothSpec& spec = model.scene.cloths[cloth];
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (!is_of_cloth(model, triangle, cloth)) continue;
      // The diagonal of a plate's stiffness has D l^2 / A.
      const auto plate_of = [&](const Fabric& fabric) {
        return triangle.rest_area() * plate_stiffness(triangle, spec.grain, fabric);
      };
      const Mat3 plate = plate_of(spec.fabric);
      for (int k = 0; k < 3; ++k) {
        const std::optional<RestHinge> hinge = rest_hinge(model, triangle, k);
        if (!hinge || triangle.neighbours[k] < t || hinge->area == 0) continue;
        if (add({hinge->vertices, hinge->angle, plate[k][k] / hinge->area, &history_,
                 elements_.size()}))
          history_.add(t, k, hinge->area,
                       [&](const Fabric& fabric) { return plate_of(fabric)[k][k] / hinge->area; });
      }
    }
  }

  void begin_step(const StepStart& start) override { history_.begin_step(start, bends()); }
  void end_step(State& state) override { history_.end_step(state, bends()); }

  void list_constraints(std::span<const Vec3> x, std::vector<Constraint>& list) override {
    for (const Spring& spring : elements_) {
      const auto [a, b, c, d] = spring.vertices;
      Constraint& constraint = list.emplace_back(Constraint{4, {a, b, c, d}, {}, {}, {}});
      for (int k = 0; const Vec3& slope : spring.slopes(x)) constraint.slopes[k++][0] = slope;
      constraint.stress.x = spring.moment(x);
      constraint.stiffness[0].x = spring.stiffness * history_.gain();
    }
  }

 private:
  BendHistory<double> history_;
};

const Registration<Bending, SimpleMaterial<Bending, Hinge>> entry{
    "hinge", "A spring on the angle at each edge. Cheap, but its stiffness depends on the mesh."};

}  // namespace
}  // namespace weft
