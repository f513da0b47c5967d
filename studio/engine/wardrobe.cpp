#include "studio/engine/wardrobe.hpp"

#include <algorithm>

#include "objects/cloth/worn.hpp"
#include "studio/engine/differences.hpp"

namespace weft {

const ClothSpec* Wardrobe::garment_for(const ClothSpec& cloth) const {
  if (!kept_) return nullptr;
  const std::vector<ClothSpec>& cloths = kept_->second.cloths;
  const auto found = std::ranges::find(cloths, cloth.name, &ClothSpec::name);
  return found != cloths.end() && found->panels.size() == cloth.panels.size() ? &*found : nullptr;
}

std::optional<Scene> Wardrobe::dress(Scene scene) const {
  if (!kept_ || !sews_alike(kept_->first, scene)) return std::nullopt;
  for (ClothSpec& cloth : scene.cloths) {
    const ClothSpec* const garment = garment_for(cloth);
    if (cloth.panels.empty() || garment == nullptr) continue;
    cloth.shape = garment->shape;
    cloth.pattern = nullptr;
  }
  return scene;
}

bool Wardrobe::drape(Scene& scene) const {
  if (std::ranges::any_of(scene.cloths, [&](const ClothSpec& cloth) {
        return cloth.pattern && garment_for(cloth) == nullptr;
      }))
    return false;
  for (ClothSpec& cloth : scene.cloths) {
    if (!cloth.pattern) continue;
    const ClothSpec& garment = *garment_for(cloth);
    // A garment is stored before its placement, and a drape after it.
    cloth.drape = [source = std::get<SharedMeshSource>(garment.shape),
                   placement = garment.copies.front()](const Comm& comm) {
      MeshShare share = source(comm);
      for (Vertex& vertex : share.vertices) vertex.rest = placement(vertex.rest);
      return share;
    };
    cloth.shape = pattern_source(cloth.pattern, cloth.drape);
  }
  return true;
}

}  // namespace weft
