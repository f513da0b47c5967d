#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/contact/surface.hpp"

namespace weft {

/// A force, and its torque about the origin.
struct Wrench {
  Vec3 force, torque;
};

/// Adds up what each of the scene's obstacles exerts on all objects that are no obstacles.
class ObstacleForces {
 public:
  /// `x` has the positions of the local vertices, and must outlive this.
  ObstacleForces(const Model& model, std::span<const Vec3> x)
      : model_(model), x_(x), sums_(6 * model.scene.obstacles.size(), model.new_sum()) {}

  /// Adds a force from an obstacle on a vertex. It does nothing unless this rank owns that vertex.
  void add(int obstacle, LocalIndex vertex, const Vec3& force) {
    if (!model_.mesh.owns(vertex) || model_.is_obstacle(vertex)) return;
    const Vec3 torque = cross(x_[vertex], force);
    for (int k = 0; k < 3; ++k) {
      sums_[6 * obstacle + k] += force[k];
      sums_[6 * obstacle + 3 + k] += torque[k];
    }
  }
  /// Adds a contact that puts each weight times `force` on its vertex, if one side is an obstacle.
  void add(const Surface& surface, const std::array<LocalIndex, 4>& vertices,
           const std::array<double, 4>& weights, const Vec3& force) {
    const Object &first = surface.object_of(vertices[0]), &last = surface.object_of(vertices[3]);
    if (first.is_obstacle() == last.is_obstacle()) return;
    for (int k = 0; k < 4; ++k)
      add((first.is_obstacle() ? first : last).spec, vertices[k], weights[k] * force);
  }

  /// Collective. Returns the sums over all ranks, in the scene's order.
  std::vector<Wrench> totals() const {
    const std::vector<double> all = Sum::totals(model_.comm, sums_);
    std::vector<Wrench> wrenches;
    for (std::size_t k = 0; k < all.size(); k += 6)
      wrenches.push_back({{all[k], all[k + 1], all[k + 2]}, {all[k + 3], all[k + 4], all[k + 5]}});
    return wrenches;
  }

 private:
  const Model& model_;
  std::span<const Vec3> x_;
  std::vector<Sum> sums_;
};

}  // namespace weft
