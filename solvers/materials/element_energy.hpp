#pragma once

#include <vector>

#include "framework/algebra/stencil.hpp"
#include "framework/interfaces/energy.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// An energy that is a sum over elements, each with a `Stencil` named `stencil`.
template <class Element>
class ElementEnergy : public Energy {
 public:
  void declare(HessianPattern& pattern) final {
    for (const Element& element : elements_) pattern.blocks.add(element.stencil.vertices);
  }
  void locate(const Linearization& room) final {
    elements_.shrink_to_fit();
    for (Element& element : elements_) element.stencil.locate(room.elastic);
  }

 protected:
  explicit ElementEnergy(const Model& model) : owned_count_(model.owned_count()) {}

  /// The owner of its first vertex counts an element's energy.
  bool counts(const Element& element) const { return element.stencil.vertices[0] < owned_count_; }

  std::vector<Element> elements_;

 private:
  LocalIndex owned_count_;
};

/// Whether a triangle has the material of one of the scene's cloths.
inline bool is_of_cloth(const Model& model, const Triangle& triangle, int cloth) {
  return model.material_of(triangle) == cloth;
}

/// A plugin whose energy is made from the model and the cloth's number alone.
template <class Interface, class EnergyType>
class SimpleMaterial : public Interface {
 public:
  std::unique_ptr<Energy> energy(const Model& model, int cloth) const final {
    if constexpr (requires { EnergyType::applies(model.scene, cloth); }) {
      if (!EnergyType::applies(model.scene, cloth)) return nullptr;
    }
    return std::make_unique<EnergyType>(model, cloth);
  }
};

}  // namespace weft
