#include "solvers/wrinkles/detail_springs.hpp"

#include "solvers/preconditioners/packed_block.hpp"

namespace weft {

void DetailSprings::narrow(const ActiveSet& active) {
  rows_.clear();
  active.for_each(static_cast<LocalIndex>(averages_.ties().size()), [&](LocalIndex v) {
    const auto& [place, mass] = averages_.ties()[v];
    if (mass == 0) return;
    Row row{to_floats(stiffness_ * mass * place.weights), {}, v};
    row.weights[3] = static_cast<float>(stiffness_ * mass);
    for (int k = 0; k < 3; ++k)
      row.corners[k] = static_cast<std::int32_t>(averages_.triangles()[place.triangle][k]);
    rows_.push_back(row);
  });
}

void DetailSprings::subtract_springs(std::span<const Vec3> move, std::span<Vec3> result) {
  const std::vector<double>& masses = averages_.masses();
  coarse_.assign(masses.size(), Float4{});
  for (const auto& [weights, corners, v] : rows_) {
    const Float4 value = to_floats(move[v]);
    for (int k = 0; k < 3; ++k) coarse_[corners[k]] += weights[k] * value;
  }
  std::vector<Vec3> means(masses.size());
  for (std::size_t c = 0; c < means.size(); ++c) {
    if (masses[c] > 0)
      means[c] = 1 / (stiffness_ * masses[c]) * Vec3{coarse_[c][0], coarse_[c][1], coarse_[c][2]};
  }
  means = patches_.of(means);
  comm_.sum_each(means);
  std::ranges::transform(patches_.spread(means), coarse_.begin(), to_floats);
  for (const auto& [weights, corners, v] : rows_) {
    const Float4 force = weights[0] * coarse_[corners[0]] + weights[1] * coarse_[corners[1]] +
                         weights[2] * coarse_[corners[2]];
    result[v] += Vec3{force[0], force[1], force[2]} - static_cast<double>(weights[3]) * move[v];
  }
}

}  // namespace weft
