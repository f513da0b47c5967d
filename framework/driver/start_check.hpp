#pragma once

#include <optional>
#include <string>

#include "framework/contact/near_pairs.hpp"

namespace weft {

/// Why a start cannot be simulated.
struct BadStart {
  std::string message;
  /// The triangles at fault, or the first several hundred. On the first rank only.
  Mesh evidence;
};

/// How far untangling has moved the cloth, in metres.
struct Repair {
  std::int64_t vertices = 0;
  /// The second is over the vertices that moved.
  double furthest = 0, mean = 0;

  /// A sentence.
  std::string text() const;
};

/// Collective. From how far each owned vertex has moved.
Repair measure_repair(const Model& model, std::span<const Vec3> shifts);

/// Collective. Looks, exactly, for triangles that cross, and for surfaces within their offset.
/// Each rank stops at the first few hundred faults, so a bad start costs little time and memory.
std::optional<BadStart> check_start(const Model& model, std::span<const Vec3> x, Detector& detector,
                                    NearPairs& pairs);

/// Collective. Whether so many layers coincide that an untangler could not part them, and might
/// fill the memory with their crossings or contacts.
bool is_beyond_repair(const Model& model, std::span<const Vec3> x, Detector& detector,
                      NearPairs& pairs);

}  // namespace weft
