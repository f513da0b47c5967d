#pragma once

#include <span>
#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// A linearization as one matrix, with elasticity and contact summed a row at a time.
class SystemRows {
 public:
  /// Entries right of the diagonal, in no order. Obstacles' columns are left out.
  template <class Entry>
  struct Row {
    std::span<const LocalIndex> columns;
    std::span<const Entry> entries;
  };

  explicit SystemRows(const Model& model);

  /// Collective. The linearization must outlive its use here.
  void index(const Linearization& system);

  const Model& model() const { return model_; }
  const Linearization& system() const { return *system_; }
  /// Those that are in focus, and not driven.
  std::span<const LocalIndex> free_rows() const { return free_rows_; }
  /// The model's vertices and the guests.
  std::size_t column_count() const { return place_.size(); }
  /// Refreshes the columns of other ranks that any row here uses.
  const Halo& halo() const { return halo_; }
  /// Of a column that is not an obstacle's.
  Address address(LocalIndex column) const {
    const LocalIndex guest = column - model_.vertex_count();
    return guest < 0 ? model_.mesh.addresses[column] : system_->guests[guest];
  }
  /// A flag for each column, set at the rows that have an entry in a column of a lower rank.
  std::vector<std::uint8_t> coupled_to_lower_ranks() const;

  /// No fewer than all rows have together.
  std::size_t most_entries() const {
    return system_->elastic.columns().size() + system_->scalars.columns().size() +
           6 * system_->couplings.size();
  }

  Mat3 diagonal(LocalIndex row) const;
  /// A row is the sum of these two. Blocks are good until the next call.
  Row<Mat3> blocks(LocalIndex row);
  Row<double> scalars(LocalIndex row) const;
  /// That sum, with each column once.
  Row<Mat3> whole(LocalIndex row);
  /// Contact's blocks alone, on both sides of the diagonal, in the order of the pairs.
  Row<Mat3> contact(LocalIndex row);
  /// result -= matrix x, where x has a value for every column.
  void subtract_product(std::span<const Vec3> x, std::span<Vec3> result) const;
  /// The part of that which comes from contact.
  void subtract_contact_product(std::span<const Vec3> x, std::span<Vec3> result) const;
  /// Collective. Sets the flag of each owned vertex that is in contact with one whose flag is set.
  void spread_by_contact(std::vector<std::uint8_t>& flags) const;

 private:
  void build_halo();
  Row<Mat3> elastic(LocalIndex row) const;
  Row<Mat3> merge(LocalIndex row, const Row<double>& scalars);
  /// Adds contact to the row being summed, from a column on, and finishes it.
  Row<Mat3> add_contact(LocalIndex row, LocalIndex first_column);
  bool is_obstacle(LocalIndex v) const {
    return v >= model_.first_obstacle_vertex() && v < model_.vertex_count();
  }

  const Model& model_;
  const Linearization* system_ = nullptr;
  Halo halo_;
  std::vector<std::uint8_t> driven_;
  std::vector<LocalIndex> free_rows_;
  /// For each row, its couplings: 4 times the coupling's number, plus the vertex's place in it.
  std::vector<std::int32_t> uses_, use_start_;
  std::vector<LocalIndex> columns_;
  std::vector<Mat3> blocks_;
  /// Where each column is in the row being summed.
  std::vector<std::int32_t> place_;
};

}  // namespace weft
