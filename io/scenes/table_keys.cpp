#include "io/scenes/table_keys.hpp"

#include <algorithm>

#include "framework/model/scene.hpp"

namespace weft {

const std::vector<Parameter>& world_keys() {
  static const std::vector<Parameter> keys{
      {"gravity", "m/s^2", "", "The acceleration of a free fall.", to_value(Scene().gravity)},
      {"drag", "1/s", "", "The rate at which velocity decays.", to_value(Scene().drag)},
      {"wind", "m/s", "", "Giving this or either key below turns on the drag of the air.",
       to_value(Air().wind)},
      {"air_density", "kg/m^3", "", "The mass of the air.", to_value(Air().density)},
      {"drag_coefficient", "", "", "That of a flat plate which faces the wind.",
       to_value(Air().drag_coefficient)}};
  return keys;
}

const std::vector<Parameter>& fabric_keys() {
  static const std::vector<Parameter> keys{
      {"preset", "", "a name or a file", "Supplies the keys that are not given.", {}},
      {"source", "", "text", "A note of your own.", {}},
      {"gsm", "g/m^2", "", "The weight.", {}},
      {"area_density", "kg/m^2", "", "The weight, in place of gsm.", {}},
      {"density", "kg/m^3", "", "The weight, in place of gsm.", {}},
      {"thickness", "m", "", "Counts in the mass, the stiffness and contact.", {}},
      {"young", "Pa", "", "Young's modulus along the warp.", {}},
      {"young_weft", "Pa", "", "Young's modulus along the weft.", {}},
      {"shear", "Pa", "", "The shear modulus between the warp and the weft.", {}},
      {"poisson", "", "", "Poisson's ratio, under tension along the warp.", {}},
      {"bending_length", "m", "", "Peirce's bending length along the warp.", {}},
      {"bending_length_weft", "m", "", "Peirce's bending length along the weft.", {}},
      {"bending_young", "Pa", "", "The modulus in bending, in place of bending_length.", {}},
      {"bending_young_weft", "Pa", "", "The same, in place of bending_length_weft.", {}},
      {"bending_shear", "Pa", "", "The modulus in twisting.", {}},
      {"strain_limit", "", "", "The largest stretch, such as 1.06, or 0 for no limit.", {}},
      {"damping", "s", "", "Viscosity over stiffness.", {}},
      {"yield_curvature", "1/m", "", "Bending past this leaves a crease, or never if it is 0.", {}},
      {"compression", "Pa", "", "Scales the pressure with which layers resist being squeezed.", {}},
      {"bending_friction", "N", "", "The moment per length with which fibres hold a bend.", {}},
      {"bending_friction_weft", "N", "", "The same along the weft.", {}},
      {"friction_curvature",
       "1/m",
       "",
       "The change of curvature over which that moment builds up.",
       {}},
      {"tension", "", "a file or a table", "Measured curves of tension.", {}},
      {"kawabata", "", "a table", "Values from the Kawabata system.", {}},
      {"fast", "", "a table", "Values from the FAST system.", {}}};
  return keys;
}

Words names_of(const std::vector<Parameter>& keys) {
  Words names(keys.size());
  std::ranges::transform(keys, names.begin(), &Parameter::name);
  return names;
}

}  // namespace weft
