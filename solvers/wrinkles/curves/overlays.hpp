#pragma once

#include "solvers/wrinkles/curves/tracer.hpp"
#include "solvers/wrinkles/guide_surface.hpp"

namespace weft {

/// Each curve as a narrow ribbon along its crest, with its `id`, `life` and `height`.
Overlay curve_overlay(std::span<const WrinkleCurve> curves, const GuideSurface& surface,
                      const Tracer& tracer);

/// The guide with its `compression`, and the `wrinkle_vector` that is as long and runs across it.
Overlay compression_overlay(const Charts& charts, const GuideSurface& surface,
                            const Tracer& tracer);

}  // namespace weft
