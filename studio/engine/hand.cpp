#include "studio/engine/hand.hpp"

#include <algorithm>

#include "framework/parallel/exchange.hpp"
#include "session/read_state.hpp"
#include "solvers/effects/tethers.hpp"

namespace weft {
namespace {

// In metres: the radius of a pinch, how far the spring gives under the cloth's weight, and the most
// that it is stretched at the start of a step.
constexpr double pinch = 0.015, sag = 0.02, most_stretch = 0.08;
// The spring is damped, so that it pulls no faster than this, in m/s. The simulation mostly runs
// slower than the clock, so following the pointer's own speed would whip the cloth.
constexpr double top_speed = 1;

Hand::Name name_of(const Vertex& vertex) {
  return {vertex.object, vertex.rest.x, vertex.rest.y, vertex.rest.z};
}

class Pull final : public Tethers {
 public:
  Pull(const Model& model, const Hand::Grip& grip) : Tethers(model, ""), grip_(grip) {}

  void begin_step(const StepStart& start) override {
    elements_.clear();
    const double damping = 1 + most_stretch / (top_speed * (start.end_time - start.state.time));
    for (LocalIndex v = 0; v < model_.owned_vertex_count() && !grip_.offsets.empty(); ++v) {
      const auto held = grip_.offsets.find(name_of(model_.mesh.vertices[v]));
      if (held == grip_.offsets.end() || model_.is_driven(v)) continue;
      const Vec3 &x = start.state.x[v], way = grip_.goal + held->second - x;
      add({{v},
           damping * grip_.stiffness,
           x + most_stretch / std::max(most_stretch, norm(way)) / damping * way});
    }
  }

 private:
  const Hand::Grip& grip_;
};

class PullEffect final : public Effect {
 public:
  explicit PullEffect(const Hand::Grip& grip) : grip_(grip) {}

  /// One energy serves all the cloths.
  std::unique_ptr<Energy> energy(const Model& model, int cloth) const override {
    return cloth == 0 ? std::make_unique<Pull>(model, grip_) : nullptr;
  }

 private:
  const Hand::Grip& grip_;
};

}  // namespace

void Hand::join(Scene& scene) const {
  scene.effects.emplace_back([this] { return std::make_unique<PullEffect>(grip_); });
}

void Hand::grab(const Simulation& simulation, VertexId vertex) {
  const Model& model = simulation.model();
  const VertexField& x = simulation.state().x;
  const Vec3 centre = gather(model, std::array{vertex}, [&](LocalIndex v) { return x[v]; })[0];
  const Object& object = *std::ranges::find_if(model.objects, [&](const Object& each) {
    return vertex < each.first_vertex + each.vertex_count;
  });
  struct Held {
    Vertex vertex;
    Vec3 offset;
  };
  std::vector<Held> held;
  double mass = 0;
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    if (&model.object_of(v) != &object) continue;
    mass += model.mass[v];
    if (norm(x[v] - centre) <= pinch && model.mass[v] > 0)
      held.push_back({model.mesh.vertices[v], x[v] - centre});
  }
  grip_ = {{}, centre, Fabric::standard_gravity * model.comm.sum(mass) / sag};
  for (const auto& [each, offset] : all_gather(model.comm, std::move(held)))
    grip_.offsets[name_of(each)] = offset;
  if (holds()) grip_.stiffness /= static_cast<double>(grip_.offsets.size());
}

}  // namespace weft
