#include "framework/garments/cut.hpp"

#include <fmt/format.h>

#include <numeric>

#include "framework/core/error.hpp"
#include "framework/core/text.hpp"
#include "framework/geometry/triangulation.hpp"

namespace weft {
namespace {

// In metres. What a cut leaves of an edge is dropped if it is shorter than this.
constexpr double sliver = 1e-4;

/// Where a polygon crosses a loop.
struct Meeting {
  std::size_t edge, side;
  /// Along the edge, and as a share of the polygon's side.
  double distance, share;
  Vec3 point;
};

/// In the order of the polygon.
std::vector<Meeting> meetings_of(const PanelLoop& loop, const Polygon& polygon) {
  std::vector<Meeting> meetings;
  for (std::size_t edge = 0; edge < loop.size(); ++edge) {
    double distance = 0;
    for (std::size_t k = 1; k < loop[edge].points.size(); ++k) {
      const Vec3 &a = loop[edge].points[k - 1], &b = loop[edge].points[k];
      for (std::size_t side = 0; side < polygon.size(); ++side) {
        const Vec3 &p = polygon[side], &q = polygon[(side + 1) % polygon.size()];
        if ((plane_turn(p, q, a) > 0) == (plane_turn(p, q, b) > 0) ||
            (plane_turn(a, b, p) > 0) == (plane_turn(a, b, q) > 0))
          continue;
        const double area = cross(b - a, q - p).z, t = cross(p - a, q - p).z / area;
        meetings.push_back({edge, side, distance + t * norm(b - a), cross(p - a, b - a).z / area,
                            a + t * (b - a)});
      }
      distance += norm(b - a);
    }
  }
  std::ranges::sort(meetings, {}, [](const Meeting& m) { return std::pair{m.side, m.share}; });
  return meetings;
}

PanelEdge piece_of(const PanelEdge& edge, double from, double to) {
  PanelEdge piece{edge.name, {edge.at(from)}, edge.order + from};
  double distance = 0;
  for (std::size_t k = 1; k + 1 < edge.points.size(); ++k) {
    distance += norm(edge.points[k] - edge.points[k - 1]);
    if (distance > from + sliver / 10 && distance < to - sliver / 10)
      piece.points.push_back(edge.points[k]);
  }
  piece.points.push_back(to < edge.length() ? edge.at(to) : edge.points.back());
  return piece;
}

PanelLoop stretch_between(const PanelLoop& loop, const Meeting& from, const Meeting& to) {
  PanelLoop pieces;
  for (std::size_t k = 0;; ++k) {
    const std::size_t edge = (from.edge + k) % loop.size();
    const bool is_last = edge == to.edge && (k > 0 || to.distance > from.distance);
    const double begin = k == 0 ? from.distance : 0,
                 end = is_last ? to.distance : loop[edge].length();
    if (end - begin >= sliver) pieces.push_back(piece_of(loop[edge], begin, end));
    if (is_last) return pieces;
  }
}

/// The polygon's corners between two meetings.
Polygon corners_between(const Polygon& polygon, const Meeting& from, const Meeting& to) {
  const std::size_t n = polygon.size();
  const std::size_t count =
      from.side == to.side && to.share < from.share ? n : (to.side + n - from.side) % n;
  Polygon corners;
  for (std::size_t k = 1; k <= count; ++k) corners.push_back(polygon[(from.side + k) % n]);
  return corners;
}

/// Keeps the outline outside the polygon, and gives the path that closes it again.
Polygon open_notch(PanelLoop& outline, const Polygon& polygon, Meeting in, Meeting out) {
  Polygon path = corners_between(polygon, in, out);
  if (!encloses(polygon_of(outline),
                0.5 * (in.point + (path.empty() ? out.point : path.front())))) {
    std::swap(in, out);
    path = corners_between(polygon, in, out);
  }
  PanelLoop kept = stretch_between(outline, out, in);
  if (kept.empty() || encloses(polygon, kept[0].at(kept[0].length() / 2))) {
    kept = stretch_between(outline, in, out);
    std::ranges::reverse(path);
  }
  path.insert(path.begin(), kept.back().points.back());
  path.push_back(kept.front().points.front());
  outline = std::move(kept);
  return path;
}

/// Closed, and starting at an end of its longest diagonal.
Polygon hole_path(Polygon polygon) {
  const auto reach = [&](const Vec3& p) {
    return norm(p - std::ranges::max(polygon, {}, [&](const Vec3& q) { return norm(q - p); }));
  };
  std::ranges::rotate(polygon, std::ranges::max_element(polygon, {}, reach));
  polygon.push_back(polygon.front());
  return polygon;
}

/// The corner that halves a path best. A straight path gets one.
std::size_t middle_of(Polygon& path) {
  if (path.size() == 2) path.insert(path.begin() + 1, 0.5 * (path[0] + path[1]));
  std::vector<double> along{0};
  for (std::size_t k = 1; k < path.size(); ++k)
    along.push_back(along.back() + norm(path[k] - path[k - 1]));
  return std::ranges::min_element(along, {},
                                  [&](double s) { return std::abs(2 * s - along.back()); }) -
         along.begin();
}

}  // namespace

void cut_out(SewingPattern& pattern, int panel, Polygon polygon, const std::string& name,
             bool reseam, const std::string& place) {
  Panel& whole = pattern.panels.at(panel);
  const auto fail = [&](const char* problem) {
    throw InputError(fmt::format("{}: the cut '{}' in panel '{}' {}", place, printable(name),
                                 printable(whole.name), problem));
  };
  if (polygon.size() < 3 || !touching_sides({&polygon, 1}).empty())
    fail("is no simple polygon; give three or more points in order");
  // A corner that was put on the outline so ends up outside it.
  const Vec3 centre =
      std::accumulate(polygon.begin(), polygon.end(), Vec3{}) / static_cast<double>(polygon.size());
  for (Vec3& corner : polygon) corner += 1e-9 * (corner - centre);

  const std::vector<Meeting> meetings = meetings_of(whole.loops[0], polygon);
  if (meetings.size() > 2) fail("crosses the outline more than twice; make several cuts");
  if (meetings.empty() && !encloses(polygon_of(whole.loops[0]), polygon[0]))
    fail("is not on the fabric; move it");
  Polygon path = meetings.empty()
                     ? hole_path(polygon)
                     : open_notch(whole.loops[0], polygon, meetings[0], meetings.at(1));
  PanelLoop& loop = meetings.empty() ? whole.loops.emplace_back() : whole.loops[0];
  const std::size_t middle = reseam ? middle_of(path) : 0;
  const std::array lips{name + "-a", name + "-b"};
  for (std::size_t k = 1; k < path.size(); ++k)
    loop.push_back(
        {reseam ? lips[k > middle ? 1 : 0] : name, {path[k - 1], path[k]}, static_cast<double>(k)});
  if (reseam)
    pattern.seams.push_back(
        {name, place, {{{panel, {lips[0]}}, {panel, {lips[1]}}}}, Seam::Ends::opposite});
  check_outline(whole);
}

Polygon dart_polygon(const Panel& panel, const PanelEdge& edge, double share, double width,
                     double length) {
  const Vec3 a = edge.at(share * edge.length() - width / 2),
             b = edge.at(share * edge.length() + width / 2);
  const Vec3 inward = std::copysign(1.0, signed_area(polygon_of(panel.loops[0]))) *
                      cross(Vec3{0, 0, 1}, normalized(b - a));
  const Vec3 tip = 0.5 * (a + b) + length * inward;
  const double beyond = width / length;
  return {a + beyond * (a - tip), tip, b + beyond * (b - tip)};
}

}  // namespace weft
