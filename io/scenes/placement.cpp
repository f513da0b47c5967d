#include "io/scenes/placement.hpp"

#include <map>

#include "framework/core/error.hpp"

namespace weft {
namespace {

const Range any_angle = between(-1e9, 1e9);

Motion::Key read_key(const Setting& table) {
  Motion::Key key;
  key.translate = table.get("translate", Vec3{}).vector();
  if (const std::optional<Setting> rotate = table.find("rotate")) {
    rotate->allow({"axis", "degrees"});
    key.axis = rotate->at("axis").direction();
    key.angle = radians(rotate->at("degrees").number(any_angle));
  }
  return key;
}

std::vector<Motion::Key> read_keys(const Setting& list) {
  std::vector<Motion::Key> keys;
  for (const Setting& item : list.items()) {
    item.allow({"time", "translate", "rotate"});
    Motion::Key key = read_key(item);
    key.time = item.at("time").number(keys.empty() ? at_least(0) : above(keys.back().time));
    keys.push_back(key);
  }
  if (keys.empty()) list.fail("there are no keys; add one, or remove the motion");
  return keys;
}

}  // namespace

const std::map<std::string, double>& length_units() {
  static const std::map<std::string, double> metres{
      {"m", 1}, {"dm", 0.1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}};
  return metres;
}

double read_unit(const Setting& table) {
  return length_units().at(table.get("units", "m").word({"m", "dm", "cm", "mm", "in"}));
}

Mat3 read_axes(const Setting& table, const char* usual_up) {
  return read_unit(table) *
         (table.get("up", usual_up).word({"z", "y"}) == "y" ? from_y_up : Mat3::identity());
}

Transform read_placement(const Setting& table) {
  const Motion::Key key = read_key(table);
  return {rotation(key.axis, key.angle), key.translate};
}

Motion read_motion(const Setting& table) {
  Motion motion;
  const std::optional<Setting> given = table.find("motion");
  if (!given) return motion;
  given->allow({"velocity", "spin", "start", "stop", "keys"});
  if (const std::optional<Setting> keys = given->find("keys")) {
    if (given->value().items.size() > 1)
      keys->fail("keys describe the whole motion; remove them, or the rest");
    motion.keys = read_keys(*keys);
    return motion;
  }
  motion.velocity = given->get("velocity", Vec3{}).vector();
  motion.start = given->get("start", 0.0).number(at_least(0));
  if (const std::optional<Setting> stop = given->find("stop"))
    motion.stop = stop->number(at_least(motion.start));
  if (const std::optional<Setting> spin = given->find("spin")) {
    spin->allow({"axis", "center", "degrees_per_second"});
    motion.axis = spin->at("axis").direction();
    motion.centre = spin->get("center", Vec3{}).vector();
    motion.spin = radians(spin->at("degrees_per_second").number(any_angle));
  }
  return motion;
}

}  // namespace weft
