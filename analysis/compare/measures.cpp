#include "analysis/compare/measures.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>
#include <set>

#include "analysis/compare/picture.hpp"
#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/strain.hpp"

namespace weft {
namespace {

// A surface has at least this many samples, and more than the second only if it has more triangles.
constexpr double fewest_samples = 4096, most_samples = 100000;

struct Mean {
  double sum = 0, weights = 0;

  void add(double value, double weight) {
    sum += weight * value;
    weights += weight;
  }
  double value() const { return weights > 0 ? sum / weights : NAN; }
};

struct OneWay {
  Mean distance, normal, direction, spectrum;
  double furthest = 0;
};

Spectrum spectrum_at(const Specimen& specimen, const Place& place) {
  Spectrum sum{};
  for (int k = 0; k < 3; ++k) {
    const Spectrum& corner = specimen.relief.spectra[specimen.mesh().triangles[place.triangle][k]];
    for (std::size_t octave = 0; octave < sum.size(); ++octave)
      sum[octave] += place.weights[k] * corner[octave];
  }
  return sum;
}

/// From even samples of one surface, and for the furthest its vertices too, to the closest points
/// of another.
OneWay measure_one_way(const Specimen& from, const Specimen& to) {
  const double count =
      std::clamp(static_cast<double>(to.areas.size()), fewest_samples, most_samples);
  OneWay way;
  std::int32_t hint = 0;
  const auto closest = [&](const Place& place) {
    const MeshSearch::Found found = to.search.closest(point_at(from.mesh(), place), HUGE_VAL, hint);
    hint = found.place.triangle;
    way.furthest = std::max(way.furthest, found.distance);
    return found;
  };
  std::vector<bool> is_met(from.normals.size(), false);
  for (std::int32_t t = 0; t < std::ssize(from.areas); ++t) {
    const int n =
        from.areas[t] > 0
            ? std::max(1,
                       static_cast<int>(std::lround(std::sqrt(count * from.areas[t] / from.area))))
            : 1;
    const double weight = from.areas[t] / (n * n);
    for (int k = 0; k < n * n; ++k) {
      const auto [place, distance] = closest({t, part_centre(n, k)});
      way.distance.add(distance, weight);
      way.normal.add(degrees_between(from.faces[t], to.faces[place.triangle]), weight);
      const Spectrum here = spectrum_at(from, {t, part_centre(n, k)}),
                     there = spectrum_at(to, place);
      way.spectrum.add(std::inner_product(here.begin(), here.end(), there.begin(), 0.0, std::plus(),
                                          [](double a, double b) { return (a - b) * (a - b); }),
                       weight);
      const Vec3 &ours = from.relief.crests[from.mesh().triangles[t][k % 3]],
                 &theirs = to.relief.crests[to.mesh().triangles[place.triangle][k % 3]];
      way.direction.add(degrees_between(ours, theirs),
                        weight * std::sqrt(norm(ours) * norm(theirs)));
    }
    for (int k = 0; k < 3; ++k) {
      if (!is_met[from.mesh().triangles[t][k]]) closest({t, Mat3::identity()[k]});
      is_met[from.mesh().triangles[t][k]] = true;
    }
  }
  return way;
}

/// From each vertex to the same point of the cloth on another shape.
std::vector<double> vertex_errors(const Shape& from, const Shape& to) {
  Shape::Locator locate(from, to);
  std::vector<double> errors;
  for (const Place& place : vertex_places(from.mesh())) {
    const std::optional<Place> there = place.weights == Vec3{} ? std::nullopt : locate(place);
    errors.push_back(there ? norm(point_at(from.mesh(), place) - point_at(to.mesh(), *there))
                           : (place.weights == Vec3{} ? 0 : NAN));
  }
  return errors;
}

Vec2 stretches_of(const Shape& shape, std::span<const Vec3> rest, std::int32_t t) {
  const auto [a, b, c] = corners_of(shape.mesh().triangles, shape.mesh().points, t);
  return Deformation(RestFrame(corners_of(shape.mesh().triangles, rest, t)), a, b, c).stretches();
}

double strain_error(const Shape& shape, const Shape& reference) {
  const bool is_same = is_same_mesh(shape.mesh(), reference.mesh());
  const std::vector<Vec3>&our_rest = shape.rest.empty() && is_same ? reference.rest : shape.rest,
        &their_rest = reference.rest.empty() && is_same ? shape.rest : reference.rest;
  if (our_rest.empty() || their_rest.empty()) return NAN;
  Shape::Locator locate(reference, shape);
  Mean mean;
  for (std::int32_t t = 0; t < std::ssize(reference.areas); ++t) {
    const std::optional<Place> there = locate(centre_of(t));
    if (!there) return NAN;
    const Vec2 ours = stretches_of(shape, our_rest, there->triangle),
               theirs = stretches_of(reference, their_rest, t);
    if (const double square = (std::pow(ours.x - theirs.x, 2) + std::pow(ours.y - theirs.y, 2)) / 2;
        std::isfinite(square))
      mean.add(square, reference.areas[t]);
  }
  return std::sqrt(mean.value());
}

/// The spatial part of Vasa and Skala's (2011) error: the mean over the reference's vertices of the
/// spread, among their edges, of the relative error in length.
double spatial_sted(const Shape& shape, const Shape& reference) {
  const Mesh& mesh = reference.mesh();
  Shape::Locator locate(reference, shape);
  std::vector<Vec3> points;
  for (const Place& place : vertex_places(mesh)) {
    const std::optional<Place> there = place.weights == Vec3{} ? place : locate(place);
    if (!there) return NAN;
    points.push_back(point_at(shape.mesh(), *there));
  }
  std::vector<Mean> errors(points.size()), squares(points.size());
  for (const auto& corners : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const VertexId a = corners[k], b = corners[(k + 1) % 3];
      const double length = norm(mesh.points[a] - mesh.points[b]),
                   error = length > 0 ? std::abs(norm(points[a] - points[b]) / length - 1) : 0;
      for (const VertexId v : {a, b}) {
        errors[v].add(error, length);
        squares[v].add(error * error, length);
      }
    }
  }
  Mean spread;
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (errors[v].weights > 0)
      spread.add(std::sqrt(std::max(0.0, squares[v].value() - std::pow(errors[v].value(), 2))), 1);
  }
  return spread.value();
}

