#pragma once

#include <functional>
#include <map>

#include "io/series/series.hpp"

namespace weft {

/// The seams at which an animation's mesh is split. If both sides of one stay on each other in
/// every frame, their vertices count as joined. Each rank works alone.
class SplitSeams {
 public:
  SplitSeams() = default;
  /// `points_at` gives the cloth's points in a frame. It is called only if `first` has such seams.
  SplitSeams(const SeriesFrame& first, std::int64_t frame_count,
             const std::function<std::vector<Vec3>(std::int64_t)>& points_at);
  /// Finds the seams that are closed in this one frame.
  explicit SplitSeams(const SeriesFrame& frame);

  bool is_joined(VertexId v) const { return originals_.contains(v); }
  /// Returns the vertex that stands for this one in the joined mesh.
  VertexId original(VertexId v) const { return is_joined(v) ? originals_.at(v) : v; }
  /// Whether the seams are closed at these points too, as they are not in a flat pattern.
  bool are_closed_at(std::span<const Vec3> points) const;
  /// Makes a mesh's triangles use the originals. Its points stay as they are.
  void join(Mesh& mesh) const;

 private:
  std::map<VertexId, VertexId> originals_;
};

}  // namespace weft
