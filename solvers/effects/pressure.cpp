#include "framework/model/state.hpp"
#include "solvers/effects/load_region.hpp"
#include "solvers/materials/element_energy.hpp"

namespace weft {
namespace {

using Corners = std::array<Vec3, 3>;

/// The volume that a triangle sweeps as its corners go straight from one place to another.
class Sweep {
 public:
  Sweep(const Corners& from, const Corners& to)
      : u_(from[1] - from[0]),
        v_(from[2] - from[0]),
        du_(to[1] - to[0] - u_),
        dv_(to[2] - to[0] - v_),
        shift_(to[0] - from[0] + (du_ + dv_) / 3) {}

  double volume() const { return dot(shift_, mean_area()); }
  Corners gradient() const {
    const Vec3 common = mean_area() / 3, by_b = cross(v_ / 4 + dv_ / 6, shift_),
               by_c = cross(shift_, u_ / 4 + du_ / 6);
    return {common - by_b - by_c, common + by_b, common + by_c};
  }

 private:
  Vec3 mean_area() const {
    return cross(u_, v_) / 2 + (cross(u_, dv_) + cross(du_, v_)) / 4 + cross(du_, dv_) / 6;
  }

  /// Two sides at the start, their changes, and the move of the middle.
  Vec3 u_, v_, du_, dv_, shift_;
};

/// The gradient is quadratic, so central differences of any size give this exactly.
Mat3 sweep_hessian(const Corners& from, const Corners& to, int i, int j) {
  const double step = norm(from[1] - from[0]);
  Mat3 block;
  for (int axis = 0; axis < 3; ++axis) {
    Corners ahead = to, behind = to;
    ahead[i][axis] += step;
    behind[i][axis] -= step;
    block[axis] =
        (Sweep(from, ahead).gradient()[j] - Sweep(from, behind).gradient()[j]) / (2 * step);
  }
  return block;
}

struct Piston {
  Stencil<3> stencil;
  const LoadSpec* load;
  double pressure = 0;

  Corners corners(std::span<const Vec3> x) const {
    return {x[stencil.vertices[0]], x[stencil.vertices[1]], x[stencil.vertices[2]]};
  }
};

bool is_wound_against_a_neighbour(const LocalMesh& mesh, const Triangle& triangle,
                                  const LoadRegion& region) {
  for (int k = 0; k < 3; ++k) {
    if (triangle.neighbours[k] == no_index) continue;
    const Triangle& other = mesh.triangles[triangle.neighbours[k]];
    if (other.vertices[(other.corner(triangle.vertices[k]) + 1) % 3] ==
            triangle.vertices[(k + 1) % 3] &&
        std::ranges::all_of(other.vertices, std::cref(region)))
      return true;
  }
  return false;
}

/// Pressure follows the surface, and on an open one it has no potential. Within a step it does the
/// work p V, where V is the volume that each triangle sweeps from its start. That is exact for a
/// closed or pinned rim, and at a free rim it errs only while the rim moves. Its Hessian is
/// indefinite, and so counts as negative curvature.
class Pressure final : public ElementEnergy<Piston> {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return std::ranges::any_of(scene.cloths[cloth].loads,
                               [](const LoadSpec& load) { return load.pressure != 0; });
  }

  Pressure(const Model& model, int cloth) : ElementEnergy(model) {
    for (const LoadSpec& load : model.scene.cloths[cloth].loads) {
      if (load.pressure == 0) continue;
      const LoadRegion region(model, cloth, load.selection);
      const std::size_t before = elements_.size();
      bool is_mixed = false;
      for (const Triangle& triangle : model.mesh.triangles) {
        if (!model.mesh.touches(triangle.vertices) ||
            !std::ranges::all_of(triangle.vertices, std::cref(region)))
          continue;
        is_mixed |= is_wound_against_a_neighbour(model.mesh, triangle, region);
        elements_.push_back({{}, &load});
        elements_.back().stencil.vertices = triangle.vertices;
      }
      region.require(elements_.size() > before, "triangle");
      if (model.comm.any(is_mixed))
        throw Refusal(load.selection.place +
                      ": the triangles are not all wound alike, so the pressure would push both "
                      "ways; make the mesh's normals consistent");
    }
  }

  std::string name() const override { return ""; }

  void begin_step(const StepStart& start) override {
    start_ = start.state.x;
    for (Piston& piston : elements_)
      piston.pressure =
          start.load_share * piston.load->share_at(start.end_time) * piston.load->pressure;
  }

  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (const Piston& piston : elements_) {
      if (counts(piston) && piston.pressure != 0)
        sum += -piston.pressure * Sweep(piston.corners(start_), piston.corners(x)).volume();
    }
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (const Piston& piston : elements_) {
      if (piston.pressure == 0) continue;
      const Corners from = piston.corners(start_), to = piston.corners(x),
                    gradient = Sweep(from, to).gradient();
      for (int k = 0; k < 3; ++k)
        sum.add_gradient(piston.stencil.vertices[k], -piston.pressure * gradient[k]);
      if (sum.negative_curvature == 0) continue;
      piston.stencil.add_to(sum.elastic, [&](int i, int j) {
        return -sum.negative_curvature * piston.pressure * sweep_hessian(from, to, i, j);
      });
    }
  }

 private:
  VertexField start_;
};

const Registration<Effect, SimpleMaterial<Effect, Pressure>> entry{
    "pressure", "Applies a cloth's pressure loads, along the normal as it turns."};

}  // namespace
}  // namespace weft
