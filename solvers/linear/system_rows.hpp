#pragma once

#include <span>
#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// A linearization as one matrix, with elasticity and contact summed a row at a time.
class SystemRows {
 public:
  /// The blocks right of the diagonal, in no order. Obstacles' columns are left out.
  struct Row {
    std::span<const LocalIndex> columns;
    std::span<const Mat3> blocks;
  };

  explicit SystemRows(const Model& model) : model_(model), halo_(model.comm) {}

  /// Collective. The linearization must outlive its use here.
  void index(const Linearization& system);

  const Model& model() const { return model_; }
  /// The model's vertices and the guests.
  std::size_t column_count() const { return place_.size(); }
  /// Refreshes the columns of other ranks that any row here uses.
  const Halo& halo() const { return halo_; }

  Mat3 diagonal(LocalIndex row) const;
  /// Good until the next call.
  Row row(LocalIndex row);
  /// result -= matrix x, where x has a value for every column.
  void subtract_product(std::span<const Vec3> x, std::span<Vec3> result) const;

 private:
  void build_halo();
  bool is_obstacle(LocalIndex v) const {
    return v >= model_.first_obstacle_vertex() && v < model_.vertex_count();
  }

  const Model& model_;
  const Linearization* system_ = nullptr;
  Halo halo_;
  /// For each row, its couplings: 4 times the coupling's number, plus the vertex's place in it.
  std::vector<std::int32_t> uses_, use_start_;
  std::vector<LocalIndex> columns_;
  std::vector<Mat3> blocks_;
  /// Where each column is in the row being summed.
  std::vector<std::int32_t> place_;
};

}  // namespace weft
