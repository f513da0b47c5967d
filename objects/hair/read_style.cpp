#include "objects/hair/read_style.hpp"

#include <fmt/format.h>

#include "io/scenes/named_file.hpp"
#include "io/scenes/read_selection.hpp"

namespace weft {
namespace {

constexpr double most_guides = 1e5, most_segments = 1000;
constexpr int most_partings = 30;
const Range any_length = between(1e-5, 1e3);

/// A table's keys take the place of those of its `file`.
void merge_file(const Setting& setting, const std::filesystem::path& folder) {
  Value& table = setting.value();
  if (table.kind != Value::Kind::table) {
    setting.text();
    table.set("file", Value(table));
    table.kind = Value::Kind::table;
  }
  const std::optional<Setting> name = setting.find("file");
  if (!name) return;
  const Value file = read_named_file(*name, folder);
  table.remove("file");
  for (const Value& item : file.items) {
    if (table.find(item.key) == nullptr) table.items.push_back(item);
  }
}

void read_stretch(const Setting& table, StyleStep& step) {
  step.from = table.get("from", 0.0).number(at_least(0));
  if (const std::optional<Setting> to = table.find("to")) step.to = to->number(above(step.from));
}

void read_plane(const Setting& table, StyleStep& step) {
  step.point = table.get("point", Vec3{}).vector();
  step.direction = table.at("normal").direction();
}

StyleStep read_step(const Setting& table) {
  const Words kinds{"grow", "cut", "comb", "curl", "part"};
  table.allow({"grow", "cut", "comb", "curl", "part", "box", "ball"});
  const std::string kind = table.one_of(kinds);
  StyleStep step;
  step.kind = static_cast<StyleStep::Kind>(std::ranges::find(kinds, kind) - kinds.begin());
  step.region = find_selection(table, {});
  const Setting what = table.at(kind);
  if (kind == "grow" || (kind == "cut" && what.value().kind != Value::Kind::table)) {
    step.length = what.number(any_length);
  } else if (kind == "cut") {
    what.allow({"point", "normal"});
    read_plane(what, step);
  } else if (kind == "curl") {
    what.allow({"radius", "pitch", "from", "to"});
    step.radius = what.at("radius").number(any_length);
    step.pitch = what.at("pitch").number(between(-1e3, 1e3));
    if (std::abs(step.pitch) < any_length.low)
      what.at("pitch").fail("give the length of a turn, which is negative for a left-handed curl");
    read_stretch(what, step);
  } else {
    what.allow(kind == "comb" ? Words{"direction", "radius", "from", "to"}
                              : Words{"point", "normal", "radius", "from", "to"});
    if (kind == "comb") step.direction = what.at("direction").direction();
    if (kind == "part") read_plane(what, step);
    step.radius = what.get("radius", 0.02).number(any_length);
    read_stretch(what, step);
  }
  return step;
}

std::vector<Vec3> read_curve(const Setting& list) {
  std::vector<Vec3> curve;
  for (const Setting& point : list.items()) {
    if (!curve.empty() && !any_length.holds(norm(point.vector() - curve.back())))
      point.fail(fmt::format("this must be from {:g} to {:g} m from the point before; move it",
                             any_length.low, any_length.high));
    curve.push_back(point.vector());
  }
  if (curve.size() < 2) list.fail("give two points or more, from the root on");
  return curve;
}

}  // namespace

Style read_style(const Setting& setting, const std::filesystem::path& folder) {
  merge_file(setting, folder);
  setting.allow({"file", "guides", "curves", "segments", "seed", "clearance", "patch", "step"});
  Style style;
  style.segments =
      static_cast<int>(setting.get("segments", style.segments).integer(between(2, most_segments)));
  style.seed = setting.get("seed", 0).integer(between(0, 1e9));
  style.clearance = setting.get("clearance", 0.0).number(between(0, 10));
  if (setting.one_of({"guides", "curves"}) == "curves") {
    if (const std::optional<Setting> patch = setting.find("patch"))
      patch->fail("the curves say where the guides are; remove this, or them");
    for (const Setting& curve : setting.at("curves").items())
      style.curves.push_back(read_curve(curve));
    if (style.curves.empty()) setting.at("curves").fail("this list is empty; add a list of points");
  } else {
    style.guides = static_cast<int>(setting.at("guides").integer(between(1, most_guides)));
    for (const Setting& patch : setting.tables("patch")) {
      patch.allow({"box", "ball", "density"});
      const Setting density = patch.get("density", 1.0);
      style.patches.push_back({find_selection(patch, {}),
                               density.number() == 0 ? 0 : density.number(between(0.01, 100))});
    }
    if (style.patches.empty()) style.patches.emplace_back();
  }
  for (int partings = 0; const Setting& step : setting.tables("step")) {
    if (style.steps.emplace_back(read_step(step)).kind == StyleStep::Kind::part &&
        ++partings > most_partings)
      step.fail(fmt::format("a style has at most {} partings; remove some", most_partings));
  }
  return style;
}

}  // namespace weft
