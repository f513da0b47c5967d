#pragma once

#include <map>
#include <tuple>

#include "framework/driver/simulation.hpp"

namespace weft {

/// The user's hand, which pinches some cloth and pulls it towards the pointer. It is a damped
/// spring whose force is at most a few times the cloth's weight. So unlike a vertex that is driven,
/// it cannot ask for a step that a strain limit or an obstacle makes impossible.
class Hand {
 public:
  /// Adds the hand's force to a scene. The hand must outlive every simulation of it.
  void join(Scene& scene) const;

  /// Collective. Takes hold of the cloth around a vertex.
  void grab(const Simulation& simulation, VertexId vertex);
  void move_to(const Vec3& point) { grip_.goal = point; }
  void let_go() { grip_.offsets.clear(); }
  bool holds() const { return !grip_.offsets.empty(); }

  /// A vertex by its object and its start, which last while the mesh adapts and its id does not.
  using Name = std::tuple<std::int32_t, double, double, double>;

  struct Grip {
    /// Where each vertex that is held lies from the hand.
    std::map<Name, Vec3> offsets;
    Vec3 goal;
    /// Of each vertex's spring, in N/m.
    double stiffness = 0;
  };

 private:
  Grip grip_;
};

}  // namespace weft
