#include "solvers/wrinkles/detail_springs.hpp"

#include <numeric>

#include "framework/model/fabric.hpp"
#include "solvers/preconditioners/packed_block.hpp"

namespace weft {
namespace {

// The stiffness of each patch is then right to about a tenth, which hardly slows Newton's method.
constexpr double samples_per_patch = 128;

/// The most mass that one vertex of the sample may stand for. Under an even load q, a plate on
/// supports s apart sags by about q s^4 / (250 D). That must be under a tenth of what the springs
/// give, or moves would overshoot.
double bearable_mass(const DetailSprings::DenseVertex& vertex, double stiffness) {
  return vertex.area_density *
         std::sqrt(25 * Fabric::standard_gravity * std::pow(vertex.bending_length, 3) / stiffness);
}

/// A number in [0, 1). Multiples of the golden ratio spread more evenly than random numbers would.
double lot_of(VertexId id) {
  return 0x1p-53 * static_cast<double>(static_cast<std::uint64_t>(id) * 0x9E3779B97F4A7C15U >> 11U);
}

}  // namespace

DetailSprings::DetailSprings(Comm comm, const LocalAverages& averages, const PatchAverages& patches,
                             double stiffness, std::span<const DenseVertex> dense)
    : comm_(std::move(comm)), averages_(averages), patches_(patches), stiffness_(stiffness) {
  const std::vector<double>& masses = patches.masses();
  const double share_of_patch = std::accumulate(masses.begin(), masses.end(), 0.0) /
                                (samples_per_patch * static_cast<double>(masses.size()));
  for (LocalIndex v = 0; v < std::ssize(dense); ++v) {
    const auto& [place, mass] = averages.ties()[v];
    if (mass == 0) continue;
    const double borne =
        std::max(mass, std::min(share_of_patch, bearable_mass(dense[v], stiffness)));
    if (mass <= lot_of(dense[v].id) * borne) continue;
    const double spring = stiffness * borne;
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
