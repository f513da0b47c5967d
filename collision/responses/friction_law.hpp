#pragma once

#include <cmath>
#include <vector>

#include "framework/contact/near_pairs.hpp"

namespace weft {

/// What friction needs to know of the two objects of a contact, over one step.
class FrictionLaw {
 public:
  FrictionLaw(const Model& model, double time, double dt) : turns_(model.objects.size()) {
    for (std::size_t k = 0; k < turns_.size(); ++k) {
      const Object& object = model.objects[k];
      if (!object.is_obstacle() || object.radius == 0) continue;
      const Motion& motion = model.scene.obstacles[object.spec].motion;
      turns_[k] = object.radius * (motion.at(model.clock(time + dt)).linear *
                                       transpose(motion.at(model.clock(time)).linear) -
                                   Mat3::identity());
    }
  }

  struct Grip {
    double coefficient;
    /// How far the turning surface of a round object would carry the pair, which its vertices do
    /// not show.
    Vec3 carried;
  };

  Grip of(const Surface& surface, const Contact& contact) const {
    const int first = surface[contact.pair.vertices[0]].vertex.object,
              second = surface[contact.pair.vertices[3]].vertex.object;
    // Each side has the coefficient of its nearest vertex.
    const auto& weights = contact.closest.weights;
    const auto coefficient = [&](auto nearest) {
      return surface[contact.pair.vertices[nearest - weights.begin()]].friction;
    };
    return {std::sqrt(coefficient(std::ranges::max_element(weights)) *
                      coefficient(std::ranges::min_element(weights))),
            (turns_[first] + turns_[second]) * contact.normal()};
  }

 private:
  std::vector<Mat3> turns_;
};

}  // namespace weft
