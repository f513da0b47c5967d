#pragma once

#include "collision/responses/friction.hpp"
#include "framework/core/schema.hpp"

namespace weft {

/// A response that acts by normal forces and by Coulomb friction. It keeps their history, and
/// reports them for the output.
class FrictionalResponse : public Response {
 public:
  static constexpr double usual_stick_speed = 1e-3;
  template <class Options>
  static void declare_friction(Schema<Options>& schema) {
    schema.add("stick_speed", &Options::stick_speed, above(0), "m/s",
               "A contact that sticks gives by this times the time step, and no further.");
  }

  void begin_step(const State& state, double dt) override { friction_->start_step(state, dt); }
  void end_step(State& state) override { friction_->store(state); }

  VertexField forces(const State& state) override { return friction_->forces(state); }
  bool add_obstacle_forces(const State& state, ObstacleForces& sums) override {
    friction_->add_obstacle_forces(state, sums);
    return true;
  }
  std::vector<double> pressing(const State& state) override { return friction_->pressing(state); }

 protected:
  /// Collective. Tells friction of a move, for a response that does not ask `NearPairs` about it.
  void expect(const Surface& surface, std::span<const Vec3> x, std::span<const Vec3> move) {
    std::array lists{VertexField(x.begin(), x.end()), VertexField(move.begin(), move.end())};
    for (VertexField& list : lists) surface.extend(list);
    friction_->expect(lists[0], lists[1]);
  }

  /// `attach` must make it.
  std::unique_ptr<Friction> friction_;
};

}  // namespace weft
