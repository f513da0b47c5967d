#pragma once

#include <optional>
#include <utility>

#include "framework/driver/simulation.hpp"

namespace weft {

/// Keeps a scene's garments once they are sewn and fitted, so that a reset or a new colour does not
/// sew them again.
class Wardrobe {
 public:
  /// `fitted` is `open` with garments in place of its patterns.
  void keep(Scene open, Scene fitted) { kept_.emplace(std::move(open), std::move(fitted)); }
  void clear() { kept_.reset(); }

  /// Returns a scene with the garments in place of its patterns, if they are the ones for it.
  std::optional<Scene> dress(Scene scene) const;

  /// Has each pattern start on the garment of its name, as after a cut. It returns false, and
  /// changes nothing, unless all have one with the same panels.
  bool drape(Scene& scene) const;

 private:
  /// Returns the garment that was sewn from a cloth of this name, or null.
  const ClothSpec* garment_for(const ClothSpec& cloth) const;

  std::optional<std::pair<Scene, Scene>> kept_;
};

}  // namespace weft
