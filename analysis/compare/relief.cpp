#include "analysis/compare/relief.hpp"

#include <Eigen/SparseCholesky>

#include <numbers>

#include "framework/geometry/adjacency.hpp"

namespace weft {
namespace {

// Over the scale. A lower RMS height is round-off, or the perturbation of a start.
constexpr double least_relief = 2e-4;

/// One implicit step of diffusion along a surface, which leaves 1 / (1 + (k length)^2) of a wave
/// with the wavenumber k.
class Smoother {
 public:
  Smoother(const Shape& shape, double length)
      : masses_(Eigen::VectorXd::Constant(std::ssize(shape.normals), 1e-20 * length * length)) {
    const Mesh& mesh = shape.mesh();
    std::vector<Eigen::Triplet<double>> entries;
    for (std::int64_t t = 0; t < std::ssize(mesh.triangles); ++t) {
      const auto x = corners_of(mesh.triangles, mesh.points, t);
      const std::array sides{x[2] - x[1], x[0] - x[2], x[1] - x[0]};
      const double area = shape.areas[t] + 1e-9 * (squared_norm(sides[0]) + squared_norm(sides[1]) +
                                                   1e-12 * length * length);
      for (int i = 0; i < 3; ++i) {
        masses_[mesh.triangles[t][i]] += shape.areas[t] / 3;
        for (int j = 0; j < 3; ++j)
          entries.emplace_back(mesh.triangles[t][i], mesh.triangles[t][j],
                               length * length * dot(sides[i], sides[j]) / (4 * area));
      }
    }
    for (Eigen::Index v = 0; v < masses_.size(); ++v) entries.emplace_back(v, v, masses_[v]);
    Eigen::SparseMatrix<double> matrix(masses_.size(), masses_.size());
    matrix.setFromTriplets(entries.begin(), entries.end());
    solver_.compute(matrix);
  }

  /// Of anything that is made of doubles.
  template <class Item>
  std::vector<Item> operator()(std::vector<Item> values) const {
    Eigen::Map<Eigen::MatrixXd> columns(reinterpret_cast<double*>(values.data()),
                                        sizeof(Item) / alignof(double), std::ssize(values));
    columns = spread(masses_.asDiagonal() * columns.transpose()).transpose();
    return values;
  }

 private:
  Eigen::MatrixXd spread(const Eigen::MatrixXd& amounts) const { return solver_.solve(amounts); }

  Eigen::VectorXd masses_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver_;
};

/// At right angles to the normal, and to the steepest direction of a tensor of slopes.
Vec3 crest_of(const Mat3& slopes, const Vec3& normal) {
  if (normal == Vec3{}) return {};
  const Vec3 u = perpendicular(normal), v = cross(normal, u);
  const double stretched = dot(u, slopes * u) - dot(v, slopes * v),
               sheared = 2 * dot(u, slopes * v), angle = std::atan2(sheared, stretched) / 2;
  return std::hypot(stretched, sheared) * (std::cos(angle) * v - std::sin(angle) * u);
}

/// `widest` is the smoother of the whole scale, which also sets how local the result is.
std::vector<Spectrum> spectra_of(const Shape& shape, const std::vector<double>& heights,
                                 double length, const Smoother& widest) {
  std::vector<Spectrum> spectra(heights.size());
  for (std::size_t octave = 0; octave < Spectrum().size(); ++octave, length /= 2) {
    const std::optional<Smoother> narrower =
        octave > 0 ? std::make_optional<Smoother>(shape, length) : std::nullopt;
    const Smoother& smoothed = narrower ? *narrower : widest;
    // Each pass keeps all of a wave with the wavenumber 1 / length, and less of any other.
    std::vector<double> band = heights;
    for (int pass = 0; pass < 2; ++pass) {
      const std::vector<double> once = smoothed(band), twice = smoothed(once);
      for (std::size_t v = 0; v < band.size(); ++v) band[v] = 4 * (once[v] - twice[v]);
    }
    for (std::size_t v = 0; v < band.size(); ++v)
      spectra[v][octave] = std::pow(band[v] / length, 2);
  }
  spectra = widest(widest(spectra));
  for (Spectrum& spectrum : spectra) {
    for (double& slope : spectrum) slope = std::sqrt(std::max(0.0, slope));
  }
  return spectra;
}

}  // namespace

Relief relief_of(const Shape& shape, double scale, bool with_spectra) {
  constexpr double whole_turn = 2 * std::numbers::pi;
  const Mesh& mesh = shape.mesh();
  const Smoother smoothed(shape, scale / whole_turn);
  const std::vector<Vec3> base = smoothed(mesh.points);
  const std::vector<Vec3> normals = vertex_normals(mesh.triangles, base);
  Relief relief{std::vector<double>(base.size()), {}};
  std::vector<double>& heights = relief.heights;
  for (std::size_t v = 0; v < base.size(); ++v)
    heights[v] = dot(mesh.points[v] - base[v], normals[v]);
  // Smoothing also shrinks a curved shape, by an even amount that a second pass takes out.
  const std::vector<double> shrinkage = smoothed(heights);
  for (std::size_t v = 0; v < base.size(); ++v) heights[v] -= shrinkage[v];

  if (with_spectra) relief.spectra = spectra_of(shape, heights, scale / whole_turn, smoothed);

  std::vector<Mat3> slopes(base.size());
  std::vector<double> shares(base.size());
  double area = 0, height_squares = 0, slope_squares = 0;
  for (std::int64_t t = 0; t < std::ssize(mesh.triangles); ++t) {
    const auto [a, b, c] = mesh.triangles[t];
    const Vec3 values{heights[a], heights[b], heights[c]};
    const auto x = corners_of(mesh.triangles, mesh.points, t);
    // Seen from above the smooth shape. The flank of a fold that overhangs counts as steep, not as
    // infinite.
    const double cosine = std::max(
        0.2, std::abs(dot(shape.faces[t], unit_or_zero(normals[a] + normals[b] + normals[c]))));
    const double weight = cosine * shape.areas[t];
    const Vec3 slope = gradient_on(x, values) / cosine;
    area += weight;
    height_squares += weight * squared_norm(values) / 3;
    slope_squares += weight * squared_norm(slope);
    for (const VertexId v : mesh.triangles[t]) {
      slopes[v] += weight * outer(slope, slope);
      shares[v] += weight;
    }
  }
  for (std::size_t v = 0; v < base.size(); ++v)
    slopes[v] = (shares[v] > 0 ? 1 / shares[v] : 0) * slopes[v];
  slopes = smoothed(slopes);
  for (std::size_t v = 0; v < base.size(); ++v)
    relief.crests.push_back(crest_of(slopes[v], normals[v]));
  if (!(height_squares > std::pow(least_relief * scale, 2) * area && slope_squares > 0))
    return relief;

  // The two passes weaken a wave, by an amount that its length gives away.
  const double ratio = slope_squares / height_squares * std::pow(scale / whole_turn, 2),
               gain = std::max(0.25, std::pow(ratio / (1 + ratio), 2));
  relief.wavelength = whole_turn * std::sqrt(height_squares / slope_squares);
  relief.amplitude = std::sqrt(2 * height_squares / area) / gain;
  return relief;
}

}  // namespace weft
