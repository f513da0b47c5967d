#include "studio/reader/flat_pattern.hpp"

#include <cmath>
#include <filesystem>

#include "framework/core/error.hpp"
#include "framework/garments/borders.hpp"
#include "framework/garments/editor.hpp"
#include "framework/garments/mesher.hpp"
#include "io/input_rules.hpp"
#include "io/scenes/toml_value.hpp"
#include "objects/cloth/read_pattern.hpp"
#include "studio/wire/shape.hpp"

namespace weft {
namespace {

// A finer mesh than this takes too long to follow each edit, and is too dense to see.
constexpr double most_drawn_vertices = 3e4;

Json polyline(const PanelEdge& edge) {
  Json points = Json::array();
  for (const Vec3& point : edge.points) points.push_back({point.x, point.y});
  return points;
}

Json flat_panel(const Panel& panel) {
  Json rows = Json::array();
  panel.for_each_row([&](const PanelLoop& row, bool is_line) {
    Json edges = Json::array();
    for (const PanelEdge& edge : row)
      edges.push_back({{"name", edge.name}, {"points", polyline(edge)}});
    rows.push_back({{"isLine", is_line}, {"edges", edges}});
  });
  return {{"name", panel.name}, {"grain", panel.grain}, {"rows", rows}};
}

/// The two sides are listed so that their starts meet. `table` is the seam's place among the
/// `[[seam]]` tables, or -1 for the seam of a dart or a cut.
Json flat_seam(const Seam& seam, const Borders::Course& course, int table) {
  Json sides = Json::array();
  for (int side = 0; side < 2; ++side) {
    Json pieces = Json::array();
    for (const PanelEdge* edge : course.edges[side]) pieces.push_back(polyline(*edge));
    if (side == 1 && course.is_reversed) {
      std::reverse(pieces.begin(), pieces.end());
      for (Json& piece : pieces) std::reverse(piece.begin(), piece.end());
    }
    sides.push_back(
        {{"panel", seam.sides[side].panel}, {"length", course.lengths[side]}, {"pieces", pieces}});
  }
  return {
      {"name", seam.name}, {"table", table}, {"isReversed", course.is_reversed}, {"sides", sides}};
}

Json flat_seams(const SewingPattern& pattern, const Setting& keys) {
  std::vector<int> tables;
  for (int number = 0; const Setting& table : keys.tables("seam"))
    tables.insert(tables.end(), table.at("join").items().size() - 1, number++);
  tables.insert(tables.begin(), pattern.seams.size() - tables.size(), -1);
  const Borders borders(pattern);
  Json seams = Json::array();
  for (int k = 0; k < std::ssize(tables); ++k)
    seams.push_back(flat_seam(pattern.seams[k], borders.course(k), tables[k]));
  return seams;
}

void add_triangles(const SewingPattern& pattern, Message& result) {
  double area = 0, border = 0;
  for (const Panel& panel : pattern.panels) {
    area += std::abs(signed_area(polygon_of(panel.loops[0])));
    for (const PanelEdge& edge : panel.loops[0]) border += edge.length();
  }
  if ((area / pattern.edge_length + border) / pattern.edge_length > most_drawn_vertices) return;
  PatternEditor editor(mesh_pattern(pattern));
  for (const TriangleEdit& edit : pattern.edits) editor.apply(edit);
  std::vector<float> corners;
  std::vector<std::int32_t> panels;
  for (const TriangleRecord& triangle : editor.mesh().triangles) {
    panels.push_back(static_cast<std::int32_t>(triangle.panel));
    for (const Vec3& p : triangle.rest)
      corners.insert(corners.end(), {static_cast<float>(p.x), static_cast<float>(p.y)});
  }
  result.add("corners", corners);
  result.add("panel", panels);
}

}  // namespace

Message flat_pattern(const Json& request) {
  substitute_inputs(files_of(request));
  const std::filesystem::path path = request.at("path").get<std::string>();
  Value scene = parse_toml(read_toml_text(path), path);
  const Setting cloth = Setting(scene).tables("cloth").at(request.at("cloth"));
  SewingPattern pattern = read_pattern(cloth.at("pattern"), path.parent_path());
  pattern.edge_length = cloth.get("edge_length", pattern.edge_length).number(between(1e-4, 10));

  Message result({{"panels", Json::array()}, {"seams", Json::array()}});
  for (const Panel& panel : pattern.panels) result.header["panels"].push_back(flat_panel(panel));
  try {
    result.header["seams"] = flat_seams(pattern, cloth.at("pattern"));
    add_triangles(pattern, result);
  } catch (const InputError& error) {
    result.header["problem"] = error.what();
  }
  return result;
}

}  // namespace weft
