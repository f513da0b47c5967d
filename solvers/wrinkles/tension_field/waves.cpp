#include "solvers/wrinkles/tension_field/waves.hpp"

#include <Eigen/SparseCholesky>

#include <numbers>

namespace weft {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

// Wrinkles take up no more than this share of the length.
constexpr double most_compression = 0.5;
// This share of the tension acts across the crests too, which evens out the guide's noise.
constexpr double cross_tension = 0.02;
constexpr int smoothing_passes = 2;
// The constants of `split_off` are chosen by eye, against dense simulations of garments. A crest
// breaks into short folds once the strain of following the surface passes its own stretch by this
// much.
constexpr double breaking_strain = 0.006;
// Of a wave that is wholly broken: the share of its length that the second takes up, and the parts
// of the two wave vectors along the old crests, over the old wavenumber.
constexpr double second_share = 0.6, first_skew = 0.08, second_skew = -0.14;
// The peak of a wave that is wholly broken, over its amplitude.
constexpr double broken_peak = 0.4;

/// Means over the triangles at a vertex.
struct Patch {
  double area = 0, young = 0, bending = 0, poisson = 0;
  /// The stiffness, in N/m^3, with which the cloth's weight and the curvature of the crests resist
  /// a rise. The weight alone allows waves of 2 pi bending lengths.
  double support = 0;
  /// See `Wave`. This curvature has a sign.
  double pressure = 0, curvature = 0;
  Mat3 strain;

