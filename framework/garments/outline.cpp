#include "framework/garments/outline.hpp"

#include <fmt/format.h>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "framework/geometry/box_tree.hpp"
#include "framework/geometry/predicates.hpp"
#include "framework/geometry/triangulation.hpp"

namespace weft {
namespace {

constexpr int curve_segments = 96;
// In metres. A shorter edge would call for triangles that contact cannot resolve.
constexpr double shortest_edge = 1e-4, largest_panel = 100;

using Segment = std::array<Vec3, 2>;

bool touch(const Segment& a, const Segment& b) {
  if (a[1] == b[0] || b[1] == a[0]) {
    const auto& [first, second] = a[1] == b[0] ? std::pair{a, b} : std::pair{b, a};
    return plane_turn(first[0], first[1], second[1]) == 0 &&
           dot(first[1] - first[0], second[1] - second[0]) < 0;
  }
  return segment_meets_triangle(a[0], a[1], b[0], b[1], b[1]);
}

}  // namespace

Polygon polygon_of(const PanelLoop& loop) {
  Polygon polygon;
  for (const PanelEdge& edge : loop)
    polygon.insert(polygon.end(), edge.points.begin(), edge.points.end() - 1);
  return polygon;
}

double signed_area(const Polygon& polygon) {
  double area = 0;
  for (std::size_t k = 2; k < polygon.size(); ++k)
    area += cross(polygon[k - 1] - polygon[0], polygon[k] - polygon[0]).z / 2;
  return area;
}

bool encloses(const Polygon& polygon, const Vec3& point) {
  bool is_inside = false;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const Vec3 &a = polygon[k], &b = polygon[(k + 1) % polygon.size()];
    if ((a.y > point.y) != (b.y > point.y) && (plane_turn(a, b, point) > 0) == (b.y > a.y))
      is_inside = !is_inside;
  }
  return is_inside;
}

std::vector<std::int32_t> touching_sides(std::span<const Polygon> polygons) {
  return touching_sides(polygons, {});
}

std::vector<std::int32_t> touching_sides(std::span<const Polygon> rows,
                                         const std::vector<bool>& are_lines_closed) {
  std::vector<Segment> sides;
  std::vector<Box> boxes;
  for (std::int64_t line = std::ssize(are_lines_closed) - std::ssize(rows);
       const Polygon& polygon : rows) {
    const bool is_open = line >= 0 && !are_lines_closed[line];
    ++line;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      const auto [a, b] =
          sides.emplace_back(Segment{polygon[k], polygon[(k + 1) % polygon.size()]});
      // An empty box is near nothing.
      boxes.push_back(is_open && k + 1 == polygon.size() ? Box{} : Box{min(a, b), max(a, b)});
    }
  }
  const BoxTree tree(boxes);
  std::vector<std::int32_t> found;
  for (std::int32_t k = 0; k < std::ssize(sides); ++k) {
    double reach = 0;
    tree.near(boxes[k], reach, [&](std::int32_t other) {
      if (other != k && (found.empty() || found.back() != k) && touch(sides[k], sides[other]))
        found.push_back(k);
    });
  }
  return found;
}

namespace {

/// `rows` has the panel's loops, which are sound.
void check_lines(const Panel& panel, std::vector<Polygon> rows) {
  std::vector<bool> are_closed;
  for (const PanelLoop& line : panel.lines) {
    are_closed.push_back(is_closed(line));
    rows.push_back(polygon_of(line));
    if (!is_closed(line)) rows.back().push_back(line.back().points.back());
    const auto around =
        std::ranges::count_if(std::span(rows).first(panel.loops.size()),
                              [&](const Polygon& loop) { return encloses(loop, rows.back()[0]); });
    if (around != 1 || !touching_sides(rows, are_closed).empty())
      throw InputError(
          fmt::format("{}: the line '{}' of panel '{}' leaves the fabric, or touches a border or a "
                      "line; keep it a little inside",
                      panel.place, printable(line[0].name), printable(panel.name)));
  }
}

}  // namespace

void check_outline(const Panel& panel) {
  const auto fail = [&](const std::string& problem) {
    throw InputError(fmt::format("{}: panel '{}' {}", panel.place, printable(panel.name), problem));
  };
  std::vector<Polygon> polygons;
  std::vector<std::pair<const PanelEdge*, Vec3>> sides;
  for (const PanelLoop& loop : panel.loops) {
    polygons.push_back(polygon_of(loop));
    for (const PanelEdge& edge : loop) {
      if (const double length = edge.length();
          !(length >= shortest_edge && length <= largest_panel))
        fail(fmt::format(
            "has an edge '{}' of {:.3g} m; give edges from {} to {} m, and check the units",
            printable(edge.name), length, shortest_edge, largest_panel));
      for (std::size_t k = 1; k < edge.points.size(); ++k)
        sides.emplace_back(&edge, edge.points[k - 1]);
    }
  }
  if (const std::vector<std::int32_t> touching = touching_sides(polygons); !touching.empty()) {
    const auto& [edge, point] = sides[touching.front()];
    fail(
        fmt::format("crosses itself, on its edge '{}' after ({:.4g}, {:.4g}) m; move its points "
                    "apart, or put them in order",
                    printable(edge->name), point.x, point.y));
  }
  check_lines(panel, polygons);
  for (std::size_t hole = 1; hole < polygons.size(); ++hole) {
    for (std::size_t other = 0; other < polygons.size(); ++other) {
      if (other != hole && encloses(polygons[other], polygons[hole][0]) != (other == 0))
        fail(fmt::format("has a hole '{}' where there is no fabric; move the hole",
                         printable(panel.loops[hole][0].name)));
    }
  }
}

std::vector<Vec3> bezier_points(std::span<const Vec3> controls) {
  if (controls.size() == 2) return {controls.begin(), controls.end()};
  std::vector<Vec3> points;
  for (int k = 0; k <= curve_segments; ++k) {
    const double t = static_cast<double>(k) / curve_segments;
    std::vector<Vec3> blend(controls.begin(), controls.end());
    for (std::size_t count = blend.size() - 1; count > 0; --count) {
      for (std::size_t i = 0; i < count; ++i) blend[i] = (1 - t) * blend[i] + t * blend[i + 1];
    }
    points.push_back(blend[0]);
  }
  return points;
}

std::vector<Vec3> arc_points(const Vec3& from, const Vec3& to, double angle) {
  if (std::abs(angle) < 1e-6) return {from, to};
  const Vec3 up{0, 0, 1},
      centre = 0.5 * (from + to) + 0.5 / std::tan(angle / 2) * cross(up, to - from);
  std::vector<Vec3> points{from};
  for (int k = 1; k < curve_segments; ++k)
    points.push_back(centre + rotation(up, angle * k / curve_segments) * (from - centre));
  points.push_back(to);
  return points;
}

}  // namespace weft
