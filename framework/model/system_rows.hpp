#pragma once

#include <span>
#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// Presents a `Linearization` to a linear solver as one matrix. It sums elasticity and contact for
/// one row at a time, so that the whole sum is never stored.
class SystemRows {
 public:
  /// The entries of a row to the right of the diagonal, in any order, without obstacles' columns.
  template <class Entry>
  struct Row {
    std::span<const LocalIndex> columns;
    std::span<const Entry> entries;
  };

  explicit SystemRows(const Model& model);

  /// Collective. Prepares for a new matrix, assembled at the positions `x`. Both must outlive the
  /// solve.
  void index(const Linearization& system, std::span<const Vec3> x = {});

  /// Takes rows out of `free_rows`, until the next `index`.
  template <class Predicate>
  void hold(Predicate is_held) {
    std::erase_if(free_rows_, is_held);
  }
  bool has_contact(LocalIndex row) const { return use_spans_[row].count > 0; }

  const Model& model() const { return model_; }
  const Linearization& system() const { return *system_; }
  /// The system's `wide_terms`, and any that have been added since `index`.
  const std::vector<WideTerm>& wide_terms() const { return wide_terms_; }
  void add_wide_term(WideTerm term) { wide_terms_.push_back(std::move(term)); }
  /// The positions of the local vertices at which the matrix was made.
  std::span<const Vec3> positions() const { return x_; }
  /// Returns three shifts and three turns about the origin, each by owned vertex. Elasticity does
  /// not resist them, so a multilevel method needs them on its coarse levels.
  std::array<std::vector<Vec3>, 6> rigid_modes() const;
  /// The rows that are solved for: those of owned vertices that are active, and are neither driven,
  /// held, nor part of a free body.
  std::span<const LocalIndex> free_rows() const { return free_rows_; }
  /// Returns the number of columns: the model's vertices, and then the collision halo's.
  std::size_t column_count() const { return place_.size(); }
  /// Returns the halo that updates all other ranks' columns which this rank's rows use.
  const Halo& halo() const { return halo_; }
  /// Returns the owner of a column, which must not be an obstacle's.
  Address address(LocalIndex column) const {
    const LocalIndex guest = column - model_.vertex_count();
    return guest < 0 ? model_.mesh.addresses[column] : system_->guests[guest];
  }
  /// Whether a row has entries in the columns of higher ranks only, of no other rank, or of a lower
  /// one.
  enum class Border : std::uint8_t { higher, none, lower };
  /// Returns a list by column, which is valid at the free rows.
  std::vector<Border> borders() const;

  /// Returns an upper bound on the number of entries in all of this rank's rows.
  std::size_t most_entries() const {
    return system_->elastic.columns().size() + system_->scalars.columns().size() +
           6 * system_->couplings.size();
  }

  Mat3 diagonal(LocalIndex row) const;
  /// A row is the sum of its `blocks` and its `scalars`. The blocks are valid until the next call.
  Row<Mat3> blocks(LocalIndex row);
  Row<double> scalars(LocalIndex row) const;
  /// Returns the sum of a row's blocks and scalars, with each column once.
  Row<Mat3> whole(LocalIndex row);
  /// Returns only the blocks of contact, on both sides of the diagonal, in the order of the pairs.
  Row<Mat3> contact(LocalIndex row);
  /// Subtracts the matrix times `x` from `result`. `x` must have a value for every column.
  void subtract_product(std::span<const Vec3> x, std::span<Vec3> result) const;
  /// Like `subtract_product`, for the blocks of contact alone.
  void subtract_contact_product(std::span<const Vec3> x, std::span<Vec3> result) const;
  /// Returns one row of the blocks of contact, times `x`.
  Vec3 contact_product(LocalIndex row, std::span<const Vec3> x) const {
    Vec3 sum;
    for (const std::int32_t use : uses_of(row)) {
      const auto& [vertices, weights, stiffness] = system_->couplings[use / 4];
      sum += weights[use % 4] *
             (stiffness * (weights[0] * x[vertices[0]] + weights[1] * x[vertices[1]] +
                           weights[2] * x[vertices[2]] + weights[3] * x[vertices[3]]));
    }
    return sum;
  }
  /// Collective. Sets the flag of each owned vertex that is in contact with one whose flag is set.
  void spread_by_contact(std::vector<std::uint8_t>& flags) const;

 private:
  struct UseSpan {
    std::int32_t first = 0, count = 0;
  };

  std::span<const std::int32_t> uses_of(LocalIndex row) const {
    return std::span(uses_).subspan(use_spans_[row].first, use_spans_[row].count);
  }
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
  std::vector<WideTerm> wide_terms_;
  std::span<const Vec3> x_;
  Halo halo_;
  std::vector<std::uint8_t> driven_;
  std::vector<LocalIndex> free_rows_;
  /// For each row, its couplings: 4 times the coupling's number, plus the vertex's place in it.
  std::vector<std::int32_t> uses_;
  std::vector<UseSpan> use_spans_;
  /// The rows that have any.
  std::vector<LocalIndex> touching_;
  std::vector<LocalIndex> columns_;
  std::vector<Mat3> blocks_;
  /// Where each column is in the row being summed.
  std::vector<std::int32_t> place_;
};

}  // namespace weft