  void add(double weight, const Patch& b) {
    *this = {area + weight,
             young + weight * b.young,
             bending + weight * b.bending,
             poisson + weight * b.poisson,
             support + weight * b.support,
             pressure + weight * b.pressure,
             curvature + weight * b.curvature,
             strain + weight * b.strain};
  }
  double edge() const { return std::sqrt(2 * area / std::sqrt(3.0)); }
};

using Entries = std::vector<Eigen::Triplet<double>>;

/// Also lists the matrix of the energy that tension takes from a height.
std::vector<Patch> measure_patches(const Charts& charts, std::span<const Vec3> x,
                                   std::span<const Vec3> normals, Entries& entries) {
  const Guide& guide = charts.guide();
  std::vector<Patch> sums(x.size()), patches(x.size());
  for (std::int32_t t = 0; t < guide.triangle_count(); ++t) {
    const Fabric& fabric = guide.fabric_of(t);
    const auto& corners = guide.mesh.triangles[t];
    const Deformation f = charts.deformation(t, x);
    const auto [c, s] = f.principal_direction();
    const auto [longer, shorter] = f.stretches();
    const Vec3 along = unit_or_zero(c * f.u + s * f.v), across = unit_or_zero(c * f.v - s * f.u);
    const double bending = std::max(1e-20, fabric.bending_stiffness()),
                 weight = Fabric::standard_gravity * fabric.area_density();
    const Vec3 slopes = charts.weight_change(t, {c, s}),
               cross_slopes = charts.weight_change(t, {-s, c});
    const double area = norm(area_vector(guide.rest[t])),
                 young = fabric.young.warp * fabric.thickness,
                 tension = young * std::max(0.0, longer - 1),
                 curvature = dot(along, blend(guide.mesh.triangles, normals, {t, slopes}));
    for (int i = 0; i < 3; ++i) {
      sums[corners[i]].add(
          area / 3, {0, young, bending, fabric.poisson,
                     young * curvature * curvature + bending * std::pow(weight / bending, 4.0 / 3),
                     tension * curvature / weight, curvature,
                     (longer - 1) * outer(along, along) + (shorter - 1) * outer(across, across)});
      for (int j = 0; j < 3; ++j)
        entries.emplace_back(
            corners[i], corners[j],
            area * tension *
                (slopes[i] * slopes[j] + cross_tension * cross_slopes[i] * cross_slopes[j]));
    }
  }
  for (std::size_t v = 0; v < x.size(); ++v) {
    patches[v].add(1 / sums[v].area, sums[v]);
    patches[v].area = sums[v].area;
  }
  return patches;
}

/// The stiffness K against a rise of the crests sets the wavenumber, (K / bending)^(1/4). Tension T
/// along a crest of the length L gives K = T (pi / L)^2, which is the lowest eigenvalue of the
/// matrix along that crest. Two steps of inverse iteration find it everywhere at once, to a few per
/// cent.
std::vector<double> wavenumbers(const Guide& guide, std::span<const Patch> patches,
                                Entries entries) {
  const auto count = std::ssize(patches);
  Eigen::VectorXd areas(count);
  for (Eigen::Index v = 0; v < count; ++v) areas[v] = patches[v].area;
  for (const VertexId v : guide.held) areas[v] = 0;
  std::erase_if(entries,
                [&](const auto& entry) { return areas[entry.row()] * areas[entry.col()] == 0; });
  for (Eigen::Index v = 0; v < count; ++v)
    entries.emplace_back(v, v, patches[v].area * patches[v].support);
  Eigen::SparseMatrix<double> matrix(count, count);
  matrix.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(matrix);
  const Eigen::VectorXd once = solver.solve(areas), twice = solver.solve(areas.cwiseProduct(once));
  std::vector<double> numbers(count);
  for (Eigen::Index v = 0; v < count; ++v) {
    if (once[v] > 0 && twice[v] > 0)
      numbers[v] = std::pow(once[v] / twice[v] / patches[v].bending, 0.25);
  }
  return numbers;
}

/// Replaces each value by the sum of its own and its neighbours'.
template <class Value>
void gather_neighbours(std::span<const std::array<VertexId, 2>> edges, std::vector<Value>& values) {
  const std::vector<Value> before = values;
  for (const auto [a, b] : edges) {
    values[a] += before[b];
    values[b] += before[a];
  }
}

/// The eigenvalues of a symmetric tensor in a plane, the larger first, and the direction of the
/// smaller.
std::pair<Vec2, Vec3> in_plane(const Mat3& tensor, const Vec3& normal) {
  const Vec3 u = perpendicular(normal), v = cross(normal, u);
  const double mean = (dot(u, tensor * u) + dot(v, tensor * v)) / 2,
               half = dot(u, tensor * u) - mean, shear = dot(u, tensor * v),
               angle = std::atan2(shear, half) / 2, spread = std::hypot(half, shear);
  return {{mean + spread, mean - spread}, std::cos(angle) * v - std::sin(angle) * u};
}

/// Returns, for each vertex, the projection on the direction across the border there. It is zero
/// inside the cloth.
std::vector<Mat3> across_borders(const Guide& guide, std::span<const Vec3> x,
                                 std::span<const Vec3> normals) {
  std::vector<Mat3> projections(x.size());
  for (std::int32_t side = 0; side < 3 * guide.triangle_count(); ++side) {
    if (guide.adjacency.twins[side] >= 0) continue;
    const auto& corners = guide.mesh.triangles[side / 3];
    const VertexId a = corners[side % 3], b = corners[(side + 1) % 3];
    for (const VertexId v : {a, b}) {
      const Vec3 out = unit_or_zero(cross(x[b] - x[a], normals[v]));
      projections[v] += 0.5 * outer(out, out);
    }
  }
  return projections;
}

/// The lean, times the wavenumber, that goes with a steepest slope.
double lean_for(double slope) { return std::min(slope * slope / 8, 0.3); }

/// The steepest slope of the wave that takes up a share of the length.
double slope_for(double compression) {
  constexpr int samples = 6;
  double slope = 2 * std::sqrt(compression);
  for (int iteration = 0; iteration < 8 && compression > 1e-4; ++iteration) {
    double length = 0;
    for (int k = 0; k < samples; ++k) {
      const double phase = (k + 0.5) * whole_turn / (4 * samples);
      length += std::hypot(1 + 2 * lean_for(slope) * std::cos(2 * phase), slope * std::sin(phase)) /
                samples;
    }
    slope *= std::sqrt(compression / (1 - compression) / (length - 1));
  }
  return slope;
}

}  // namespace

std::vector<std::array<VertexId, 2>> edges_of(const Guide& guide) {
  std::vector<std::array<VertexId, 2>> edges;
  for (std::int32_t side = 0; side < 3 * guide.triangle_count(); ++side) {
    const auto& corners = guide.mesh.triangles[side / 3];
    if (guide.adjacency.twins[side] < side)
      edges.push_back({corners[side % 3], corners[(side + 1) % 3]});
  }
  return edges;
}

