#include "solvers/materials/flat_bending.hpp"

namespace weft {
namespace {

// Bending may outweigh inertia over this many metres. For cotton at 0.01 s, it does over 0.006.
constexpr double longest_stiff_length = 0.02;
// A hinge is split if that length is at most this many times the height of its triangles. At the
// limit, waves of about a dozen edges are some five times too stiff. On a finer mesh, steps would
// end further from their solution.
constexpr double most_heights_to_split = 2.5;

// A triangle's three angles are taken apart. Together they are at most three times as stiff as
// alone, so with this factor Newton's method cannot diverge.
constexpr double allowance = 1.5;
// Split hinges also resist the tilts that bend nothing, and so need less. With this factor the
// shortest waves get about half of their true stiffness, or more, on even and uneven meshes.
constexpr double split_allowance = 0.5;

double stiff_length(const Fabric& fabric, double step, double gain) {
  const Mat3 law = fabric.bending_law();
  return std::pow(gain * std::max(law[0].x, law[1].y) * step * step / fabric.area_density(), 0.25);
}

}  // namespace

bool FlatBending::suits(const Fabric& fabric, double step) {
  return fabric.bending_friction == 0 && stiff_length(fabric, step, 1) <= longest_stiff_length;
}

FlatBending::FlatBending(const Fabric& fabric, const HessianPattern& pattern)
    : stiff_length_(stiff_length(fabric, pattern.step, 1 + fabric.damping / pattern.step)),
      may_split_(pattern.may_be_soft) {}

bool FlatBending::splits(const RestHinge& hinge) const {
  // The slope at a triangle's third corner is minus 1 over its height.
  const auto& [near, far] = hinge.tilt_slopes;
  return may_split_ && -stiff_length_ * (near.z + far.z) / 2 <= most_heights_to_split;
}

void FlatBending::declare(const RestHinge& hinge, HessianPattern& pattern) const {
  if (!splits(hinge)) return pattern.scalars.add(hinge.vertices);
  const auto [a, b, c, d] = hinge.vertices;
  for (const LocalIndex tip : {c, d}) pattern.scalars.add(std::array{a, b, tip});
}

void FlatBending::locate(const Model& model, int cloth, const Linearization& storage) {
  // Hinges at a seam reach into the other panels of the garment.
  if (model.scene.cloths[cloth].host >= 0) cloth = model.scene.cloths[cloth].host;
  for (LocalIndex row = 0; row < model.owned_count(); ++row) {
    if (!model.belongs_to(row, cloth)) continue;
    if (end_row_ == 0) first_row_ = row;
    end_row_ = row + 1;
  }
  blocks_.resize(storage.elastic.row_start(end_row_) - storage.elastic.row_start(first_row_));
  scalars_.resize(storage.scalars.row_start(end_row_) - storage.scalars.row_start(first_row_));
}

template <std::size_t Size>
void FlatBending::add_spring(const std::array<LocalIndex, Size>& vertices,
                             const std::array<double, Size>& weights, double stiffness,
                             const Linearization& storage) {
  for (std::size_t i = 0; i < Size; ++i) {
    for (std::size_t j = 0; j < Size; ++j) {
      const LocalIndex row = vertices[i], column = vertices[j];
      if (row >= end_row_ || column < row) continue;
      const double value = stiffness * (weights[i] * weights[j]);
      if (const std::int32_t slot = storage.elastic.slot(row, column);
          slot != storage.elastic.spare_slot()) {
        blocks_[slot - storage.elastic.row_start(first_row_)] += value;
      } else if (const std::int32_t far = storage.scalars.slot(row, column);
                 far != storage.scalars.spare_slot()) {
        scalars_[far - storage.scalars.row_start(first_row_)] += value;
      }
    }
  }
}

void FlatBending::add(const RestHinge& hinge, double stiffness, const Linearization& storage) {
  if (!splits(hinge))
    return add_spring(hinge.vertices, hinge.flat_slopes(), allowance * stiffness, storage);
  const auto& [near, far] = hinge.tilt_slopes;
  // By the Cauchy-Schwarz inequality, these two springs would bound the hinge's.
  for (const int side : {0, 1}) {
    const auto [a, b, tip] = hinge.tilt_slopes[side];
    add_spring<3>({hinge.vertices[0], hinge.vertices[1], hinge.vertices[2 + side]}, {a, b, tip},
                  split_allowance * stiffness * (near.z + far.z) / tip, storage);
  }
}

void FlatBending::add_to(Linearization& sum, double gain) const {
  const std::int32_t first_block = sum.elastic.row_start(first_row_),
                     first_scalar = sum.scalars.row_start(first_row_);
  sum.active.for_each_run(first_row_, end_row_, [&](LocalIndex from, LocalIndex to) {
    for (std::int32_t slot = sum.elastic.row_start(from); slot < sum.elastic.row_start(to);
         ++slot) {
      Mat3& block = sum.elastic[slot];
      const double value = gain * blocks_[slot - first_block];
      block[0].x += value;
      block[1].y += value;
      block[2].z += value;
    }
    for (std::int32_t slot = sum.scalars.row_start(from); slot < sum.scalars.row_start(to); ++slot)
      sum.scalars[slot] += gain * scalars_[slot - first_scalar];
  });
}

}  // namespace weft
