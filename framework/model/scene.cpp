#include "framework/model/scene.hpp"

namespace weft {

std::vector<int> Scene::others_of(const std::string& kind) const {
  std::vector<int> places;
  for (int spec = 0; spec < std::ssize(others); ++spec) {
    if (others[spec].kind == kind) places.push_back(spec);
  }
  return places;
}

bool is_adaptive(const Scene& scene) {
  return std::ranges::any_of(scene.cloths,
                             [](const ClothSpec& cloth) { return cloth.adapt != nullptr; });
}

void fit_contact_distance(Scene& scene) {
  if (!scene.collision.by_thickness) return;
  double thickest = 0;
  for (const ClothSpec& cloth : scene.cloths) {
    thickest = std::max(thickest, cloth.fabric.thickness);
    for (const PanelSpec& panel : cloth.panels)
      thickest = std::max(thickest, panel.fabric ? panel.fabric->thickness : 0);
    for (const RegionSpec& region : cloth.regions)
      thickest = std::max(thickest, region.fabric ? region.fabric->thickness : 0);
  }
  scene.collision.distance = scene.collision.distance_for(thickest);
  for (const OtherSpec& other : scene.others)
    scene.collision.distance = std::max(scene.collision.distance, other.contact_distance);
}

}  // namespace weft
