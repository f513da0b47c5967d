#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/contact/near_pairs.hpp"

namespace weft {

/// The part of a contact's slip that comes from the turning of free spheres and capsules. Their
/// vertices lie on their axes, and so do not show it. It is linear in their mass points.
class Rolling {
 public:
  /// For each side of a contact, its number among the free bodies if it is a round one, or else -1.
  using Sides = std::array<std::int16_t, 2>;

  explicit Rolling(const Model& model) : model_(model), inverse_frames_(model.free_bodies.size()) {}

  Sides sides_of(const Surface& surface, const ContactPair& pair) const {
    const auto number = [&](LocalIndex v) {
      const Object& object = surface.object_of(v);
      return static_cast<std::int16_t>(object.is_free() && object.radius > 0
                                           ? &model_.body_of(object) - model_.free_bodies.data()
                                           : -1);
    };
    return model_.free_bodies.empty() ? Sides{-1, -1}
                                      : Sides{number(pair.vertices[0]), number(pair.vertices[3])};
  }

  /// From now on, a normal stands for the point of a body that lies along it at the positions `x`.
  void renew(std::span<const Vec3> x) {
    for (std::size_t b = 0; b < inverse_frames_.size(); ++b) {
      const FreeBody& body = model_.free_bodies[b];
      inverse_frames_[b] = -model_.objects[body.object].radius * inverse(body.frame(x));
    }
  }

  /// Returns what that point of one body adds to a contact's weighted sum of `x`.
  Vec3 arm(int body, const Vec3& normal, std::span<const Vec3> x) const {
    return model_.free_bodies[body].frame(x) * (inverse_frames_[body] * normal);
  }

 private:
  const Model& model_;
  /// Each is multiplied by minus its body's radius.
  std::vector<Mat3> inverse_frames_;
};

}  // namespace weft