/// The mean angle between the normals at each pixel that shows both, from three sides and from
/// above.
double normal_map_degrees(const Shape& shape, const Shape& reference) {
  Mean angle;
  for (const auto& [azimuth, elevation] : {std::pair{20, 15}, {140, 15}, {260, 15}, {20, 75}}) {
    const Camera camera(reference.mesh(), azimuth, elevation);
    const std::vector<Vec3> ours = camera.normal_map(shape), theirs = camera.normal_map(reference);
    for (std::size_t pixel = 0; pixel < ours.size(); ++pixel) {
      if (ours[pixel] != Vec3{} && theirs[pixel] != Vec3{})
        angle.add(degrees_between(ours[pixel], theirs[pixel]), 1);
    }
  }
  return angle.value();
}

/// The area between the two cumulative distributions, which is Wasserstein's distance.
double curvature_distance(const Specimen& a, const Specimen& b) {
  std::vector<std::pair<double, double>> steps;
  for (const auto& [shape, sign] : {std::pair{&a, 1}, {&b, -1}}) {
    for (std::size_t t = 0; t < shape->areas.size(); ++t)
      steps.emplace_back(shape->curvatures[t], sign * shape->areas[t] / shape->area);
  }
  std::ranges::sort(steps, {}, [](const auto& step) { return step.first; });
  double lead = 0, sum = 0;
  for (std::size_t k = 0; k + 1 < steps.size(); ++k) {
    lead += steps[k].second;
    sum += std::abs(lead) * (steps[k + 1].first - steps[k].first);
  }
  return sum;
}

}  // namespace

Measures measure_alone(const Specimen& specimen) {
  Mean curvature;
  for (std::size_t t = 0; t < specimen.areas.size(); ++t)
    curvature.add(specimen.curvatures[t], specimen.areas[t]);
  return {.curvature = curvature.value(),
          .wavelength = specimen.relief.wavelength,
          .amplitude = specimen.relief.amplitude};
}

