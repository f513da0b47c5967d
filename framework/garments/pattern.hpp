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
  /// A cut leaves pieces of one name. This rises from each to the next.
  double order = 0;

  double length() const;
  /// At a distance along it.
  Vec3 at(double distance) const;
};

/// Each edge begins where the last one ends.
using PanelLoop = std::vector<PanelEdge>;

struct Panel {
  std::string name, place;
  /// The outline, and then the holes. Each may run either way round.
  std::vector<PanelLoop> loops;
  /// Radians from its x axis towards its y axis, to the warp.
  double grain = 0;
  /// It stands in the xz plane and faces -y; or if this is above 0, it is bent round the z axis at
  /// this radius. Then it is moved along its normal by `lift`, and placed.
  double wrap = 0, lift = 0;
  Transform placement = {};

  /// Where a point of it starts.
  Vec3 position(const Vec3& flat) const;
};

struct Seam {
  /// Edges of one panel, which are sewn end to end.
  struct Side {
    int panel = 0;
    std::vector<std::string> edges;
  };
  /// Which end of the second side the start of the first joins, as their loops run.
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
  /// One point; or to remove triangles, also a polygon around their centres.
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
