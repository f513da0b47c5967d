#pragma once

#include <array>
#include <optional>
#include <string>

#include "framework/core/vec.hpp"

namespace weft {

/// How a surface is drawn.
struct Look {
  /// Red, green and blue from 0 to 1, as on a screen. A texture is multiplied by it.
  std::optional<Vec3> colour;
  double roughness = 0.9, opacity = 1;
  /// PNG or JPEG files of colours and of normals, or empty.
  std::string texture, normals;
  /// Of one tile, in texture coordinates; its turn in radians; and its shift in tiles.
  double size = 1, angle = 0;
  Vec2 offset;

  Vec2 in_tiles(const Vec2& uv) const {
    const double c = std::cos(angle) / size, s = std::sin(angle) / size;
    return {c * uv.x + s * uv.y - offset.x, c * uv.y - s * uv.x - offset.y};
  }
};

/// For an object without a colour of its own.
inline Vec3 usual_colour(std::size_t object) {
  constexpr std::array<Vec3, 6> palette{{{0.20, 0.47, 0.75},
                                         {0.93, 0.60, 0.16},
                                         {0.25, 0.66, 0.52},
                                         {0.84, 0.33, 0.30},
                                         {0.58, 0.45, 0.76},
                                         {0.90, 0.80, 0.35}}};
  return palette[object % palette.size()];
}
inline constexpr Vec3 usual_obstacle_colour{0.82, 0.82, 0.82};

}  // namespace weft
