#pragma once

#include <span>

#include "framework/contact/pair.hpp"

namespace weft {

/// Two primitives whose vertices go from x to x + move, as time goes from 0 to 1.
struct CcdQuery {
  PairKind kind = PairKind::point_triangle;
  PairPoints x, move;
  /// The distance must stay at `least` or more. Once it is below `enough`, the search may stop.
  double least = 0, enough = 0;
};

/// Continuous collision detection.
class Ccd {
 public:
  static constexpr const char* kind = "ccd";
  /// It honours `least` all along the move.
  static constexpr const char* keeps_distance = "a CCD that keeps a least distance";
  virtual ~Ccd() = default;

  /// For each query, a time up to which the move is safe: 1 if all of it is. No query has a plane.
  virtual void safe_times(std::span<const CcdQuery> queries, std::span<double> times) const = 0;
};

}  // namespace weft
