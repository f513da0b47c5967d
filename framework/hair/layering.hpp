#pragma once

#include "framework/hair/styling.hpp"

namespace weft {

/// In metres, between centre lines and surfaces.
struct HairGaps {
  double to_hair, to_body;
  /// To the parts of the body that are well away from all roots.
  double to_clothed;
};

/// Where guides start: as near to their rest shapes as they can be without touching each other or
/// the body. They are laid one over another, and keep their first segments and all their lengths.
std::vector<std::vector<Vec3>> lay_guides(std::span<const GuideCurve> guides, const Mesh& body,
                                          const HairGaps& gaps);

}  // namespace weft
