#pragma once

#include "analysis/split_seams.hpp"
#include "framework/interfaces/augmenter.hpp"

namespace weft {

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
