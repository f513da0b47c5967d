#pragma once

#include "framework/garments/outline.hpp"

namespace weft {

/// Takes a polygon out of a panel. It lies inside, and leaves a hole; or it crosses the outline
/// twice, and leaves a notch. The new edges get a name. With `reseam` they are halved into two
/// lips, which a seam of that name joins. Throws `InputError`, naming `place`.
void cut_out(SewingPattern& pattern, int panel, Polygon polygon, const std::string& name,
             bool reseam, const std::string& place);

/// The polygon for a dart into the outline, at a share of the way along an edge that no cut has
/// shortened.
Polygon dart_polygon(const Panel& panel, const PanelEdge& edge, double share, double width,
                     double length);

}  // namespace weft
