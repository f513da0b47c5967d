#include "solvers/wrinkles/curves/stretch_field.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

namespace weft {
namespace {

constexpr double least_stretch = 0.05;

std::int32_t next_of(std::int32_t corner, int steps) {
  return corner - corner % 3 + (corner + steps) % 3;
}

}  // namespace

StretchField::StretchField(const Charts& charts)
    : charts_(charts), corners_(3 * charts.guide().rest.size()) {
  for (std::int32_t corner = 0; corner < std::ssize(corners_); ++corner) {
    if (corners_[corner].fan < 0) unfold_fan(corner);
  }
}

/// A closed fan's angles are scaled to a whole turn.
void StretchField::unfold_fan(std::int32_t corner) {
  const std::vector<std::int32_t>& twins = charts_.guide().adjacency.twins;
  std::int32_t first = corner;
  while (twins[first] >= 0 && (first = next_of(twins[first], 1)) != corner) continue;
  std::vector<std::pair<std::int32_t, double>> angles;
  double whole = 0;
  for (std::int32_t c = first; c >= 0 && (c != first || angles.empty()); c = twins[next_of(c, 2)])
    whole +=
        angles.emplace_back(c, std::arg(-charts_.side(next_of(c, 2)) * std::conj(charts_.side(c))))
            .second;
  const double scale = twins[first] >= 0 ? 2 * std::numbers::pi / whole : 1;
  double passed = 0;
  for (const auto& [c, angle] : angles) {
    corners_[c] = {static_cast<std::int32_t>(logs_.size()),
                   std::polar(1.0, 2 * (scale * (passed + angle / 2) - std::arg(charts_.side(c)) -
                                        angle / 2))};
    passed += angle;
  }
  logs_.emplace_back();
}

void StretchField::update(std::span<const Vec3> x) {
  std::vector<double> areas(logs_.size());
  const std::vector<Tensor> before = std::exchange(logs_, std::vector<Tensor>(areas.size()));
  for (std::int32_t t = 0; t < charts_.guide().triangle_count(); ++t) {
    const Deformation f = charts_.deformation(t, x);
    const Vec2 stretches = f.stretches(), along = f.principal_direction();
    const double larger = std::log(std::max(stretches.x, least_stretch)),
                 smaller = std::log(std::max(stretches.y, least_stretch));
    const double area = norm(area_vector(charts_.guide().rest[t]));
    const Planar direction(along.x, along.y);
    for (int k = 0; k < 3; ++k) {
      const auto& [fan, turn] = corners_[3 * t + k];
      logs_[fan].mean += area * (larger + smaller) / 2;
      logs_[fan].deviator += area * (larger - smaller) / 2 * direction * direction * turn;
      areas[fan] += area;
    }
  }
  changes_.resize(logs_.size());
  for (std::size_t fan = 0; fan < logs_.size(); ++fan) {
    logs_[fan] = {logs_[fan].mean / areas[fan], logs_[fan].deviator / areas[fan]};
    changes_[fan] = std::abs(logs_[fan].mean - before[fan].mean) +
                    length_of(logs_[fan].deviator - before[fan].deviator);
  }
}

double StretchField::change_at(const Place& place) const {
  double change = 0;
  for (int k = 0; k < 3; ++k)
    change += place.weights[k] * changes_[corners_[3 * place.triangle + k].fan];
  return change;
}

StretchField::Stretch StretchField::at(const Place& place) const {
  Tensor log;
  for (int k = 0; k < 3; ++k) {
    const auto& [fan, turn] = corners_[3 * place.triangle + k];
    log.mean += place.weights[k] * logs_[fan].mean;
    log.deviator += place.weights[k] * logs_[fan].deviator * std::conj(turn);
  }
  const double half = length_of(log.deviator);
  // Halfway between the first axis and the deviator, from whichever formula is well conditioned.
  const Planar root =
      log.deviator.real() >= 0 ? log.deviator + half : Planar(0, 1) * (half - log.deviator);
  return {std::exp(log.mean + half), std::exp(log.mean - half),
          length_of(root) > 0 ? root / length_of(root) : 1};
}

}  // namespace weft
