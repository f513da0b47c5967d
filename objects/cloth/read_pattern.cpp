#include "objects/cloth/read_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/text.hpp"
#include "framework/garments/cut.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/read_fabric.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/read_look.hpp"
#include "objects/cloth/garment_code.hpp"

namespace weft {
namespace {

constexpr std::size_t most_panels = 1000, most_edges = 2000;
constexpr double furthest = 1000;

template <class Named>
Words names_of(const std::vector<Named>& items) {
  Words names(items.size());
  std::ranges::transform(items, names.begin(),
                         [](const Named& item) { return lower_case(item.name); });
  return names;
}

/// The place of a name in a list.
int look_up(const Setting& setting, const char* what, const std::string& name, const Words& known) {
  const auto found = std::ranges::find(known, lower_case(name));
  if (found == known.end())
    setting.fail(fmt::format("there is no {} '{}'; {}", what, printable(name),
                             suggestion(lower_case(name), known)));
  return static_cast<int>(found - known.begin());
}

class PatternReader {
 public:
  PatternReader(const Setting& root, std::filesystem::path folder) : folder_(std::move(folder)) {
    root.allow({"units", "panel", "seam", "cut", "edit"});
    unit_ = read_unit(root);
    tables_ = root.tables("panel");
    if (tables_.empty() || tables_.size() > most_panels)
      root.fail(fmt::format("give from 1 to {} [[panel]] tables", most_panels));
    for (const Setting& table : tables_) add_panel(table);
    for (const Setting& table : root.tables("cut")) add_cut(table);
    for (const Setting& table : root.tables("seam")) add_seam(table);
    for (const Setting& table : root.tables("edit")) add_edit(table);
  }

  SewingPattern pattern;

 private:
  double length(const Setting& setting, double least = -furthest) const {
    return unit_ * setting.number(between(least / unit_, furthest / unit_));
  }

  Vec3 point(const Setting& setting) const {
    return {length(setting.items(2)[0]), length(setting.items(2)[1]), 0};
  }

  std::vector<Vec3> points(const Setting& list) const {
    if (list.items().size() > most_edges)
      list.fail(fmt::format("this has over {} points; use fewer", most_edges));
    std::vector<Vec3> all;
    for (const Setting& item : list.items()) all.push_back(point(item));
    return all;
  }

  int panel_named(const Setting& setting, const std::string& name) const {
    return look_up(setting, "panel", name, names_of(pattern.panels));
  }

  PanelLoop read_loop(const Setting& list, const std::string& prefix) const {
    const std::vector<Setting> items = list.items();
    if (items.size() < 2 || items.size() > most_edges)
      list.fail(fmt::format("give from 2 to {} edges", most_edges));
    const auto start_of = [&](const Setting& item) {
      return point(item.value().kind == Value::Kind::table ? item.at("from") : item);
    };
    PanelLoop loop;
    for (std::size_t k = 0; k < items.size(); ++k) {
      PanelEdge& edge =
          loop.emplace_back(PanelEdge{prefix + std::to_string(k),
                                      {start_of(items[k]), start_of(items[(k + 1) % items.size()])},
                                      1e3 * static_cast<double>(k)});
      if (norm(edge.points[1] - edge.points[0]) < 1e-6)
        items[k].fail(
            "the next edge begins at the same point; remove one, since the loop closes itself");
      if (items[k].value().kind == Value::Kind::table) shape_edge(items[k], edge);
    }
    return loop;
  }

  /// Each straight stretch is an edge, and all have the line's name.
  PanelLoop read_line(const Setting& table) const {
    table.allow({"name", "points"});
    const std::vector<Vec3> corners = points(table.at("points"));
    if (corners.size() < 2) table.at("points").fail("give two points or more");
    PanelLoop line;
    for (std::size_t k = 1; k < corners.size(); ++k) {
      if (norm(corners[k] - corners[k - 1]) < 1e-4)
        table.at("points").fail("two points in a row are less than 0.1 mm apart; remove one");
      line.push_back({lower_case(table.at("name").text()),
                      {corners[k - 1], corners[k]},
                      static_cast<double>(k)});
    }
    return line;
  }

