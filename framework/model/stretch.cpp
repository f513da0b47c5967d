#include "framework/model/stretch.hpp"

#include <fmt/format.h>

#include "framework/core/text.hpp"
#include "framework/geometry/strain.hpp"
#include "framework/model/rest_frame.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {

double strain_allowance(const Model& model, const Triangle& triangle) {
  if (std::ranges::count_if(triangle.vertices, [&](LocalIndex v) { return model.is_follower(v); }) >
      1)
    return unlimited_allowance;
  const auto [a, b, c] = triangle.vertices;
  if (model.start_shifts.empty() && model.object_of(a).materials.empty() &&
      shrink_of(model, triangle) == nullptr)
    return 1;
  const double stretch =
      stretches_of(model, triangle, 0, {model.start(a), model.start(b), model.start(c)}).x;
  const double limit = model.fabric_of(triangle).strain_limit,
               range = strain_barrier_share * (limit - 1);
  return stretch < limit - (model.start_shifts.empty() ? 0.01 : 0.5) * range
             ? 1
             : stretch / (limit - range);
}

std::string Stretch::text(const Model& model) const {
  return fmt::format(
      "'{}' is stretched by a factor of {:.4g} at its vertex {}, and its strain limit is {:.4g}",
      printable(model.objects[object].name), stretch, vertex, limit);
}

std::optional<Stretch> nearest_to_strain_limit(const Model& model, std::span<const Vec3> x) {
  std::vector<Stretch> nearest;
  for (const Triangle& triangle : model.mesh.triangles) {
    if (!model.mesh.counts(triangle) || model.material_of(triangle) < 0) continue;
    const double limit = model.fabric_of(triangle).strain_limit;
    // A triangle whose corners are all driven has no energy, and so no limit.
    if (limit == 0 || model.is_rigid(triangle)) continue;
    const auto [a, b, c] = triangle.vertices;
    const Stretch each{model.mesh.vertices[a].object,
                       stretches_of(model, triangle, model.step_end, {x[a], x[b], x[c]}).x,
                       limit * strain_allowance(model, triangle),
                       model.mesh.vertices[a].id - model.object_of(a).first_vertex};
    if (std::isfinite(each.stretch) && (nearest.empty() || each.share() > nearest[0].share()))
      nearest.assign(1, each);
  }
  nearest = all_gather(model.comm, std::move(nearest));
  if (nearest.empty()) return std::nullopt;
  return std::ranges::max(nearest, {}, &Stretch::share);
}

}  // namespace weft
