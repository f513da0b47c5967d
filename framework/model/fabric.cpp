#include "framework/model/fabric.hpp"

namespace weft {

const std::vector<FabricPreset>& fabric_presets() {
  static const std::vector<FabricPreset> presets{
      {"cotton",
       "Measured by Penava, Simic-Penava and Knezic (2014).",
       {472.6, 0.318e-3, 0.821e6, 0.243, 0.821e6}},
  };
  return presets;
}

}  // namespace weft