  void shape_edge(const Setting& table, PanelEdge& edge) const {
    table.allow({"from", "name", "controls", "degrees"});
    if (const std::optional<Setting> name = table.find("name"))
      edge.name = lower_case(name->text());
    if (!table.find("controls") && !table.find("degrees")) return;
    if (table.one_of({"controls", "degrees"}) == "degrees") {
      if (const double degrees = table.at("degrees").number(between(-359, 359)); degrees != 0)
        edge.points = arc_points(edge.points[0], edge.points[1], radians(degrees));
      return;
    }
    const std::vector<Vec3> controls = points(table.at("controls"));
    if (controls.empty() || controls.size() > 2)
      table.at("controls").fail("give one point or two, such as [[0.1, 0.2]]");
    edge.points.insert(edge.points.begin() + 1, controls.begin(), controls.end());
    edge.points = bezier_points(edge.points);
  }

  /// Takes the keys that a panel leaves out from an earlier one.
  void inherit(const Setting& table) const {
    if (!table.find("like") && !table.find("mirror")) return;
    const std::string key = table.one_of({"like", "mirror"});
    const Setting& original = tables_[panel_named(table.at(key), table.at(key).text())];
    table.value().remove(key);
    if (key == "mirror") table.get("mirrored", !original.at("mirrored").flag());
    for (const Value& item : original.value().items) {
      if (Value* const own = table.value().find(item.key)) {
        rebase(*own, item);
      } else {
        table.value().items.push_back(item);
      }
    }
  }

  void add_panel(const Setting& table) {
    table.allow({"name", "like", "mirror", "mirrored", "outline", "holes", "line", "dart", "grain",
                 "fabric", "look", "wrap", "lift", "rotate", "translate"});
    const std::string name = table.at("name").text();
    if (std::ranges::count(names_of(pattern.panels), lower_case(name)) > 0)
      table.at("name").fail("another panel has this name; choose a new one");
    inherit(table);
    Panel panel{name,
                table.value().origin,
                {read_loop(table.at("outline"), "")},
                radians(table.get("grain", 0.0).number(between(-360, 360))),
                length(table.get("wrap", 0.0), 0),
                length(table.get("lift", 0.0))};
    if (panel.wrap > 0 && panel.wrap + panel.lift < 1e-4)
      table.at("wrap").fail("with the lift, this leaves no radius; raise it");
    for (const Setting& hole : table.get("holes", Words{}).items())
      panel.loops.push_back(read_loop(hole, fmt::format("hole{}-", panel.loops.size() - 1)));
    for (const Setting& line : table.tables("line")) panel.lines.push_back(read_line(line));
    for (const Setting& turn : table.tables("rotate")) {
      turn.allow({"axis", "degrees"});
      panel.placement.linear = rotation(turn.at("axis").direction(),
                                        radians(turn.at("degrees").number(between(-1e9, 1e9)))) *
                               panel.placement.linear;
    }
    panel.placement.shift = unit_ * table.get("translate", Vec3{}).vector();
    if (table.get("mirrored", false).flag()) reflect(panel);
    check_outline(panel);
    // What is still partial builds on the cloth's fabric or look, which the caller knows.
    if (const auto fabric = table.find("fabric"); fabric && !is_partial(fabric->value()))
      read_fabric(*fabric, folder_);
    if (const auto look = table.find("look"); look && !is_partial(look->value()))
      read_look(*look, folder_);

    pattern.panels.push_back(panel);
    for (int number = 0; const Setting& dart : table.tables("dart")) {
      dart.allow({"edge", "at", "width", "length"});
      const PanelEdge& edge = panel.loops[0][look_up(
          dart.at("edge"), "edge", dart.at("edge").text(), names_of(panel.loops[0]))];
      cut_out(pattern, static_cast<int>(pattern.panels.size()) - 1,
              dart_polygon(panel, edge, dart.get("at", 0.5).number(between(0, 1)),
                           length(dart.at("width"), 1e-4), length(dart.at("length"), 1e-4)),
              fmt::format("{}-dart{}", lower_case(name), number++), true, dart.place());
    }
  }

