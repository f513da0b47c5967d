#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "framework/geometry/box.hpp"
#include "io/series/series.hpp"

namespace weft {

struct ViewOptions {
  int width = 0, height = 0;
  double azimuth = 0, elevation = 0;
  /// What the camera takes in.
  Box extent;
  /// Above 1, the cloth is coloured by its stretch up to this; otherwise by object.
  double top_stretch = 0;
};

/// Draws frames with VTK, off screen.
class View {
 public:
  explicit View(const ViewOptions& options);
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
