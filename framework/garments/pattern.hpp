#pragma once

#include <array>
#include <string>
#include <vector>

#include "framework/geometry/transform.hpp"

namespace weft {

/// A named stretch of a panel's border, as a fine polyline in the plane z = 0, in metres.
struct PanelEdge {
  std::string name;
  std::vector<Vec3> points;
  /// Orders the pieces of an edge that a cut has divided, which all keep its name.
  double order = 0;

  double length() const;
  /// Returns the point at a distance along the edge.
  Vec3 at(double distance) const;
};

/// A closed border, in which each edge begins where the one before it ends.
using PanelLoop = std::vector<PanelEdge>;

struct Panel {
  std::string name, place;
  /// The outline, and then the holes. Each may run either way round.
  std::vector<PanelLoop> loops;
  /// The direction of the warp, in radians from the panel's x axis towards its y axis.
  double grain = 0;
  /// The panel starts in the xz plane, facing -y. If `wrap` is positive, it is bent around the z
  /// axis at that radius. It is then moved along its normal by `lift`, and finally by `placement`.
  double wrap = 0, lift = 0;
  Transform placement = {};
  /// Lines inside the panel that edges can be sewn to. Each is a row of edges, which need not
  /// close.
  std::vector<PanelLoop> lines = {};

  /// Calls `visit(row, is_line)` for each loop, and then for each line.
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (const PanelLoop& loop : loops) visit(loop, false);
    for (const PanelLoop& line : lines) visit(line, true);
  }
  /// Returns the starting position in space of a point of the flat panel.
  Vec3 position(const Vec3& flat) const;
};

struct Seam {
  /// Edges or lines of one panel, which are sewn end to end. Several seams may have the same side.
  struct Side {
    int panel = 0;
    std::vector<std::string> edges;
  };
  /// Which end of the second side is sewn to the start of the first, in the direction of their
  /// loops.
  enum class Ends { nearest, same, opposite };

  std::string name, place;
  std::array<Side, 2> sides;
  Ends ends = Ends::nearest;
};

/// A change to a pattern's triangles, at a point of a panel.
struct TriangleEdit {
  enum class Kind { split, flip, remove, pin, drag, undo };

  Kind kind = Kind::split;
  int panel = 0;
  /// The point that is edited. A removal may instead give a polygon around the triangles' centres.
  std::vector<Vec3> at;
  /// Where a vertex is dragged.
  Vec3 to = {};
  std::string place = {};
};

/// Flat panels, and how they are sewn. Every rank has all of it.
struct SewingPattern {
  std::vector<Panel> panels;
  std::vector<Seam> seams;
  std::vector<TriangleEdit> edits;
  double edge_length = 0.02;
};

/// In the rest shape each panel lies this far above the last, so that a rest position names its
/// panel.
inline constexpr double panel_spacing = 0.1;

}  // namespace weft
