#include "solvers/materials/flat_bending.hpp"

namespace weft {
namespace {

// Bending may outweigh inertia over this many metres. For cotton at 0.01 s, it does over 0.006.
constexpr double longest_stiff_length = 0.02;

}  // namespace

bool FlatBending::suits(const Fabric& fabric, double step) {
  const Mat3 law = fabric.bending_law();
  return fabric.bending_friction == 0 &&
         std::max(law[0].x, law[1].y) * step * step <=
             fabric.area_density() * std::pow(longest_stiff_length, 4);
}

FlatBending::FlatBending(const Model& model, int cloth, const Linearization& storage) {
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

void FlatBending::add(const RestHinge& hinge, double stiffness, const Linearization& storage) {
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const LocalIndex row = hinge.vertices[i], column = hinge.vertices[j];
      if (row >= end_row_ || column < row) continue;
      const double value = stiffness * (hinge.flat_slopes[i] * hinge.flat_slopes[j]);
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
