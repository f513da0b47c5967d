#include "solvers/materials/element_energy.hpp"
#include "solvers/materials/hinge_angle.hpp"
#include "solvers/materials/plate.hpp"

namespace weft {
namespace {

struct Patch {
  /// The corners, and then the vertex across each side.
  Stencil<6> stencil;
  /// Into the shared angles. The first of those is always 0, for sides at the rim.
  std::array<std::int32_t, 3> hinges{};
  /// -1 where the shared angle was measured from a neighbour that is wound the other way.
  std::array<std::int8_t, 3> signs{1, 1, 1};
  /// On the three changes of angle.
  Mat3 stiffness;
};

struct SharedHinge {
  std::array<LocalIndex, 4> vertices;
  double rest_angle;
};

/// A constant shape operator in each triangle, from its three hinges. Each hinge's angle is shared
/// between its two triangles by area. The Hessian is Gauss-Newton's.
class AveragedEnergy final : public ElementEnergy<Patch> {
 public:
  AveragedEnergy(const Model& model, int cloth) : ElementEnergy(model) {
    std::vector<std::int32_t> patch_of(model.mesh.triangles.size(), no_index);
    for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
      const Triangle& triangle = model.mesh.triangles[t];
      if (!is_of_cloth(model, triangle, cloth) || is_rigid(model, triangle)) continue;
      if (add_patch(model, t, patch_of))
        patch_of[t] = static_cast<std::int32_t>(elements_.size()) - 1;
    }
    bends_.resize(hinges_.size() + 1);
  }

  std::string name() const override { return "bending"; }

  double value(std::span<const Vec3> x) override {
    measure(x);
    double sum = 0;
    for (const Patch& patch : elements_) {
      if (counts(patch)) sum += dot(bend_of(patch), patch.stiffness * bend_of(patch)) / 2;
    }
    return sum;
  }

  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    measure(x);
    for (const Patch& patch : elements_) {
      const std::array<LocalIndex, 6>& v = patch.stencil.vertices;
      std::array<Mat3, 6> slope{};  // by vertex, with a row for each angle
      for (int k = 0; k < 3; ++k) {
        if (v[3 + k] == no_index) continue;
        const int next = (k + 1) % 3, last = (k + 2) % 3;
        const std::array<Vec3, 4> g = hinge_gradient(x[v[k]], x[v[next]], x[v[last]], x[v[3 + k]]);
        slope[k][k] = g[0];
        slope[next][k] = g[1];
        slope[last][k] = g[2];
        slope[3 + k][k] = g[3];
      }
      const Vec3 moment = patch.stiffness * bend_of(patch);
      std::array<Mat3, 6> moment_slope;
      for (int i = 0; i < 6; ++i) {
        sum.add_gradient(v[i], moment * slope[i]);
        moment_slope[i] = patch.stiffness * slope[i];
      }
      patch.stencil.add_to(sum.elastic,
                           [&](int i, int j) { return transpose(slope[i]) * moment_slope[j]; });
    }
  }

 private:
  bool add_patch(const Model& model, LocalIndex t, const std::vector<std::int32_t>& patch_of) {
    const Triangle& triangle = model.mesh.triangles[t];
    Patch patch;
    std::array<std::optional<RestHinge>, 3> sides;
    for (int k = 0; k < 3; ++k) {
      const std::optional<RestHinge> side = sides[k] = rest_hinge(model, triangle, k);
      patch.stencil.vertices[k] = triangle.vertices[k];
      patch.stencil.vertices[3 + k] = side ? side->vertices[3] : no_index;
    }
    if (!model.mesh.touches(patch.stencil.vertices)) return false;
    patch.stiffness = plate_stiffness(triangle, model.fabric_of(triangle.vertices[0]));
    Mat3 share;
    for (int k = 0; k < 3; ++k) {
      if (const std::optional<RestHinge>& side = sides[k]) {
        share[k][k] = triangle.rest_area() / side->area;
        attach_hinge(model, t, k, patch_of, patch);
      } else {
        patch.stiffness = with_free_side(patch.stiffness, k);
      }
    }
    patch.stiffness = share * patch.stiffness * share;
    elements_.push_back(patch);
    return true;
  }

  /// An angle is always measured from the lower triangle, so that it has the same bits on every
  /// rank.
  void attach_hinge(const Model& model, LocalIndex t, int k,
                    const std::vector<std::int32_t>& patch_of, Patch& patch) {
    const Triangle& triangle = model.mesh.triangles[t];
    const LocalIndex lower = std::min(t, triangle.neighbours[k]);
    const Triangle& from = model.mesh.triangles[lower];
    const int side =
        lower == t
            ? k
            : static_cast<int>(std::ranges::find(from.neighbours, t) - from.neighbours.begin());
    if (lower != t && from.vertices[side] == triangle.vertices[k]) patch.signs[k] = -1;
    if (patch_of[lower] != no_index) {
      patch.hinges[k] = elements_[patch_of[lower]].hinges[side];
    } else if (const std::optional<RestHinge> hinge = rest_hinge(model, from, side)) {
      hinges_.push_back({hinge->vertices, hinge->angle});
      patch.hinges[k] = static_cast<std::int32_t>(hinges_.size());
    }
  }

  void measure(std::span<const Vec3> x) {
    std::ranges::transform(hinges_, bends_.begin() + 1, [&](const SharedHinge& hinge) {
      const auto [a, b, c, d] = hinge.vertices;
      return hinge_angle(x[a], x[b], x[c], x[d]) - hinge.rest_angle;
    });
  }
  Vec3 bend_of(const Patch& patch) const {
    const auto at = [&](int k) { return patch.signs[k] * bends_[patch.hinges[k]]; };
    return {at(0), at(1), at(2)};
  }

  std::vector<SharedHinge> hinges_;
  /// Each hinge's angle less its rest angle, after a leading 0.
  std::vector<double> bends_;
};

class Averaged final : public Bending {
 public:
  std::unique_ptr<Energy> energy(const Model& model, int cloth) const override {
    return std::make_unique<AveragedEnergy>(model, cloth);
  }
};

const Registration<Bending, Averaged> entry{
    "averaged", "A curvature in each triangle, from its three hinges. Converges on grids."};

}  // namespace
}  // namespace weft