std::vector<Wave> find_waves(const Charts& charts, std::span<const Vec3> x,
                             std::span<const Vec3> normals, double shortest_share) {
  const Guide& guide = charts.guide();
  Entries entries;
  const std::vector<Patch> patches = measure_patches(charts, x, normals, entries);

  // These are sums: of the wavelengths that are known, of their count, and of the compression's
  // tensor.
  std::vector<double> lengths = wavenumbers(guide, patches, std::move(entries)), counts(x.size()),
                      compressions(x.size()), pressures(x.size()), curvatures(x.size()),
                      stretches(x.size());
  std::vector<Mat3> directions(x.size());
  for (std::size_t v = 0; v < x.size(); ++v) {
    pressures[v] = patches[v].pressure;
    counts[v] = lengths[v] > 0 ? 1 : 0;
    if (lengths[v] > 0) lengths[v] = whole_turn / lengths[v];
    if (normals[v] == Vec3{}) continue;
    const auto [strains, across] = in_plane(patches[v].strain, normals[v]);
    curvatures[v] = std::abs(patches[v].curvature);
    stretches[v] = std::max(0.0, strains.x);
    const double natural_width = std::max(0.5, 1 - patches[v].poisson * stretches[v]);
    compressions[v] = std::clamp(1 - (1 + strains.y) / natural_width, 0.0, most_compression);
    directions[v] = -1.0 * (strains.x - strains.y) * outer(across, across);
  }
  const auto edges = edges_of(guide);
  for (int pass = 0; pass < smoothing_passes; ++pass) {
    gather_neighbours(edges, lengths);
    gather_neighbours(edges, counts);
    gather_neighbours(edges, directions);
  }
  std::vector<double> valences(x.size(), 1);
  gather_neighbours(edges, valences);
  for (std::vector<double>* const values : {&compressions, &pressures, &curvatures, &stretches}) {
    gather_neighbours(edges, *values);
    std::ranges::transform(*values, valences, values->begin(), std::divides());
  }
  for (const VertexId v : guide.held) compressions[v] = 0;

  const std::vector<Mat3> borders = across_borders(guide, x, normals);
  std::vector<Wave> waves(x.size());
  for (std::size_t v = 0; v < x.size(); ++v) {
    if (normals[v] == Vec3{}) continue;
    const Patch& patch = patches[v];
    const double shortest = shortest_share * patch.edge() * (1 - compressions[v]),
                 number = whole_turn / std::max(shortest, lengths[v] / std::max(1.0, counts[v]));
    const Vec3 across = in_plane(directions[v], normals[v]).second;
    // The cloth bears a little compression before it buckles. Nothing pushes across a free border,
    // so crests that run along one die out there.
    const double slope =
        std::max(0.0, 1 - dot(across, borders[v] * across)) *
        slope_for(std::max(
            0.0, compressions[v] - 2 * patch.bending * number * number / patch.young - 1e-9));
    waves[v] = {number * across, slope / number, lean_for(slope) / number,
                pressures[v],    curvatures[v],  stretches[v]};
  }
  return waves;
}

Wave split_off(Wave& wave, const Vec3& normal) {
  const double excess = wave.amplitude * wave.curvature / (wave.stretch + breaking_strain),
               broken = excess * excess / (1 + excess * excess), share = second_share * broken,
               peak = broken_peak * broken;
  const Vec3 along = cross(normal, wave.vector);
  // The length that a wave takes up goes with the mean square of its slope, which is kept.
  const double amplitude = wave.amplitude / std::sqrt(1 + 4 * peak * peak),
               lean = (1 - broken) * wave.lean;
  Wave second{second_wavenumber * wave.vector + second_skew * along,
              amplitude * std::sqrt(share) / second_wavenumber, lean * share / second_wavenumber};
  second.peak = peak * second.amplitude;
  wave.vector += first_skew * broken * along;
  wave.amplitude = amplitude * std::sqrt(1 - share);
  wave.lean = lean * (1 - share);
  wave.peak = peak * wave.amplitude;
  return second;
}

}  // namespace weft
