#pragma once

#include <memory>

#include "solvers/wrinkles/local_averages.hpp"

namespace weft {

/// Takes the local averages out of a dense field, by the least change. It is a symmetric
/// projection.
class DetailFilter {
 public:
  /// Collective. The averages outlive it.
  DetailFilter(const Comm& comm, const LocalAverages& averages);
  ~DetailFilter();
  DetailFilter(const DetailFilter&) = delete;
  DetailFilter& operator=(const DetailFilter&) = delete;

  /// Collective. Removes the local averages from a field, in place.
  void apply(std::span<Vec3> field) const;

 private:
  struct Factors;

  const LocalAverages& averages_;
  std::unique_ptr<Factors> factors_;
};

}  // namespace weft
