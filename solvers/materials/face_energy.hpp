#pragma once

#include "solvers/materials/element_energy.hpp"
#include "solvers/materials/grain.hpp"

namespace weft {

struct Face {
  Stencil<3> stencil;
  /// Along the warp.
  RestFrame frame;
  double area;

  Deformation deformation(std::span<const Vec3> x) const {
    const auto [a, b, c] = stencil.vertices;
    return {frame, x[a], x[b], x[c]};
  }
};

/// An energy with an element for each triangle of a cloth that can deform.
class FaceEnergy : public ElementEnergy<Face> {
 protected:
  FaceEnergy(const Model& model, int cloth) : ElementEnergy(model) {
    for (const Triangle& triangle : model.mesh.triangles) {
      if (!is_of_cloth(model, triangle, cloth) || !model.mesh.touches(triangle.vertices) ||
          model.is_rigid(triangle))
        continue;
      elements_.push_back(
          {{}, warp_frame(triangle, model.scene.cloths[cloth].grain), triangle.rest_area()});
      elements_.back().stencil.vertices = triangle.vertices;
    }
  }

  /// The sum of `energy(face)` over the faces that this rank counts.
  template <class OfFace>
  double total(OfFace&& energy) const {
    double sum = 0;
    for (const Face& face : elements_) {
      if (counts(face)) sum += energy(face);
    }
    return sum;
  }

  /// Adds an element that has `gradient(corner)` and `hessian(corner, corner)`.
  template <class Derivatives>
  static void add(const Face& face, const Derivatives& element, Linearization& sum) {
    for (int k = 0; k < 3; ++k) sum.add_gradient(face.stencil.vertices[k], element.gradient(k));
    face.stencil.add_to(sum.elastic, [&](int i, int j) { return element.hessian(i, j); });
  }
};

}  // namespace weft
