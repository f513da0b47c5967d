#include "solvers/linear/system_rows.hpp"

#include <numeric>

namespace weft {

void SystemRows::index(const Linearization& system) {
  system_ = &system;
  place_.assign(model_.vertex_count() + system.guests.size(), no_index);
  const auto for_each_use = [&](auto&& visit) {
    for (std::int32_t c = 0; c < std::ssize(system.couplings); ++c) {
      const Coupling& coupling = system.couplings[c];
      for (int k = 0; k < 4; ++k) {
        if (coupling.weights[k] != 0 && coupling.vertices[k] < model_.owned_count())
          visit(coupling.vertices[k], 4 * c + k);
      }
    }
  };
  use_start_.assign(model_.owned_count() + 2, 0);
  for_each_use([&](LocalIndex row, std::int32_t) { ++use_start_[row + 2]; });
  std::partial_sum(use_start_.begin(), use_start_.end(), use_start_.begin());
  uses_.resize(use_start_.back());
  for_each_use([&](LocalIndex row, std::int32_t use) { uses_[use_start_[row + 1]++] = use; });
  if (model_.comm.size() > 1) build_halo();
}

/// Most guests are only near, and need not be sent in each of the solver's iterations.
void SystemRows::build_halo() {
  std::vector<Ghost> ghosts;
  for (LocalIndex v = model_.owned_count(); v < model_.first_obstacle_vertex(); ++v)
    ghosts.push_back({v, model_.mesh.addresses[v]});
  std::vector<bool> used(system_->guests.size(), false);
  for (const Coupling& coupling : system_->couplings) {
    for (const LocalIndex v : coupling.vertices) {
      const LocalIndex guest = v - model_.vertex_count();
      if (guest < 0 || used[guest]) continue;
      used[guest] = true;
      ghosts.push_back({v, system_->guests[guest]});
    }
  }
  halo_ = Halo(model_.comm, ghosts);
}

Mat3 SystemRows::diagonal(LocalIndex row) const {
  Mat3 sum = system_->elastic[system_->elastic.row_start(row)];
  for (std::int32_t u = use_start_[row]; u < use_start_[row + 1]; ++u) {
    const Coupling& coupling = system_->couplings[uses_[u] / 4];
    const double weight = coupling.weights[uses_[u] % 4];
    sum += weight * weight * coupling.stiffness;
  }
  return sum;
}

SystemRows::Row SystemRows::row(LocalIndex row) {
  const BlockMatrix& elastic = system_->elastic;
  const std::int32_t first = elastic.row_start(row) + 1, count = elastic.row_start(row + 1) - first;
  const Row own{elastic.columns().subspan(first, count), elastic.blocks().subspan(first, count)};
  if (use_start_[row] == use_start_[row + 1]) return own;

  columns_.assign(own.columns.begin(), own.columns.end());
  blocks_.assign(own.blocks.begin(), own.blocks.end());
  for (std::int32_t k = 0; k < count; ++k) place_[columns_[k]] = k;
  for (std::int32_t u = use_start_[row]; u < use_start_[row + 1]; ++u) {
    const Coupling& coupling = system_->couplings[uses_[u] / 4];
    for (int k = 0; k < 4; ++k) {
      const LocalIndex column = coupling.vertices[k];
      if (column <= row || coupling.weights[k] == 0 || is_obstacle(column)) continue;
      if (place_[column] == no_index) {
        place_[column] = static_cast<std::int32_t>(columns_.size());
        columns_.push_back(column);
        blocks_.emplace_back();
      }
      blocks_[place_[column]] +=
          coupling.weights[uses_[u] % 4] * coupling.weights[k] * coupling.stiffness;
    }
  }
  for (const LocalIndex column : columns_) place_[column] = no_index;
  return {columns_, blocks_};
}

void SystemRows::subtract_product(std::span<const Vec3> x, std::span<Vec3> result) const {
  const BlockMatrix& elastic = system_->elastic;
  for (LocalIndex row = 0; row < elastic.rows(); ++row) {
    Vec3 sum = elastic[elastic.row_start(row)] * x[row];
    for (std::int32_t slot = elastic.row_start(row) + 1; slot < elastic.row_start(row + 1);
         ++slot) {
      const LocalIndex column = elastic.column(slot);
      sum += elastic[slot] * x[column];
      if (column < elastic.rows()) result[column] -= x[row] * elastic[slot];
    }
    result[row] -= sum;
  }
  for (const auto& [vertices, weights, stiffness] : system_->couplings) {
    Vec3 stretch;
    for (int k = 0; k < 4; ++k) stretch += weights[k] * x[vertices[k]];
    const Vec3 force = stiffness * stretch;
    for (int k = 0; k < 4; ++k) {
      if (vertices[k] < elastic.rows()) result[vertices[k]] -= weights[k] * force;
    }
  }
}

}  // namespace weft