  /// In the plane x = 0, both flat and as placed.
  static void reflect(Panel& panel) {
    const Transform mirror{{{{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}, {}};
    for (std::vector<PanelLoop>* rows : {&panel.loops, &panel.lines}) {
      for (PanelLoop& row : *rows) {
        for (PanelEdge& edge : row)
          std::ranges::transform(edge.points, edge.points.begin(), mirror);
      }
    }
    panel.placement = mirror * panel.placement * mirror;
    panel.grain = -panel.grain;
  }

  void add_cut(const Setting& table) {
    table.allow({"name", "panel", "points", "reseam"});
    cut_out(pattern, panel_named(table.at("panel"), table.at("panel").text()),
            points(table.at("points")),
            lower_case(table.get("name", fmt::format("cut{}", cuts_++)).text()),
            table.get("reseam", true).flag(), table.value().origin);
  }

  Seam::Side read_side(const Setting& setting) const {
    Seam::Side side;
    for (const Setting& item : setting.one_or_many()) {
      const std::string text = item.text();
      const std::size_t dot = text.rfind('.');
      if (dot == std::string::npos) item.fail("name a panel and its edge, such as \"front.side\"");
      const int panel = panel_named(item, text.substr(0, dot));
      if (!side.edges.empty() && panel != side.panel)
        item.fail("one side of a seam is on one panel; make two seams");
      Words known;
      pattern.panels[panel].for_each_row([&](const PanelLoop& row, bool) {
        std::ranges::move(names_of(row), std::back_inserter(known));
      });
      side.panel = panel;
      side.edges.push_back(known[look_up(item, "edge", text.substr(dot + 1), known)]);
    }
    if (side.edges.empty()) setting.fail("this list is empty; name an edge");
    return side;
  }

  void add_seam(const Setting& table) {
    table.allow({"name", "join", "ends"});
    const std::vector<Setting> sides = table.at("join").items();
    if (sides.size() < 2 || sides.size() > 16) table.at("join").fail("give from 2 to 16 sides");
    for (const Setting& other : std::span(sides).subspan(1))
      add_seam(table, read_side(sides[0]), read_side(other));
  }

  void add_seam(const Setting& table, const Seam::Side& first, const Seam::Side& second) {
    Seam seam{"", table.value().origin, {first, second}};
    const auto label = [&](const Seam::Side& side) {
      return pattern.panels[side.panel].name + "." + side.edges.front();
    };
    seam.name = table.get("name", label(seam.sides[0]) + " to " + label(seam.sides[1])).text();
    const Words ends{"nearest", "same", "opposite"};
    seam.ends = static_cast<Seam::Ends>(
        std::ranges::find(ends, table.get("ends", "nearest").word(ends)) - ends.begin());
    pattern.seams.push_back(std::move(seam));
  }

  void add_edit(const Setting& table) {
    const Words kinds{"split", "flip", "remove", "pin", "drag", "undo"};
    table.allow({"split", "flip", "remove", "pin", "drag", "undo", "panel", "to"});
    const std::string kind = table.one_of(kinds);
    const Setting where = table.at(kind);
    TriangleEdit edit{
        static_cast<TriangleEdit::Kind>(std::ranges::find(kinds, kind) - kinds.begin()),
        0,
        {},
        {},
        table.place()};
    if (kind == "undo" && !where.flag()) return;
    if (kind != "undo") {
      edit.panel = panel_named(table.at("panel"), table.at("panel").text());
      const bool is_region = kind == "remove" && where.items().size() > 2;
      edit.at = is_region ? points(where) : std::vector{point(where)};
    }
    if (kind == "drag") edit.to = unit_ * table.at("to").vector();
    pattern.edits.push_back(std::move(edit));
  }

  std::filesystem::path folder_;
  double unit_ = 1;
  std::vector<Setting> tables_;
  int cuts_ = 0;
};

}  // namespace

SewingPattern read_pattern(const Setting& setting, const std::filesystem::path& folder) {
  if (setting.value().kind == Value::Kind::table) return PatternReader(setting, folder).pattern;
  const std::filesystem::path path = folder / setting.text();
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".toml" && extension != ".json")
    setting.fail("give a .toml pattern, or GarmentCode's .json");
  Value file;
  try {
    file = extension == ".json" ? read_garment_code(path)
                                : parse_toml(read_toml_text(path), path.string());
  } catch (const InputError& error) {
    setting.fail(error.what());
  }
  Value& value = setting.value();
  file.key = value.key;
  if (is_partial(value)) {
    rebase(value, std::move(file));
  } else {
    value = std::move(file);
  }
  return PatternReader(Setting(value), path.parent_path()).pattern;
}

}  // namespace weft
