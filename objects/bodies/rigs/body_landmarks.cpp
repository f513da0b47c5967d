#include "objects/bodies/rigs/body_landmarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

#include "framework/core/error.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/geometry/mesh_search.hpp"
#include "framework/geometry/transform.hpp"

namespace weft {
namespace {

[[noreturn]] void refuse_body(const std::string& problem) {
  throw InputError(
      fmt::format("the joints cannot be found, since {}; give a body that stands along `up`, with "
                  "its arms apart from it, or give [[obstacle.joint]] tables",
                  problem));
}

/// The map to coordinates in which the body is 1 tall, stands on the origin and faces -y.
Transform standard_frame(const Mesh& body) {
  const Box box = extent_of(body);
  const double height = box.size().z;
  const auto mean_between = [&](double low, double high) {
    Vec3 sum;
    double area = 0;
    for (std::int64_t t = 0; t < std::ssize(body.triangles); ++t) {
      const Vec3 centre = point_at(body, centre_of(t));
      if (centre.z < box.low.z + low * height || centre.z > box.low.z + high * height) continue;
      const double weight = norm(area_vector(corners_of(body.triangles, body.points, t)));
      sum += weight * centre;
      area += weight;
    }
    if (!(area > 0)) refuse_body("the mesh has no surface at some heights");
    return sum / area;
  };
  // The legs stand side by side, and the feet point forwards from the shins.
  const Vec3 shins = mean_between(0.08, 0.3);
  double xx = 0, xy = 0;
  for (const Vec3& point : body.points) {
    const Vec3 r = point - shins;
    if (point.z < box.low.z + 0.08 * height || point.z > box.low.z + 0.3 * height) continue;
    xx += r.x * r.x - r.y * r.y;
    xy += 2 * r.x * r.y;
  }
  Mat3 turn = rotation({0, 0, 1}, -std::atan2(xy, xx) / 2);
  if ((turn * (mean_between(0, 0.03) - mean_between(0.05, 0.12))).y > 0)
    turn = rotation({0, 0, 1}, radians(180)) * turn;
  return {1 / height * turn, -1 / height * (turn * Vec3{shins.x, shins.y, box.low.z})};
}

/// The lengths of the shortest paths along edges from one vertex.
std::vector<double> distances_from(const Mesh& mesh, VertexId source) {
  std::vector<std::vector<VertexId>> rings(mesh.points.size());
  for (const auto& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k)
      rings[t[k]].insert(rings[t[k]].end(), {t[(k + 1) % 3], t[(k + 2) % 3]});
  }
  std::vector<double> distances(rings.size(), HUGE_VAL);
  std::priority_queue<std::pair<double, VertexId>> waiting;
  for (waiting.emplace(0, source); !waiting.empty();) {
    const auto [nearness, v] = waiting.top();
    waiting.pop();
    if (-nearness >= distances[v]) continue;
    distances[v] = -nearness;
    for (const VertexId w : rings[v])
      waiting.emplace(nearness - norm(mesh.points[v] - mesh.points[w]), w);
  }
  return distances;
}

/// The middle of the curve on which a function of the vertices has some level, within the triangles
/// whose first corner is `wanted`.
Vec3 middle_of_section(const Mesh& mesh, const std::function<double(VertexId)>& value, double level,
                       const std::function<bool(VertexId)>& wanted) {
  Vec3 sum;
  double length = 0;
  for (const auto& t : mesh.triangles) {
    std::vector<Vec3> ends;
    for (int k = 0; k < 3 && wanted(t[0]); ++k) {
      const VertexId a = t[k], b = t[(k + 1) % 3];
      if ((value(a) < level) != (value(b) < level))
        ends.push_back(mesh.points[a] + (level - value(a)) / (value(b) - value(a)) *
                                            (mesh.points[b] - mesh.points[a]));
    }
    if (ends.empty()) continue;
    sum += norm(ends[1] - ends[0]) / 2 * (ends[0] + ends[1]);
    length += norm(ends[1] - ends[0]);
  }
  if (!(length > 0)) refuse_body("a limb is missing, or is not joined to the trunk");
  return sum / length;
}

/// Works on a body in its `standard_frame`.
class LandmarkFinder {
 public:
  explicit LandmarkFinder(const Mesh& body) : body_(body) {
    for (const int side : {0, 1}) {
      const auto tip = std::ranges::max_element(
          body.points, {}, [&](const Vec3& p) { return p.z > 0.3 ? sign_of(side) * p.x : -1; });
      if (sign_of(side) * tip->x < 0.17 || sign_of(side) * tip->x > 0.7)
        refuse_body("its hands are not where those of a standing person would be");
      tips_[side] = *tip;
      from_hands_[side] = distances_from(body, tip - body.points.begin());
    }
  }

