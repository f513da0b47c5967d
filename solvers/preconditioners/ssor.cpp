#include "solvers/preconditioners/ssor.hpp"

#include "framework/core/registry.hpp"

namespace weft {

bool Ssor::fold(SystemRows& system) {
  if (system.model().scene.parallel.reproducible && !coloured_) coloured_.emplace(system);
  return with_folded([&](auto& folded) { return folded.pack(system); });
}

void Ssor::apply(std::span<const Vec3> residual, std::span<Vec3> result) {
  with_folded([&](auto& folded) {
    std::vector<Float4> half_way(folded.size());
    const double unit = folded.transform(residual, half_way);
    folded.recover(half_way, unit, result);
  });
}

const Registration<Preconditioner, Ssor> ssor_entry{
    "ssor",
    "Symmetric over-relaxation by 3 x 3 blocks, with sweeps that cross the borders of ranks."};

}  // namespace weft
