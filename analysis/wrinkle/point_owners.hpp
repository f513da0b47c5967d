#pragma once

#include <algorithm>
#include <unordered_map>

#include "framework/interfaces/augmenter.hpp"
#include "framework/parallel/exchange.hpp"

namespace weft {

/// Knows which rank has each point of a dense frame.
class PointOwners {
 public:
  /// Collective.
  PointOwners(const Comm& comm, const DensePart& part)
      : comm_(comm), first_(comm.sum_before(std::ssize(part.points))), ends_(comm.size()) {
    ends_[comm.rank()] = first_ + std::ssize(part.points);
    comm.sum_each(ends_);
  }

  int rank_of(VertexId point) const {
    return static_cast<int>(std::ranges::upper_bound(ends_, point) - ends_.begin());
  }
  /// Returns the index, in this rank's part, of a point that it has.
  std::size_t index_of(VertexId point) const { return point - first_; }

  /// Collective. Returns `value_at(index)` from the rank that has each point.
  template <class ValueAt>
  auto fetch(const std::vector<VertexId>& points, ValueAt&& value_at) const {
    return ask(
        comm_, points, [&](VertexId v) { return rank_of(v); },
        [&](VertexId v) { return value_at(index_of(v)); });
  }

 private:
  Comm comm_;
  std::int64_t first_;
  std::vector<std::int64_t> ends_;
};

/// Returns the points that some triangles use, in order, and changes the corners to indices into
/// that list.
inline std::vector<VertexId> renumber_corners(std::span<std::array<VertexId, 3>> triangles) {
  std::vector<VertexId> points;
  std::unordered_map<VertexId, VertexId> indices(triangles.size());
  for (const auto& corners : triangles) {
    for (const VertexId v : corners) {
      if (indices.try_emplace(v).second) points.push_back(v);
    }
  }
  std::ranges::sort(points);
  for (VertexId k = 0; const VertexId v : points) indices[v] = k++;
  for (auto& corners : triangles) {
    for (VertexId& v : corners) v = indices[v];
  }
  return points;
}

/// This rank's triangles of a dense frame, with their corners, whichever rank has those.
struct LocalTriangles {
  struct Corner {
    Place place;
    Vec3 point;
  };

  /// Collective.
  LocalTriangles(const Comm& comm, const DensePart& part)
      : triangles(part.triangles),
        corners(PointOwners(comm, part).fetch(renumber_corners(triangles), [&](std::size_t v) {
          return Corner{part.places[v], part.points[v]};
        })) {}

  /// They index `corners`.
  std::vector<std::array<VertexId, 3>> triangles;
  std::vector<Corner> corners;
};

}  // namespace weft
