#include "framework/model/system_rows.hpp"

#include <utility>

namespace weft {

SystemRows::SystemRows(const Model& model)
    : model_(model),
      halo_(model.comm),
      driven_(model.owned_count()),
      use_spans_(model.owned_count()) {
  for (LocalIndex row = 0; row < model.owned_count(); ++row)
    driven_[row] = model.is_driven(row) || model.object_of(row).is_free() ? 1 : 0;
}

std::array<std::vector<Vec3>, 6> SystemRows::rigid_modes() const {
  std::array<std::vector<Vec3>, 6> modes;
  modes.fill(std::vector<Vec3>(model_.owned_count()));
  for (LocalIndex v = 0; v < model_.owned_vertex_count(); ++v) {
    for (int k = 0; k < 3; ++k) modes[3 + k][v] = cross(modes[k][v] = Mat3::identity()[k], x_[v]);
  }
  return modes;
}

void SystemRows::index(const Linearization& system, std::span<const Vec3> x) {
  x_ = x;
  system_ = &system;
  wide_terms_ = system.wide_terms;
  free_rows_.clear();
  system.active.for_each(model_.owned_count(), [&](LocalIndex row) {
    if (driven_[row] == 0) free_rows_.push_back(row);
  });
  place_.resize(model_.vertex_count() + system.guests.size(), no_index);
  const auto for_each_use = [&](auto&& visit) {
    for (std::int32_t c = 0; c < std::ssize(system.couplings); ++c) {
      const Coupling& coupling = system.couplings[c];
      for (int k = 0; k < 4; ++k) {
        if (coupling.weights[k] != 0 && coupling.vertices[k] < model_.owned_count())
          visit(coupling.vertices[k], 4 * c + k);
      }
    }
  };
  for (const LocalIndex row : touching_) use_spans_[row] = {};
  touching_.clear();
  for_each_use([&](LocalIndex row, std::int32_t) {
    if (use_spans_[row].count++ == 0) touching_.push_back(row);
  });
  std::int32_t total = 0;
  for (const LocalIndex row : touching_) {
    use_spans_[row].first = total;
    total += std::exchange(use_spans_[row].count, 0);
  }
  uses_.resize(total);
  for_each_use([&](LocalIndex row, std::int32_t use) {
    uses_[use_spans_[row].first + use_spans_[row].count++] = use;
  });
  if (model_.comm.size() > 1) build_halo();
}

/// Most guests are only near, and need not be sent in each of the solver's iterations.
void SystemRows::build_halo() {
  std::vector<std::uint8_t> is_used(column_count());
  for (const Coupling& coupling : system_->couplings) {
    for (const LocalIndex v : coupling.vertices) is_used[v] = 1;
  }
  halo_ = system_->guest_halo == nullptr
              ? model_.mesh.halo
              : model_.mesh.halo.joined(system_->guest_halo->needed(is_used));
}

Mat3 SystemRows::diagonal(LocalIndex row) const {
  Mat3 sum = system_->elastic[system_->elastic.row_start(row)];
  for (const std::int32_t use : uses_of(row)) {
    const Coupling& coupling = system_->couplings[use / 4];
    const double weight = coupling.weights[use % 4];
    sum += weight * weight * coupling.stiffness;
  }
  return sum;
}

std::vector<SystemRows::Border> SystemRows::borders() const {
  const auto towards = [&](std::span<const LocalIndex> columns) {
    Border border = Border::none;
    for (const LocalIndex v : columns) {
      if (v < model_.owned_count() || is_obstacle(v)) continue;
      if (address(v).rank < model_.comm.rank()) return Border::lower;
      border = Border::higher;
    }
    return border;
  };
  std::vector<Border> borders(column_count(), Border::none);
  const auto mark = [&](LocalIndex row, Border border) {
    if (border != Border::none && borders[row] != Border::lower) borders[row] = border;
  };
  for (const LocalIndex row : free_rows_) {
    for (const std::span<const LocalIndex> columns : {elastic(row).columns, scalars(row).columns}) {
      if (!columns.empty() && columns.back() >= model_.owned_count()) mark(row, towards(columns));
    }
  }
  for (const Coupling& coupling : system_->couplings) {
    const Border border = towards(coupling.vertices);
    for (const LocalIndex v : coupling.vertices) mark(v, border);
  }
  return borders;
}

SystemRows::Row<Mat3> SystemRows::elastic(LocalIndex row) const {
  const BlockMatrix& matrix = system_->elastic;
  const std::int32_t first = matrix.row_start(row) + 1, count = matrix.row_start(row + 1) - first;
  return {matrix.columns().subspan(first, count), matrix.entries().subspan(first, count)};
}

SystemRows::Row<double> SystemRows::scalars(LocalIndex row) const {
  const SparseMatrix<double>& matrix = system_->scalars;
  const std::int32_t first = matrix.row_start(row), count = matrix.row_start(row + 1) - first;
  return {matrix.columns().subspan(first, count), matrix.entries().subspan(first, count)};
}

SystemRows::Row<Mat3> SystemRows::blocks(LocalIndex row) {
  return has_contact(row) ? merge(row, {}) : elastic(row);
}

SystemRows::Row<Mat3> SystemRows::whole(LocalIndex row) { return merge(row, scalars(row)); }

SystemRows::Row<Mat3> SystemRows::merge(LocalIndex row, const Row<double>& scalars) {
  const Row<Mat3> own = elastic(row);
  columns_.assign(own.columns.begin(), own.columns.end());
  blocks_.assign(own.entries.begin(), own.entries.end());
  columns_.insert(columns_.end(), scalars.columns.begin(), scalars.columns.end());
  for (const double scalar : scalars.entries) blocks_.push_back(Mat3::identity(scalar));
  for (std::int32_t k = 0; k < std::ssize(columns_); ++k) place_[columns_[k]] = k;
  return add_contact(row, row);
}

SystemRows::Row<Mat3> SystemRows::contact(LocalIndex row) {
  columns_.clear();
  blocks_.clear();
  return add_contact(row, 0);
}

SystemRows::Row<Mat3> SystemRows::add_contact(LocalIndex row, LocalIndex first_column) {
  for (const std::int32_t use : uses_of(row)) {
    const Coupling& coupling = system_->couplings[use / 4];
    for (int k = 0; k < 4; ++k) {
      const LocalIndex column = coupling.vertices[k];
      if (column < first_column || column == row || coupling.weights[k] == 0 || is_obstacle(column))
        continue;
      if (place_[column] == no_index) {
        place_[column] = static_cast<std::int32_t>(columns_.size());
        columns_.push_back(column);
        blocks_.emplace_back();
      }
      blocks_[place_[column]] +=
          coupling.weights[use % 4] * coupling.weights[k] * coupling.stiffness;
    }
  }
  for (const LocalIndex column : columns_) place_[column] = no_index;
  return {columns_, blocks_};
}

void SystemRows::spread_by_contact(std::vector<std::uint8_t>& flags) const {
  std::vector<std::uint8_t> before = flags;
  before.resize(column_count());
  halo_.update(before);
  for (const Coupling& coupling : system_->couplings) {
    // Ranks need not agree on a coupling that has no weight at any vertex of theirs.
    const auto& [vertices, weights, stiffness] = coupling;
    bool is_flagged = false;
    for (int k = 0; k < 4; ++k) is_flagged |= weights[k] != 0 && before[vertices[k]] != 0;
    for (int k = 0; k < 4 && is_flagged; ++k) {
      if (weights[k] != 0 && vertices[k] < model_.owned_count()) flags[vertices[k]] = 1;
    }
  }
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
    const auto [columns, entries] = scalars(row);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      sum += entries[k] * x[columns[k]];
      if (columns[k] < elastic.rows()) result[columns[k]] -= entries[k] * x[row];
    }
    result[row] -= sum;
  }
  subtract_contact_product(x, result);
}

void SystemRows::subtract_contact_product(std::span<const Vec3> x, std::span<Vec3> result) const {
  for (const auto& [vertices, weights, stiffness] : system_->couplings) {
    Vec3 stretch;
    for (int k = 0; k < 4; ++k) stretch += weights[k] * x[vertices[k]];
    const Vec3 force = stiffness * stretch;
    for (int k = 0; k < 4; ++k) {
      if (vertices[k] < model_.owned_count()) result[vertices[k]] -= weights[k] * force;
    }
  }
}

}  // namespace weft