  Vec3 trunk_at(double height) const {
    const Vec3 middle = level_section(height, [](const Vec3& p) { return std::abs(p.x) < 0.11; });
    return {0, middle.y, height};
  }

  std::array<Vec3, 4> arm(int side) const {
    const auto ring = [&](double distance) {
      return middle_of_section(
          body_, [&](VertexId v) { return from_hands_[side][v]; }, distance,
          [](VertexId) { return true; });
    };
    const Vec3 usual = trunk_at(0.815) + Vec3{sign_of(side) * 0.105, 0, 0};
    // Paths along edges are longer than the arm, so the elbow is placed by straight lengths.
    const Vec3 wrist = ring(0.115);
    Vec3 elbow = wrist;
    for (double distance = 0.15;
         distance < 0.36 && norm(elbow - wrist) < 0.85 * norm(elbow - usual); distance += 0.005)
      elbow = ring(distance);
    return {usual, elbow, wrist, tips_[side]};
  }

  std::array<Vec3, 5> leg(int side) const {
    const auto at = [&](double height) {
      return level_section(height, [&](const Vec3& p) { return sign_of(side) * p.x > 0; });
    };
    const Vec3 toe = std::ranges::min(body_.points, {}, [&](const Vec3& p) {
      return p.z < 0.05 && sign_of(side) * p.x > 0 ? p.y : 1;
    });
    const Vec3 shin = at(0.065), ankle{shin.x, shin.y, 0.045};
    return {trunk_at(0.52) + Vec3{sign_of(side) * 0.052, 0, 0},
            at(0.285),
            ankle,
            {0.3 * ankle.x + 0.7 * toe.x, 0.3 * ankle.y + 0.7 * toe.y, 0.015},
            toe};
  }

 private:
  static double sign_of(int side) { return side == 0 ? 1 : -1; }

  /// It leaves out the hands and the forearms, which may hang beside the trunk.
  Vec3 level_section(double height, const std::function<bool(const Vec3&)>& wanted) const {
    return middle_of_section(
        body_, [&](VertexId v) { return body_.points[v].z; }, height,
        [&](VertexId v) {
          return wanted(body_.points[v]) && std::min(from_hands_[0][v], from_hands_[1][v]) > 0.33;
        });
  }

  const Mesh& body_;
  std::array<Vec3, 2> tips_;
  std::array<std::vector<double>, 2> from_hands_;
};

}  // namespace

BodyLandmarks find_landmarks(const Mesh& body, int spine_count) {
  const Transform frame = standard_frame(body), back = inverse(frame);
  Mesh standard = body;
  std::ranges::transform(body.points, standard.points.begin(), frame);
  const LandmarkFinder finder(standard);
  constexpr double hips = 0.55, neck = 0.85;
  const Vec3 head = finder.trunk_at(0.9);
  BodyLandmarks marks{back(finder.trunk_at(hips)),
                      back(finder.trunk_at(neck)),
                      back(head),
                      back({0, head.y, 1}),
                      {},
                      {},
                      {}};
  for (int k = 1; k <= spine_count; ++k)
    marks.spine.push_back(back(finder.trunk_at(hips + (neck - hips) * k / (spine_count + 1))));
  for (const int side : {0, 1}) {
    std::ranges::transform(finder.arm(side), marks.arms[side].begin(), back);
    std::ranges::transform(finder.leg(side), marks.legs[side].begin(), back);
  }
  return marks;
}

}  // namespace weft
