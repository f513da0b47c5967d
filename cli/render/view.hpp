#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "cli/render/colour_maps.hpp"
#include "framework/geometry/box.hpp"
#include "io/series/series.hpp"

namespace weft {

struct ViewOptions {
  int width = 0, height = 0;
  double azimuth = 0, elevation = 0;
  double zoom = 1;
  /// The camera goes along with the cloth.
  bool follows = false;
  bool shows_edges = false;
  /// Colours the cloth in place of its looks, up to `top`.
  const ColourMap* map = nullptr;
  double top = 0;
  /// What the camera takes in, from `origin_in` each frame.
  Box extent = {};
  /// What it looks at, in place of the middle of that.
  std::optional<Vec3> centre = {};

  Vec3 origin_in(const SeriesFrame& frame) const {
    Vec3 sum;
    for (const Vec3& point : frame.cloth.points) sum += Vec3{point.x, point.y, 0};
    return follows && sum != Vec3{} ? sum / static_cast<double>(frame.cloth.points.size()) : Vec3{};
  }
};

/// Draws frames with VTK, off screen.
class View {
 public:
  explicit View(const ViewOptions& given);
  ~View();
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  /// Red, green and blue bytes, from the bottom row up.
  std::vector<unsigned char> draw(const SeriesFrame& frame);
  /// The last frame drawn.
  std::string png() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace weft
