#pragma once

#include "framework/core/registry.hpp"
#include "framework/interfaces/skin.hpp"
#include "objects/bodies/rigs/bones.hpp"

namespace weft {

struct WeightOptions {
  std::string weights = "supplied";
};

/// What the skins that blend several joints have in common. Their options derive from
/// `WeightOptions`.
class WeightedSkin : public Skin {
 public:
  template <class Options>
  static void declare_weights(Schema<Options>& schema) {
    schema.add("weights", static_cast<std::string Options::*>(&Options::weights),
               {"supplied", "automatic"},
               "The rig's own if it has any, or by the inverse fourth power of the distance to the "
               "four nearest bones.");
  }

  Mesh bind(const Rig& rig) override {
    rig_ = &rig;
    weights_ = is_automatic_ ? automatic_weights(rig) : weights_of(rig);
    return rig.mesh;
  }

  bool is_pointwise() const override { return true; }

 protected:
  explicit WeightedSkin(const WeightOptions& options)
      : is_automatic_(options.weights == "automatic") {}

  const Rig& rig() const { return *rig_; }
  const Influences& influences(std::size_t vertex) const { return weights_[vertex]; }

 private:
  bool is_automatic_;
  const Rig* rig_ = nullptr;
  std::vector<Influences> weights_;
};

}  // namespace weft
