#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "framework/garments/pattern.hpp"

namespace weft {

/// A closed polygon in the plane z = 0. Side k runs from corner k to the next.
using Polygon = std::vector<Vec3>;

Polygon polygon_of(const PanelLoop& loop);
/// Returns the area, which is positive if the polygon runs anticlockwise.
double signed_area(const Polygon& polygon);
bool encloses(const Polygon& polygon, const Vec3& point);

/// Returns the sides that touch or cross another side, other than a neighbour at their common
/// corner. Sides are numbered through all the polygons in turn.
std::vector<std::int32_t> touching_sides(std::span<const Polygon> polygons);

/// Like `touching_sides`, where the last rows are lines; see `fill_polygons`.
std::vector<std::int32_t> touching_sides(std::span<const Polygon> rows,
                                         const std::vector<bool>& are_lines_closed);

inline bool is_closed(const PanelLoop& line) {
  return line.front().points.front() == line.back().points.back();
}

/// Throws `InputError`, naming the panel, if its loops or lines cross, or a hole or a line is not
/// inside it.
void check_outline(const Panel& panel);

// The points of a curve from one end to the other.
std::vector<Vec3> bezier_points(std::span<const Vec3> controls);
/// Returns an arc that turns by `angle`, which is positive anticlockwise and less than a full turn.
std::vector<Vec3> arc_points(const Vec3& from, const Vec3& to, double angle);

}  // namespace weft
