#include "solvers/wrinkles/detail_springs.hpp"

#include <numbers>
#include <numeric>

#include "solvers/preconditioners/packed_block.hpp"

namespace weft {
namespace {

// The stiffness of each patch is then right to about a tenth, which hardly slows Newton's method.
constexpr double samples_per_patch = 128;

}  // namespace

DetailSprings::DetailSprings(Comm comm, const LocalAverages& averages, const PatchAverages& patches,
                             double stiffness, std::span<const VertexId> ids)
    : comm_(std::move(comm)), averages_(averages), patches_(patches), stiffness_(stiffness) {
  const std::vector<double>& masses = patches.masses();
  const double least_mass = std::accumulate(masses.begin(), masses.end(), 0.0) /
                            (samples_per_patch * static_cast<double>(masses.size()));
  for (LocalIndex v = 0; v < std::ssize(ids); ++v) {
    const auto& [place, mass] = averages.ties()[v];
    // Multiples of the golden ratio spread the sample more evenly than random numbers would.
    const double lot = std::fmod(static_cast<double>(ids[v]) * std::numbers::phi, 1.0);
    if (mass == 0 || mass <= lot * least_mass) continue;
    const double spring = stiffness * std::max(mass, least_mass);
    Row row{to_floats(spring * place.weights), {}, v};
    row.weights[3] = static_cast<float>(spring);
    for (int k = 0; k < 3; ++k)
      row.corners[k] = static_cast<std::int32_t>(averages.triangles()[place.triangle][k]);
    sample_.push_back(row);
  }
}

void DetailSprings::add_to(Linearization& sum) {
  rows_.clear();
  vertices_.clear();
  for (const Row& row : sample_) {
    if (!sum.active.has(row.vertex)) continue;
    rows_.push_back(row);
    vertices_.push_back(row.vertex);
    sum.elastic.diagonal(row.vertex) += Mat3::identity(row.weights[3]);
  }
  sum.wide_terms.push_back({[this](std::span<const Vec3> move, std::span<Vec3> result) {
                              subtract_springs(move, result);
                            },
                            vertices_});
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
