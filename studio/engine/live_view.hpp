#pragma once

#include <map>
#include <string>

#include "framework/model/state.hpp"
#include "studio/wire/shape.hpp"

namespace weft {

/// Turns the states of a running simulation into messages for the page. Every function is
/// collective, and only the first rank gets a whole message. It is the one place where the cloth
/// comes together, as floats, on its way to the browser.
class LiveView {
 public:
  /// Refuses a model that is too large to watch. `key` names the shape in the frames.
  LiveView(const Model& model, const State& state, std::string key);

  /// `scene` gives the looks. It has the model's cloths under their names, and may be newer.
  Message shape(const Model& model, const Scene& scene) const;
  /// `field` is "stretch", "ease", "velocity", or anything else for none.
  Message frame(const Model& model, const State& state, const std::string& field) const;

 private:
  std::string key_;
  /// The meshes that stand for the obstacles, before placement, by object.
  std::map<std::int32_t, Mesh> obstacles_;
};

}  // namespace weft
