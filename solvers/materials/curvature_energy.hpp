#pragma once

#include "solvers/materials/bend_history.hpp"
#include "solvers/materials/element_energy.hpp"
#include "solvers/materials/hinge_angle.hpp"
#include "solvers/materials/plate.hpp"
#include "solvers/materials/shared_hinges.hpp"

namespace weft {

template <bool WithEdges>
struct Patch {
  /// The corners, the vertex across each side, and then each side's unknown.
  Stencil<WithEdges ? 9 : 6> stencil;
  std::array<SharedHinges::Use, 3> hinges;
  /// On the three bends, each of which is a hinge's, plus a gain times the side's unknown.
  Mat3 stiffness;
  std::array<double, WithEdges ? 3 : 0> gains{};
};

/// Bending from a constant curvature in each triangle, which follows from the normals at the
/// middles of its sides. Such a normal divides its hinge's angle by the triangles' areas, and
/// `WithEdges`, it turns further by an unknown. At the rim it is free. The Hessian is
/// Gauss-Newton's.
template <bool WithEdges>
class CurvatureEnergy final : public ElementEnergy<Patch<WithEdges>> {
  static constexpr int size = WithEdges ? 9 : 6;

  auto bends() {
    return [this](std::span<const Vec3> x, auto&& visit) {
      hinges_.measure(x);
      for (std::size_t e = 0; e < this->elements_.size(); ++e) {
        const Patch<WithEdges>& patch = this->elements_[e];
        Vec3 bend{hinges_.bend(patch.hinges[0]), hinges_.bend(patch.hinges[1]),
                  hinges_.bend(patch.hinges[2])};
        for (int k = 0; k < size - 6; ++k) {
          if (const LocalIndex edge = patch.stencil.vertices[6 + k]; edge != no_index)
            bend[k] += patch.gains[k] * x[edge].x;
        }
        visit(e, bend, patch.stiffness);
      }
    };
  }

 public:
  CurvatureEnergy(const Model& model, int cloth)
      : ElementEnergy<Patch<WithEdges>>(model), hinges_(model), history_(model, cloth) {
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (is_of_cloth(model, triangle, cloth) && !model.is_rigid(triangle))
        add_patch(model, model.scene.cloths[cloth], t);
    }
  }

  std::string name() const override { return "bending"; }
  void begin_step(const StepStart& start) override { history_.begin_step(start, bends()); }
  void end_step(State& state) override { history_.end_step(state, bends()); }

  double value(std::span<const Vec3> x) override {
    double sum = 0;
    bends()(x, [&](std::size_t e, const Vec3& bend, const Mat3& stiffness) {
      if (this->counts(this->elements_[e])) sum += history_.energy(e, bend, stiffness);
    });
    return sum;
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    bends()(x, [&](std::size_t e, const Vec3& bend, const Mat3& stiffness) {
      const Patch<WithEdges>& patch = this->elements_[e];
      const std::array<Mat3, size> slope = slopes(patch, x);
      const Vec3 moment = stiffness * history_.strain(e, bend);
      const Mat3 tangent = history_.gain() * stiffness;
      std::array<Mat3, size> moment_slope;
      for (int i = 0; i < size; ++i) {
        sum.add_gradient(patch.stencil.vertices[i], moment * slope[i]);
        moment_slope[i] = tangent * slope[i];
      }
      patch.stencil.add_to(sum.elastic,
                           [&](int i, int j) { return transpose(slope[i]) * moment_slope[j]; });
    });
  }

 private:
  /// By vertex, with a row for each bend.
  static std::array<Mat3, size> slopes(const Patch<WithEdges>& patch, std::span<const Vec3> x) {
    const auto& v = patch.stencil.vertices;
    std::array<Mat3, size> slope{};
    for (int k = 0; k < 3; ++k) {
      if (v[3 + k] == no_index) continue;
      const int next = (k + 1) % 3, last = (k + 2) % 3;
      const std::array<Vec3, 4> g = hinge_gradient(x[v[k]], x[v[next]], x[v[last]], x[v[3 + k]]);
      slope[k][k] = g[0];
      slope[next][k] = g[1];
      slope[last][k] = g[2];
      slope[3 + k][k] = g[3];
      if constexpr (WithEdges) slope[6 + k][k].x = patch.gains[k];
    }
    return slope;
  }

  void add_patch(const Model& model, const ClothSpec& cloth, LocalIndex t) {
    const Triangle& triangle = model.mesh.triangles[t];
    Patch<WithEdges> patch;
    std::array<std::optional<RestHinge>, 3> sides;
    for (int k = 0; k < 3; ++k) {
      sides[k] = rest_hinge(model, triangle, k);
      patch.stencil.vertices[k] = triangle.vertices[k];
      patch.stencil.vertices[3 + k] = sides[k] ? sides[k]->vertices[3] : no_index;
      if constexpr (WithEdges) patch.stencil.vertices[6 + k] = triangle.edges[k];
    }
    if (!model.mesh.touches(patch.stencil.vertices)) return;
    patch.stiffness = plate_stiffness(triangle, cloth);
    Mat3 share;
    for (int k = 0; k < 3; ++k) {
      patch.hinges[k] = hinges_.add(t, k);
      if (!sides[k]) {
        patch.stiffness = with_free_side(patch.stiffness, k);
        continue;
      }
      share[k][k] = triangle.rest_area() / sides[k]->area;
      // The unknown is an angle times a length, so that one tolerance serves it and the vertices.
      // What it gives to the lower triangle, it takes from the higher.
      if constexpr (WithEdges) {
        patch.gains[k] = (triangle.neighbours[k] > t ? 1 : -patch.hinges[k].sign) /
                         (share[k][k] * std::sqrt(sides[k]->area));
      }
    }
    patch.stiffness = share * patch.stiffness * share;
    this->elements_.push_back(patch);
    history_.add(t, 0, triangle.rest_area());
  }

  SharedHinges hinges_;
  BendHistory<Vec3> history_;
};

}  // namespace weft
