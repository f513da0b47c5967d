#include "framework/interfaces/assembler.hpp"
#include "framework/model/selected.hpp"
#include "framework/model/state.hpp"
#include "solvers/materials/simple_material.hpp"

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
  std::array<LocalIndex, 3> vertices;
  const LoadSpec* load;
  /// The pressure of the present step, in Pa.
  double pressure = 0;
  /// The corners at the start of the present iteration.
  Corners start = {};

  Corners corners(std::span<const Vec3> x) const {
    return {x[vertices[0]], x[vertices[1]], x[vertices[2]]};
  }

  double value(std::span<const Vec3> x) const {
    return -pressure * Sweep(start, corners(x)).volume();
  }

  auto derivatives(std::span<const Vec3> x, const Linearization& request) const {
    Corners gradient = Sweep(start, corners(x)).gradient();
    for (Vec3& each : gradient) each = -pressure * each;
    return ElementDerivatives{
        gradient,
        [this, to = corners(x), scale = -request.negative_curvature * pressure](int i, int j) {
          return scale == 0 ? Mat3{} : scale * sweep_hessian(start, to, i, j);
        }};
  }
};

bool is_wound_against_a_neighbour(const LocalMesh& mesh, const Triangle& triangle,
                                  const Selected& region) {
  for (int k = 0; k < 3; ++k) {
    if (triangle.neighbours[k] == no_index) continue;
    const Triangle& other = mesh.triangles[triangle.neighbours[k]];
    if (other.vertices[(other.corner(triangle.vertices[k]) + 1) % 3] ==
            triangle.vertices[(k + 1) % 3] &&
        region.has(other))
      return true;
  }
  return false;
}

/// Pressure follows the surface, and on an open one it has no potential. Within an iteration it
/// does the work p V, where V is the volume that each triangle sweeps. That would pull a free rim
/// outwards in proportion to its move, so each iteration sweeps afresh, and starts from the true
/// force. The Hessian is indefinite, and so counts as negative curvature.
class Pressure final : public Assembler<Piston> {
 public:
  static bool applies(const Scene& scene, int cloth) {
    return std::ranges::any_of(scene.cloths[cloth].loads,
                               [](const LoadSpec& load) { return load.pressure != 0; });
  }

  Pressure(const Model& model, int cloth) : Assembler(model, "") {
    for (const LoadSpec& load : model.scene.cloths[cloth].loads) {
      if (load.pressure == 0) continue;
      const Selected region(model, cloth, load.selection);
      const std::size_t before = elements_.size();
      bool is_mixed = false;
      for (const Triangle& triangle : model.mesh.triangles) {
        if (!model.mesh.touches(triangle.vertices) || !region.has(triangle)) continue;
        is_mixed |= is_wound_against_a_neighbour(model.mesh, triangle, region);
        add({triangle.vertices, &load});
      }
      region.require(elements_.size() > before, "triangle");
      if (model.comm.any(is_mixed))
        throw Refusal(load.selection.place +
                      ": the triangles are not all wound alike, so the pressure would push both "
                      "ways; make the mesh's normals consistent");
    }
  }

  void begin_step(const StepStart& start) override {
    for (Piston& piston : elements_) {
      piston.start = piston.corners(start.state.x);
      piston.pressure = start.load_share * piston.load->share_at(start.state.time, start.end_time) *
                        piston.load->pressure;
    }
  }

  bool refresh(std::span<const Vec3> x) override {
    for (Piston& piston : elements_) piston.start = piston.corners(x);
    return true;
  }
};

const Registration<Effect, SimpleMaterial<Effect, Pressure>> entry{
    "pressure", "Applies a cloth's pressure loads, along the normal as it turns."};

}  // namespace
}  // namespace weft
