#pragma once

#include <map>
#include <set>

#include "framework/garments/outline.hpp"

namespace weft {

/// Divides the borders of a pattern's panels into segments, both sides of each seam alike.
class Borders {
 public:
  /// A point of a border, and the segment from it to the next.
  struct Sample {
    Vec3 point;
    /// A seam's number, or a higher one for a free edge.
    int track;
    int side;
    /// The track's knots at the start and at the end of the segment.
    int from, to;
  };
  /// A track, and the lower knot of one of its segments.
  using Span = std::pair<int, int>;

  /// The pattern outlives it. Throws `InputError`.
  explicit Borders(const SewingPattern& pattern);

  /// For each loop of a panel, its samples in order.
  std::vector<std::vector<Sample>> samples(int panel) const;
  void halve(const std::set<Span>& spans);
  /// Of both sides of a seam.
  std::array<double, 2> lengths(int seam) const {
    return {tracks_[seam].sides[0].length(), tracks_[seam].sides[1].length()};
  }

 private:
  /// Edges end to end, with gaps where there are darts.
  struct Chain {
    std::vector<const PanelEdge*> edges;
    /// The distance at which each begins, and that of the end.
    std::vector<double> breaks{0};

    double length() const { return breaks.back(); }
    void add(const PanelEdge* edge);
    bool is_bent_between(double from, double to) const;
  };
  /// A seam, or one edge that is not sewn.
  struct Track {
    std::vector<Chain> sides;
    /// The distance along each side. That on the second may fall from knot to knot.
    std::vector<std::array<double, 2>> knots = {};
  };

  Chain chain_of(const Seam& seam, int side) const;
  bool is_reversed(const Seam& seam, const Track& track) const;
  void lay_knots(Track& track, bool is_reversed) const;
  void follow_curves();

  const SewingPattern& pattern_;
  std::vector<Track> tracks_;
  /// The track, the side and the place in the chain.
  std::map<const PanelEdge*, std::array<int, 3>> uses_;
};

}  // namespace weft
