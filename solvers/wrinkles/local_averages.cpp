#include "solvers/wrinkles/local_averages.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Clamps a value so that the sums cannot overflow.
Vec3 within_range(const Vec3& value) {
  constexpr Vec3 largest{1e3, 1e3, 1e3};
  return min(largest, max(-largest, value));
}

}  // namespace

std::vector<double> FixedSums::totals(const Comm& comm) {
  comm.sum_each(units_);
  std::vector<double> sums(units_.size());
  std::ranges::transform(units_, sums.begin(), [&](std::int64_t units) {
    return static_cast<double>(units) / per_unit_;
  });
  return sums;
}

LocalAverages::LocalAverages(Comm comm, const Mesh& coarse, std::vector<Tie> ties)
    : comm_(std::move(comm)),
      triangles_(coarse.triangles),
      ties_(std::move(ties)),
      shares_(ties_.size()) {
  double heaviest = 1e-300;
  for (const Tie& tie : ties_) heaviest = std::max(heaviest, tie.mass);
  FixedSums sums(coarse.points.size(), 1e4 * comm_.max(heaviest));
  for (const auto& [place, mass] : ties_) {
    for (int k = 0; k < 3; ++k) sums.add(triangles_[place.triangle][k], place.weights[k] * mass);
  }
  masses_ = sums.totals(comm_);
  for (std::size_t v = 0; v < ties_.size(); ++v) {
    const auto& [place, mass] = ties_[v];
    for (int k = 0; k < 3; ++k) {
      if (const double whole = masses_[triangles_[place.triangle][k]]; whole > 0)
        shares_[v][k] = place.weights[k] * mass / whole;
    }
  }
}

void LocalAverages::add(FixedSums& sums, std::size_t dense, const Vec3& value) const {
  const auto& corners = triangles_[ties_[dense].place.triangle];
  for (int k = 0; k < 3; ++k) {
    for (int axis = 0; axis < 3; ++axis)
      sums.add(3 * corners[k] + axis, shares_[dense][k] * value[axis]);
  }
}

std::vector<Vec3> LocalAverages::totals(FixedSums sums) const {
  const std::vector<double> totals = sums.totals(comm_);
  std::vector<Vec3> averages(masses_.size());
  for (std::size_t c = 0; c < averages.size(); ++c)
    averages[c] = {totals[3 * c], totals[3 * c + 1], totals[3 * c + 2]};
  return averages;
}

std::vector<Vec3> LocalAverages::of(std::span<const Vec3> field) const {
  FixedSums sums = new_sums();
  for (std::size_t v = 0; v < ties_.size(); ++v) add(sums, v, within_range(field[v]));
  return totals(std::move(sums));
}

void RunningAverages::clear() {
  std::ranges::fill(field_, Vec3{});
  sums_ = averages_.new_sums();
}

void RunningAverages::set(std::size_t dense, const Vec3& value) {
  // Terms are rounded towards 0, so this takes out exactly what was put in.
  if (field_[dense] != Vec3{}) averages_.add(sums_, dense, -field_[dense]);
  field_[dense] = within_range(value);
  averages_.add(sums_, dense, field_[dense]);
}

}  // namespace weft
