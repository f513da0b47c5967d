#pragma once

#include <map>
#include <set>

#include "framework/garments/outline.hpp"

namespace weft {

/// Divides the borders of a pattern's panels into segments, and the lines inside them, with all
/// sides of each seam alike.
class Borders {
 public:
  /// A point of a border, and the segment from it to the next.
  struct Sample {
    Vec3 point;
    /// The track that it lies on: a seam's number, or a higher number for a free edge.
    int track;
    int side;
    /// The track's knots at the start and at the end of the segment. They are equal at the last
    /// point of a line that is open.
    int from, to;
  };
  /// Names a segment by its track and its lower knot.
  using Span = std::pair<int, int>;

  /// The pattern must outlive it. Throws `InputError` for a seam that cannot be sewn.
  explicit Borders(const SewingPattern& pattern);

  /// Returns the samples of each loop of a panel, and then of each line, in order.
  std::vector<std::vector<Sample>> samples(int panel) const;
  /// Splits each of these segments in two, on both sides of its seam.
  void halve(const std::set<Span>& spans);
  /// How the two sides of a seam meet.
  struct Course {
    /// The edges of each side, in the direction of its loop.
    std::array<std::vector<const PanelEdge*>, 2> edges;
    /// In metres.
    std::array<double, 2> lengths;
    /// Whether the start of the first side is sewn to the end of the second.
    bool is_reversed;
  };
  const Course& course(int seam) const { return courses_[seam]; }
  /// Returns the seam that sews one side of a track to an earlier one.
  int seam_of(int track, int side) const { return tracks_[track].seams[side]; }

 private:
  /// A row of edges that are sewn end to end. It has gaps where there are darts.
  struct Chain {
    std::vector<const PanelEdge*> edges;
    /// The distance along the chain at which each edge begins, and then its whole length.
    std::vector<double> breaks{0};

    double length() const { return breaks.back(); }
    void add(const PanelEdge* edge);
    bool is_bent_between(double from, double to) const;
  };
  /// A seam with all that share a side with it, or one edge that is not sewn. A seam that has
  /// joined
  /// an earlier one's track has an empty one of its own.
  struct Track {
    std::vector<Chain> sides = {};
    /// Each knot's distance along each side. On any side but the first it may decrease.
    std::vector<std::vector<double>> knots = {};
    /// For each side, the seam that has added it.
    std::vector<int> seams = {};
  };

  Chain chain_of(const Seam& seam, int side) const;
  void add_seam(int number);
  void claim(const Seam& seam, int side, int track);
  bool is_reversed(const Seam& seam, const std::array<Chain, 2>& sides) const;
  /// Gives the knots a distance along the track's last side, which is sewn to the side `known`.
  void extend_knots(Track& track, int known, bool is_reversed) const;
  void lay_knots(Track& track, bool is_reversed) const;
  void follow_curves();

  const SewingPattern& pattern_;
  std::vector<Track> tracks_;
  std::vector<Course> courses_;
  /// For each edge: its track, its side of the track, and its place in that chain.
  std::map<const PanelEdge*, std::array<int, 3>> uses_;
};

}  // namespace weft
