#include "framework/model/scene.hpp"

namespace weft {

void fit_contact_distance(Scene& scene) {
  if (!scene.collision.by_thickness) return;
  double thickest = 0;
  for (const ClothSpec& cloth : scene.cloths) {
    thickest = std::max(thickest, cloth.fabric.thickness);
    for (const PanelSpec& panel : cloth.panels)
      thickest = std::max(thickest, panel.fabric ? panel.fabric->thickness : 0);
  }
  // A guide of hair stands for a loose wisp, which has no thickness to go by.
  const double of_hair = scene.hairs.empty() ? 0 : CollisionSpec{}.distance;
  scene.collision.distance = std::max(scene.collision.distance_for(thickest), of_hair);
}

}  // namespace weft
