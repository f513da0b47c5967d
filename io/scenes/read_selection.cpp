#include "io/scenes/read_selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/scenes/placement.hpp"

namespace weft {

std::vector<Setting> group_names(const Setting& table) {
  return table.find("group") ? table.at("group").one_or_many() : std::vector<Setting>();
}

Words collect_groups(const Setting& cloth) {
  Words groups;
  const auto add = [&](const Setting& name) {
    if (std::ranges::count(groups, lower_case(name.text())) == 0)
      groups.push_back(lower_case(name.text()));
    if (groups.size() > 32)
      name.fail("a cloth can use 32 groups; merge some in the mesh, or select by place");
  };
  if (const std::optional<Setting> known = cloth.find("groups"))
    std::ranges::for_each(known->items(), add);
  for (const char* key : {"pin", "load", "region"}) {
    for (const Setting& table : cloth.tables(key)) {
      std::ranges::for_each(group_names(table), add);
    }
  }
  if (!groups.empty()) cloth.value().set("groups", to_value(groups));
  return groups;
}

Period read_period(const Setting& table) {
  Period period;
  if (const std::optional<Setting> from = table.find("from"))
    period.from = from->number(at_least(0));
  if (const std::optional<Setting> until = table.find("until"))
    period.until = until->number(above(period.from));
  return period;
}

Selection read_selection(const Setting& table, const Words& groups) {
  const std::string kind = table.one_of(region_keys);
  const Setting region = table.at(kind);
  if (kind == "group") {
    Group group;
    for (const Setting& name : group_names(table))
      group.bits |= 1U << (std::ranges::find(groups, lower_case(name.text())) - groups.begin());
    return {group, table.place()};
  }
  if (kind == "ball") {
    region.allow({"center", "radius"});
    return {Ball{region.get("center", Vec3{}).vector(), region.at("radius").number(at_least(0))},
            table.place()};
  }
  if (kind == "box") {
    region.allow({"min", "max"});
    const Box box{region.at("min").vector(), region.at("max").vector()};
    if (min(box.low, box.high) != box.low)
      region.fail("min is above max on some axis; swap them there");
    return {box, table.place()};
  }
  std::vector<VertexId> numbers;
  for (const Setting& number : region.items()) numbers.push_back(number.integer(at_least(0)));
  std::ranges::sort(numbers);
  return {numbers, table.place()};
}

int find_obstacle(const Setting& name, const Scene& scene) {
  Words names;
  for (const ObstacleSpec& obstacle : scene.obstacles) names.push_back(obstacle.name);
  const auto found = std::ranges::find(names, name.text());
  if (found == names.end())
    name.fail(fmt::format("there is no obstacle '{}'; {}", printable(name.text()),
                          names.empty() ? "add one" : suggestion(name.text(), names)));
  return static_cast<int>(found - names.begin());
}

PinSpec read_pin(const Setting& table, const Scene& scene, const std::optional<Words>& groups) {
  Words keys{"box", "ball", "vertices", "motion", "follow"};
  if (groups) keys.insert(keys.end(), {"group", "from", "until", "stiffness"});
  table.allow(keys);
  const std::optional<Setting> follow = table.find("follow");
  if (follow) table.one_of({"motion", "follow"});
  PinSpec pin{read_selection(table, groups.value_or(Words{})), read_motion(table),
              follow ? find_obstacle(*follow, scene) : -1, read_period(table)};
  if (const std::optional<Setting> stiffness = table.find("stiffness"))
    pin.stiffness = stiffness->number(above(0, 1e12));
  if (follow && scene.obstacles[pin.follow].mass > 0)
    follow->fail(
        "a pin cannot follow a free body; give that obstacle a motion in place of its mass");
  return pin;
}

Selection find_selection(const Setting& table, const Words& groups) {
  const bool everywhere = std::ranges::none_of(
      region_keys, [&](const std::string& key) { return table.find(key).has_value(); });
  return everywhere ? Selection{{}, table.place()} : read_selection(table, groups);
}

}  // namespace weft
