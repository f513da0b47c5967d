#include "solvers/catenary/layers.hpp"

#include <algorithm>

#include "framework/core/smoothstep.hpp"
#include "framework/geometry/transform.hpp"

namespace weft {
namespace {

const Range any_rate = between(-1e6, 1e6);

MotionLayer read_layer(const Setting& table, Words keys, double magnitude, double frequency) {
  keys.insert(keys.end(),
              {"object", "direction", "magnitude", "frequency", "phase", "start", "stop", "fade"});
  table.allow(keys);
  MotionLayer layer;
  layer.place = table.place();
  if (const std::optional<Setting> object = table.find("object")) layer.object = object->text();
  layer.direction = table.get("direction", Vec3{1, 0, 0}).direction();
  layer.magnitude = read_keyed(table.get("magnitude", magnitude), any_rate);
  layer.frequency = read_keyed(table.get("frequency", frequency), any_rate);
  layer.phase = read_keyed(table.get("phase", 0.0), any_rate);
  layer.start = table.get("start", 0.0).number(at_least(0));
  if (const std::optional<Setting> stop = table.find("stop"))
    layer.stop = stop->number(at_least(layer.start));
  layer.fade = table.get("fade", 0.0).number(at_least(0));
  return layer;
}

}  // namespace

MotionLayer::Moment MotionLayer::at(double time) const {
  constexpr double turn = 2 * std::numbers::pi;
  const double inside = std::min(time - start, stop - time),
               s = inside < 0 ? 0 : (inside < fade ? inside / fade : 1);
  Moment now{smoothstep(s) * magnitude.at(time),
             radians(phase.at(time)),
             is_wave ? attenuation.at(time) : 1,
             {}};
  now.phase +=
      is_wave ? -turn * frequency.at(time) * speed.integral(time) : turn * frequency.integral(time);
  if (is_wave) now.wave_vector = turn * frequency.at(time) * direction;
  return now;
}

MotionLayer read_sway(const Setting& table) { return read_layer(table, {}, 0.1, 0.5); }

MotionLayer read_wave(const Setting& table) {
  MotionLayer layer = read_layer(table, {"speed", "attenuation"}, 0.03, 2);
  if (layer.direction.z != 0)
    table.at("direction").fail("a wave runs along the flat grid; make the third number 0");
  layer.is_wave = true;
  layer.speed = read_keyed(table.get("speed", 0.5), any_rate);
  layer.attenuation = read_keyed(table.get("attenuation", 1.0), between(0, 100));
  return layer;
}

}  // namespace weft
