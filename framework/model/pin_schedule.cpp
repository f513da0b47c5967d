#include "framework/model/pin_schedule.hpp"

#include <algorithm>

#include "framework/model/selected.hpp"

namespace weft {
namespace {

template <class Spec>
bool has_change(const Scene& scene, std::vector<Spec> ClothSpec::* list, double before,
                double now) {
  return std::ranges::any_of(scene.cloths, [&](const ClothSpec& cloth) {
    return std::ranges::any_of(cloth.*list, [&](const Spec& each) {
      return each.period.covers(before) != each.period.covers(now);
    });
  });
}

}  // namespace

bool has_scheduled_pins(const Model& model, const Object& object) {
  return object.is_cloth() && object.first_pin >= 0 &&
         std::ranges::any_of(object.spec_in(model.scene).pins, [](const PinSpec& pin) {
           return pin.stiffness > 0 || !pin.period.is_always();
         });
}

std::vector<std::int32_t> scheduled_pins(const Model& model, double time) {
  std::vector<std::int32_t> pins(model.first_obstacle_vertex(), -1);
  for (int last = -1; const Object& object : model.objects) {
    if (!has_scheduled_pins(model, object) || std::exchange(last, object.spec) == object.spec)
      continue;
    for (int number = object.first_pin; const PinSpec& pin : object.spec_in(model.scene).pins) {
      if (pin.period.covers(time)) {
        const Selected selected(model, object.spec, pin.selection);
        for (LocalIndex v = 0; v < std::ssize(pins); ++v) pins[v] = selected(v) ? number : pins[v];
      }
      ++number;
    }
  }
  return pins;
}

bool follow_pin_schedule(Model& model, double time, std::span<const double> released) {
  model.pin_time = time;
  const std::vector<std::int32_t> pins = scheduled_pins(model, time);
  bool is_changed = false;
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    const Object& object = model.object_of(v);
    Vertex& vertex = model.mesh.vertices[v];
    if (!has_scheduled_pins(model, object) || vertex.motion == model.still_motion() ||
        (!released.empty() && released[v] != 0))
      continue;
    const bool is_rigid =
        pins[v] >= 0 && object.spec_in(model.scene).pins[pins[v] - object.first_pin].stiffness == 0;
    const std::int32_t motion = is_rigid ? pins[v] : -1;
    is_changed |= std::exchange(vertex.motion, motion) != motion;
  }
  return model.comm.any(is_changed);
}

bool has_pin_change(const Scene& scene, double before, double now) {
  return has_change<PinSpec>(scene, &ClothSpec::pins, before, now);
}

bool has_load_change(const Scene& scene, double before, double now) {
  return has_change(scene, &ClothSpec::loads, before, now);
}

}  // namespace weft
