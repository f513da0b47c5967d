#include "solvers/integrators/stable_step.hpp"

#include "framework/geometry/strain.hpp"
#include "framework/model/rest_frame.hpp"
#include "framework/model/rest_hinge.hpp"

namespace weft {
namespace {

double largest_entry(const Mat3& law) { return std::max({law[0].x, law[1].y, 2 * law[2].z}); }

/// Of one triangle: 3 E / (rho (1 - nu^2)) times the sum of 1 / altitude^2.
double squared_stretch_frequency(const Triangle& triangle, const Fabric& fabric) {
  double sum = 0;
  for (const Vec2& gradient : RestFrame(triangle.rest).gradients())
    sum += gradient.x * gradient.x + gradient.y * gradient.y;
  return 3 * largest_entry(fabric.membrane_law()) / fabric.area_density() * sum;
}

/// Gershgorin's bound over the hinges of each owned vertex.
double squared_bending_frequency(const Model& model) {
  std::vector<double> rows(model.owned_count());
  for (LocalIndex t = 0; t < std::ssize(model.mesh.triangles); ++t) {
    const Triangle& triangle = model.mesh.triangles[t];
    const Fabric& fabric = model.fabric_of(triangle);
    const double rigidity = fabric.friction_gain() * largest_entry(fabric.bending_law());
    for (int k = 0; k < 3; ++k) {
      const std::optional<RestHinge> hinge = rest_hinge(model, triangle, k);
      if (!hinge || triangle.neighbours[k] < t || hinge->area == 0) continue;
      double slopes = 0;
      for (const double slope : hinge->flat_slopes()) slopes += std::abs(slope);
      for (int i = 0; i < 4; ++i) {
        if (model.mesh.owns(hinge->vertices[i]))
          rows[hinge->vertices[i]] += rigidity * hinge->length * hinge->length / hinge->area *
                                      std::abs(hinge->flat_slopes()[i]) * slopes;
      }
    }
  }
  double largest = 0;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (!model.is_driven(v)) largest = std::max(largest, rows[v] / model.mass[v]);
  }
  return largest;
}

}  // namespace

double highest_frequency(const Model& model, std::span<const Coupling> springs) {
  std::vector<double> rows(model.owned_count());
  double largest = 0;
  for (const auto& [vertices, weights, stiffness] : springs) {
    double reach = 0;
    for (const double weight : weights)
      reach += std::abs(weight) * (stiffness[0].x + stiffness[1].y + stiffness[2].z);
    for (int k = 0; k < 4; ++k) {
      if (const LocalIndex v = vertices[k]; model.mesh.owns(v) && !model.is_driven(v))
        largest = std::max(largest, rows[v] += std::abs(weights[k]) * reach / model.mass[v]);
    }
  }
  return std::sqrt(model.comm.max(largest));
}

double highest_frequency(const Model& model, BlockMatrix& of_triangles) {
  double largest = 0;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const Mat3& block = of_triangles.diagonal(v);
    if (!model.is_driven(v))
      largest = std::max(largest, 3 * (block[0].x + block[1].y + block[2].z) / model.mass[v]);
  }
  return std::sqrt(model.comm.max(largest));
}

double mean_squared_frequency(const Model& model) {
  std::vector<Sum> stiffness(model.objects.size(), Sum(true)), mass = stiffness;
  for (const Triangle& triangle : model.mesh.triangles) {
    if (!model.mesh.counts(triangle) || model.is_rigid(triangle)) continue;
    const Fabric& fabric = model.fabric_of(triangle);
    const std::int32_t object = model.mesh.vertices[triangle.vertices[0]].object;
    const double weight = fabric.area_density() * triangle.rest_area();
    // The bound is for all three corners at once, and in the stiffest direction.
    stiffness[object] += weight * squared_stretch_frequency(triangle, fabric) / 4;
    mass[object] += weight;
  }
  const std::vector<double> above = Sum::totals(model.comm, stiffness),
                            below = Sum::totals(model.comm, mass);
  double largest = 0;
  for (std::size_t k = 0; k < above.size(); ++k)
    largest = std::max(largest, below[k] > 0 ? above[k] / below[k] : 0);
  return largest;
}

double stable_step(const Model& model) {
  std::array<double, 3> largest{0, squared_bending_frequency(model), 0};
  auto& [stretch, bending, damping] = largest;
  for (const Triangle& triangle : model.mesh.triangles) {
    if (model.is_rigid(triangle)) continue;
    const Fabric& fabric = model.fabric_of(triangle);
    const Shrink* const shrink = shrink_of(model, triangle);
    const double least =
        shrink != nullptr ? std::min({1.0, shrink->factors.x, shrink->factors.y}) : 1;
    stretch = std::max(stretch, squared_stretch_frequency(triangle, fabric) / (least * least));
    damping = std::max(damping, fabric.damping);
  }
  double pins = 0;
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    if (!model.is_driven(v) && model.pin_of(v) >= 0)
      pins = std::max(pins, model.pin_spec(v).stiffness / model.mass[v]);
  }
  model.comm.max_each(largest);
  const double frequency = std::sqrt(stretch + bending + model.comm.max(pins)),
               ratio = damping * frequency / 2;
  return 0.8 * 2 / frequency / (std::sqrt(1 + ratio * ratio) + ratio);
}

}  // namespace weft
