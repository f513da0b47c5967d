#pragma once

#include <functional>
#include <map>

#include "framework/interfaces/augmenter.hpp"
#include "io/series/series.hpp"

namespace weft {

/// The seams at which a coarse animation's mesh is split. If both sides of one stay on each other
/// in every frame, their vertices are joined, so that wrinkles cross it. Each rank works alone.
class SplitSeams {
 public:
  SplitSeams() = default;
  /// `points_at` gives the cloth's points in a frame. It is called only if `first` has such seams.
  SplitSeams(const SeriesFrame& first, std::int64_t frame_count,
             const std::function<std::vector<Vec3>(std::int64_t)>& points_at);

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

/// The stitches whose vertices could not be joined, as where two panels have unlike edges. The
/// wrinkles of the two sides would not match there, so they fade out.
class OpenStitches {
 public:
  /// The guide was made from `first`, joined at `seams`. It must outlive this object.
  OpenStitches(const Guide& guide, const SeriesFrame& first, const SplitSeams& seams);

  bool empty() const { return is_stitched_.empty(); }
  /// Whether a place on the guide is at a stitch, or on the edge between two.
  bool has(const Place& place) const { return !empty() && nearness(place) > 1 - 1e-9; }
  /// Brings the points at the stitches back to the coarse mesh, and those near them part of the
  /// way.
  void close(const GuideFrame& frame, DensePart& part) const;

 private:
  /// It is 1 at a stitch, and falls to 0 at the next vertices of the guide.
  double nearness(const Place& place) const;

  const Guide& guide_;
  /// By vertex of the guide, or empty if there are none.
  std::vector<bool> is_stitched_;
};

}  // namespace weft
