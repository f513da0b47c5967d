#pragma once

#include <span>
#include <vector>

#include "framework/geometry/place.hpp"
#include "framework/parallel/comm.hpp"

namespace weft {

/// Sums over ranks in whole units, whose bits so do not depend on the order of the terms. The sizes
/// of a sum's terms must add up to less than 4,000 times the scale.
class FixedSums {
 public:
  FixedSums(std::size_t count, double scale) : units_(count), per_unit_(0x1p51 / scale) {}

  void add(std::size_t which, double term) {
    units_[which] += static_cast<std::int64_t>(term * per_unit_);
  }
  /// Collective. Returns the sums over all ranks.
  std::vector<double> totals(const Comm& comm);

 private:
  std::vector<std::int64_t> units_;
  double per_unit_;
};

/// Ties a dense mesh, which is spread over the ranks, to a coarse one that each rank has. With B
/// the matrix that interpolates from coarse vertices to dense ones and M the dense masses, the
/// averages of a field u are B'M u, each over the mass that it takes in. They have the same bits on
/// any ranks.
class LocalAverages {
 public:
  struct Tie {
    Place place;
    double mass = 0;
  };

  /// Collective. There is a tie for each owned dense vertex; one with no mass has no part.
  LocalAverages(Comm comm, const Mesh& coarse, std::vector<Tie> ties);

  const std::vector<Tie>& ties() const { return ties_; }
  Triangles triangles() const { return triangles_; }
  /// Returns the mass that each coarse vertex's average takes in.
  const std::vector<double>& masses() const { return masses_; }
  /// The share of a dense vertex in the average at corner k of its coarse triangle.
  double share(std::size_t dense, int k) const { return shares_[dense][k]; }

  /// Collective. Returns the averages of a field to within 1e-15 m. Its values must be under 1,000
  /// m.
  std::vector<Vec3> of(std::span<const Vec3> field) const;
  /// Row `dense` of B times coarse values.
  Vec3 interpolated(std::span<const Vec3> coarse, std::size_t dense) const {
    return blend(triangles_, coarse, ties_[dense].place);
  }

 private:
  friend class RunningAverages;

  FixedSums new_sums() const { return {3 * masses_.size(), 0.25}; }
  void add(FixedSums& sums, std::size_t dense, const Vec3& value) const;
  std::vector<Vec3> totals(FixedSums sums) const;

  Comm comm_;
  std::vector<std::array<VertexId, 3>> triangles_;
  std::vector<Tie> ties_;
  std::vector<double> masses_;
  std::vector<Vec3> shares_;
};

/// The averages of a field that changes at a few dense vertices at a time. They have the same bits
/// as `LocalAverages::of` gives, however many changes there have been.
class RunningAverages {
 public:
  /// The field starts at 0. `averages` must outlive this object.
  explicit RunningAverages(const LocalAverages& averages)
      : averages_(averages), field_(averages.ties().size()), sums_(averages.new_sums()) {}

  /// Sets the field to 0 everywhere, which halves the cost of the next `set` at each vertex.
  void clear();
  void set(std::size_t dense, const Vec3& value);
  /// Collective.
  std::vector<Vec3> averages() const { return averages_.totals(sums_); }

 private:
  const LocalAverages& averages_;
  std::vector<Vec3> field_;
  FixedSums sums_;
};

}  // namespace weft
