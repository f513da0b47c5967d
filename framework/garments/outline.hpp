#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "framework/garments/pattern.hpp"

namespace weft {

/// A closed polygon in the plane z = 0. Side k runs from corner k to the next.
using Polygon = std::vector<Vec3>;

Polygon polygon_of(const PanelLoop& loop);
/// Above 0 if it runs anticlockwise.
double signed_area(const Polygon& polygon);
bool encloses(const Polygon& polygon, const Vec3& point);

/// The sides that touch or cross others, but for neighbours at their common corner. They are
/// numbered through all the polygons.
std::vector<std::int32_t> touching_sides(std::span<const Polygon> polygons);

/// Throws `InputError`, naming the panel, if its loops cross or a hole is not inside it.
void check_outline(const Panel& panel);

// The points of a curve from one end to the other.
std::vector<Vec3> bezier_points(std::span<const Vec3> controls);
/// Turning by an angle, which is above 0 for anticlockwise and less than a whole turn.
std::vector<Vec3> arc_points(const Vec3& from, const Vec3& to, double angle);

}  // namespace weft
