#pragma once

#include <span>
#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// Collective. The mean shift from rest of the vertices whose rest position is in a box.
Vec3 mean_shift(const Model& model, std::span<const Vec3> x, const Box& region);

/// Collective. The positions of the vertices first, first + stride, ..., on every rank.
std::vector<Vec3> line_of(const Model& model, std::span<const Vec3> x, VertexId first,
                          VertexId stride, VertexId count);

/// The slope of the least-squares line through the points.
double fitted_slope(std::span<const Vec2> points);

/// A box around a point, or around a plane or a line where some of `half` is infinite.
inline Box around(const Vec3& centre, const Vec3& half) { return {centre - half, centre + half}; }
inline Box slab_at_x(double x) { return around({x, 0, 0}, {1e-9, HUGE_VAL, HUGE_VAL}); }

}  // namespace weft