void measure_against(const Specimen& specimen, const Specimen& reference, Measures& measures) {
  Mean squares;
  for (const double error : vertex_errors(reference, specimen)) squares.add(error * error, 1);
  measures.vertex_rms = std::sqrt(squares.value());
  const OneWay out = measure_one_way(specimen, reference),
               back = measure_one_way(reference, specimen);
  measures.chamfer = (out.distance.value() + back.distance.value()) / 2;
  measures.hausdorff = std::max(out.furthest, back.furthest);
  measures.normal_degrees = (out.normal.value() + back.normal.value()) / 2;
  measures.spectrum_error = std::sqrt((out.spectrum.value() + back.spectrum.value()) / 2);
  measures.sted = spatial_sted(specimen, reference);
  measures.normal_map_degrees = normal_map_degrees(specimen, reference);
  measures.area_error = specimen.area / reference.area - 1;
  measures.strain_error = strain_error(specimen, reference);
  measures.curvature_distance = curvature_distance(specimen, reference);
  if (std::isfinite(specimen.relief.wavelength + reference.relief.wavelength))
    measures.direction_degrees = (out.direction.value() + back.direction.value()) / 2;
}

ErrorFields error_fields(const Shape& shape, const Shape& reference) {
  ErrorFields fields{{}, {}, vertex_errors(shape, reference)};
  MeshSearch::Found found;
  for (std::size_t v = 0; v < shape.normals.size(); ++v) {
    found = reference.search.closest(shape.mesh().points[v], HUGE_VAL, found.place.triangle);
    fields.distance.push_back(found.distance);
    fields.normal_degrees.push_back(degrees_between(
        shape.normals[v], blend(reference.mesh().triangles, reference.normals, found.place)));
  }
  return fields;
}

double share_inside(const Mesh& cloth, Mesh body) {
  const Adjacency adjacency = orient(body);
  std::set<std::int32_t> open;
  for (std::size_t side = 0; side < adjacency.twins.size(); ++side) {
    if (adjacency.twins[side] < 0) open.insert(adjacency.parts[side / 3]);
  }
  if (std::ranges::all_of(adjacency.parts, [&](std::int32_t part) { return open.contains(part); }))
    return NAN;
  const MeshSearch search(std::move(body));
  const Box extent = extent_of(search.mesh());
  Mean share;
  for (Vec3 p : cloth.points) {
    // A ray straight up, which this keeps off the edges of a regular mesh.
    p += 1e-9 * norm(extent.size()) * Vec3{std::numbers::sqrt2, std::numbers::pi, 0};
    std::map<std::int32_t, int> windings;
    search.tree().near({p, {p.x, p.y, std::max(p.z, extent.high.z)}}, 0, [&](std::int32_t t) {
      const auto [a, b, c] = corners_of(search.mesh().triangles, search.mesh().points, t);
      const Vec3 areas{cross(b - p, c - p).z, cross(c - p, a - p).z, cross(a - p, b - p).z};
      const int sign = areas.x > 0 ? 1 : -1;
      if (sign * areas.y > 0 && sign * areas.z > 0 &&
          sign * dot(areas, Vec3{a.z - p.z, b.z - p.z, c.z - p.z}) > 0 &&
          !open.contains(adjacency.parts[t]))
        windings[adjacency.parts[t]] += sign;
    });
    share.add(
        std::ranges::any_of(windings, [](const auto& part) { return part.second != 0; }) ? 1 : 0,
        1);
  }
  return share.value();
}

double flicker_degrees(const Shape& before, const Shape& now, const Shape& after) {
  Shape::Locator earlier(now, before), later(now, after);
  Mean squares;
  for (std::int32_t t = 0; t < std::ssize(now.areas); ++t) {
    const std::optional<Place> was = earlier(centre_of(t)), will_be = later(centre_of(t));
    if (!was || !will_be) return NAN;
    const Vec3 normal = blend(now.mesh().triangles, now.normals, centre_of(t));
    const auto alike = [&](const Shape& shape, const Place& place) {
      const Vec3 other = unit_or_zero(blend(shape.mesh().triangles, shape.normals, place));
      return dot(other, normal) < 0 ? -other : other;
    };
    squares.add(std::pow(degrees_between(normal, alike(before, *was) + alike(after, *will_be)), 2),
                now.areas[t]);
  }
  return std::sqrt(squares.value());
}

}  // namespace weft
