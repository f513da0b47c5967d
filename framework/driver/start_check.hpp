#pragma once

#include <optional>
#include <string>

#include "framework/contact/near_pairs.hpp"

namespace weft {

/// Why a start cannot be simulated.
struct BadStart {
  std::string message;
  /// The triangles at fault, or the first several thousand. On the first rank only.
  Mesh evidence;
};

/// Collective. Looks, exactly, for triangles that cross, and for surfaces within their offset.
std::optional<BadStart> check_start(const Model& model, std::span<const Vec3> x, Detector& detector,
                                    NearPairs& pairs);

}  // namespace weft
